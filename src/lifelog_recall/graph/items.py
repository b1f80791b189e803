"""Commitments, decisions, details and summary lines as answers give them: each a quotation of its turn."""

from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, Field

from lifelog_core.facts import AGENT, BUILT_IN, DETAILS, DONE, SURE, Fact, digest
from lifelog_core.outlines import clipped
from lifelog_core.records import Turn
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.quotes import one_line
from lifelog_resources.graph.reader import FactFilter

_LONGEST_QUOTE = 400


class Item(BaseModel):
    id: str
    text: str
    episode_id: str
    turn: int
    quote: str = Field(description="It is in that turn, letter for letter.")
    uid: str | None = Field(description="The turn's event. Null for a spoken turn.")
    said_at: str
    said_by: str
    found_by: str = Field(default=BUILT_IN, description="`lifelog`, `language_model` or `agent`.")

    @property
    def source(self) -> str:
        return f"[{self.episode_id} #{self.turn}]"

    def cited(self, statement: str, *remarks: str) -> str:
        """One line of an answer: the statement, the quote if it adds anything, and where it was said."""
        remarks = (*remarks, "recorded by an agent" if self.found_by == AGENT else "")
        noted = f" ({', '.join(filter(None, remarks))})" if any(remarks) else ""
        quote = "" if one_line(self.quote) in one_line(statement) else f" “{self.quote}”"
        return one_line(f"- {statement}{quote}{noted} [{self.episode_id} #{self.turn}; id {self.id}]")


class Decision(Item):
    suggested: bool = Field(description="Whether lifelog is unsure that it is one.")
    replaced_by: str | None = Field(description="The id of a later decision on the same matter.")

    @property
    def line(self) -> str:
        return self.cited(self.text, "suggested" if self.suggested else "", "REPLACED" if self.replaced_by else "")


class Commitment(Item):
    who: str = Field(description="Who owes it. Empty if the record does not say.")
    to: str | None
    due: date | None
    status: Literal["open", "done", "dismissed"]
    suggested: bool = Field(description="Whether lifelog is unsure that it is one.")
    overdue: bool
    closed_at: str | None
    closed_by: Item | None = Field(default=None, description="The later turn that was taken to close it.")

    @property
    def line(self) -> str:
        parties = " → ".join(filter(None, [self.who or "?", self.to]))
        due = f"{'OVERDUE since' if self.overdue else 'due'} {self.due}" if self.due else ""
        status: str = "" if self.status == "open" else self.status
        if closing := self.closed_by:
            status += f", as {closing.said_by} said on {closing.said_at[:10]}: “{clipped(closing.quote, 120)}”"
        remarks = due, status, "suggested" if self.suggested else ""
        return self.cited(f"{self.said_at[:10]} {parties}: {self.text}", *remarks)


class Detail(Item):
    kind: Literal["address", "birthday", "phone", "email", "employer", "allergy"]
    value: str = Field(description="As it was written.")
    held_until: str | None = Field(description="Null while it holds.")
    suggested: bool = Field(description="Whether lifelog is unsure of it, or of whose it is.")

    @property
    def line(self) -> str:
        until = f"until {self.held_until[:10]}" if self.held_until else ""
        remarks = f"said on {self.said_at[:10]}", until, "suggested" if self.suggested else ""
        return self.cited(f"{self.kind}: {self.value}", *remarks)


def _item_fields(presenter: FactPresenter, fact: Fact) -> dict[str, Any]:
    return {
        "id": fact.id,
        "text": fact.text or presenter.text(fact.sentence),
        "episode_id": fact.episode_id,
        "turn": fact.n,
        "quote": fact.quote,
        "uid": fact.uid,
        "said_at": presenter.names.clock.shown(fact.said_at),
        "said_by": presenter.names.speaker(fact.said_by),
        "found_by": fact.found_by,
    }


def fact_item(presenter: FactPresenter, fact: Fact) -> Item:
    return Item(**_item_fields(presenter, fact))


def turn_item(presenter: FactPresenter, turn: Turn, quote: str | None = None, text: str | None = None) -> Item:
    """A turn as evidence. `quote` is a part of its text. Unless `text` is given, it is who said that, and when."""
    quote, said_by = (quote or turn.text)[:_LONGEST_QUOTE], presenter.say.speaker(presenter.names.speaker(turn.speaker))
    said_at, more = presenter.names.clock.shown(turn.ts), "…" if len(quote) == _LONGEST_QUOTE else ""
    return Item(
        id=digest(turn.uid or turn.chunk_id, turn.start, quote),
        text=one_line(text or f"{said_at[:10]} {said_by}{':' if said_by else ''} “{quote}{more}”"),
        episode_id=turn.episode_id,
        turn=turn.n,
        quote=quote,
        uid=turn.uid,
        said_at=said_at,
        said_by=said_by,
    )


def with_text(item: Item, text: str) -> Item:
    """The same citation under another statement, without the fields of its special kind."""
    return Item.model_validate(item.model_dump(include=set(Item.model_fields)) | {"text": one_line(text)})


def decision_item(presenter: FactPresenter, fact: Fact) -> Decision:
    return Decision(**_item_fields(presenter, fact), suggested=fact.confidence < SURE, replaced_by=fact.replaced_by)


def is_commitment(fact: Fact) -> bool:
    """A language model also calls it a commitment when one is said to be done, or is promised anew for another day."""
    return fact.kind == "commitment" and not fact.ends and bool(fact.status or not fact.replaced_by)


def commitment_item(presenter: FactPresenter, fact: Fact) -> Commitment:
    closings = presenter.stated.by_id([fact.replaced_by], FactFilter(None, presenter.kinds)) if fact.replaced_by else []
    return Commitment(
        **_item_fields(presenter, fact),
        who=presenter.person_name(fact.subject),
        to=presenter.person_name(fact.object) or None,
        due=fact.due,
        status="open" if not fact.status else "done" if fact.status == DONE else "dismissed",
        suggested=fact.confidence < SURE,
        overdue=not fact.status and fact.due is not None and fact.due < presenter.today,
        closed_at=presenter.time(fact.held_until) if fact.status and fact.held_until else None,
        closed_by=next((fact_item(presenter, closing) for closing in closings), None),
    )


def detail_item(presenter: FactPresenter, fact: Fact) -> Detail:
    return Detail.model_validate(
        _item_fields(presenter, fact)
        | {
            "kind": DETAILS[fact.predicate],
            "value": presenter.text(fact.value),
            "held_until": presenter.time(fact.held_until) if fact.held_until else None,
            "suggested": fact.confidence < SURE,
        }
    )
