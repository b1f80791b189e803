"""Facts as an answer gives them: with names joined, the owner's rejections left out, and their evidence."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property

from pydantic import BaseModel, Field

from lifelog_core.days import shown
from lifelog_core.errors import LifelogError
from lifelog_core.facts import AGENT, BUILT_IN, STATED, SURE, Fact, parts_of
from lifelog_core.notes import Note
from lifelog_core.person_names import bare
from lifelog_core.sources import kind_named
from lifelog_core.translations import Phrasebook
from lifelog_core.words import words_of
from lifelog_recall.pending_notes import pending_note
from lifelog_recall.quotes import one_line
from lifelog_resources.decisions.commitments import CommitmentChanges
from lifelog_resources.decisions.names import Names
from lifelog_resources.decisions.notebook import Notebook
from lifelog_resources.decisions.people import People
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import GraphReader
from lifelog_resources.graph.stated import StatedFacts
from lifelog_resources.graph.succession import ONE_AT_A_TIME
from lifelog_resources.graph.tables import GRAPH_FACTS, TEMPORAL_GRAPH, rejections
from lifelog_resources.home import Home
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.storage.stamps import ALL_TIME

LONGEST_NAME = 500


class CitedFact(BaseModel):
    id: str
    kind: str
    sentence: str
    said_at: str
    said_by: str
    held_from: str
    held_until: str | None
    replaced_by: str | None = Field(description="The id of the later fact that closed it.")
    due: date | None
    episode_id: str
    turn: int
    quote: str
    uid: str | None
    chunk_id: str | None
    start: float | None
    end: float | None
    status: str = Field("", description="`done` or `dismissed`, for a commitment that is closed.")
    suggested: bool = Field(False, description="Whether lifelog is unsure of it.")
    found_by: str = Field(BUILT_IN, description="`lifelog`, `language_model` or `agent`.")

    @property
    def line(self) -> str:
        stated = self.kind in STATED
        about = [
            self.kind if stated and self.kind not in ("fact", "follow_up") else "",
            "suggested" if self.suggested else "",
            "recorded by an agent" if self.found_by == AGENT else "",
            f"since {self.held_from[:10]}" if self.held_from[:10] != self.said_at[:10] and stated else "",
            f"due {self.due}" if self.due else "",
            self._ending(),
        ]
        told = f" ({', '.join(filter(None, about))})" if any(about) else ""
        cited = f"[{self.episode_id} #{self.turn}; fact {self.id}]"
        quote = "" if one_line(self.quote) in self.sentence else f" “{self.quote}”"
        return one_line(f"- {self.said_at[:10]} {self.sentence}{told}{quote} {cited}")

    def _ending(self) -> str:
        day = (self.held_until or "")[:10]
        if self.status:
            return f"{self.status.upper()} on {day}"
        return f"REPLACED on {day} by {self.replaced_by}" if self.replaced_by else ""


def asked(text: str, what: str) -> str:
    if not (text := " ".join(text.encode(errors="replace").decode().split())) or len(text) > LONGEST_NAME:
        raise LifelogError(f"Give {what} of 1 to {LONGEST_NAME} characters")
    return text


class FactPresenter:
    """Turns stored facts into cited ones, for one answer. `kinds` are the kinds of episode that may be seen."""

    def __init__(
        self, home: Home, kinds: Collection[str] | None = None, names: Names | None = None, language: str | None = None
    ) -> None:
        self.home, self.kinds, self.names = home, kinds, names or Names(home)
        self.graph, self.stated = home.shared(GraphReader), home.shared(StatedFacts)
        self.today = OwnerClock(home).today()
        self.say = Phrasebook([language] if language else home.settings.language)

    @cached_property
    def people(self) -> People:
        return People(self.home, self.stated.person_nodes(), self.names)

    def person_name(self, node: str) -> str:
        """Empty if the node is no person. A sender keeps the form of address that they are saved under: "Cô Loan"."""
        kind, source, key = parts_of(node)
        if kind != "person":
            return ""
        name = self.people.of(node).name
        return key if source and bare(key) == name else name

    @cached_property
    def rejected(self) -> frozenset[str]:
        return rejections(self.home)

    def standing(self, facts: Iterable[Fact]) -> list[Fact]:
        """The facts as the owner's rejections, edits and changes to commitments leave them."""
        kept = (fact for fact in facts if fact.kind != "episode" and not fact.rejected_by(self.rejected))
        written = (fact for fact in kept if not kind_named(fact.episode_kind).editable or self._still_written(fact))
        return [self._changes.applied(self._unless_closed_in_error(fact)) for fact in written]

    def _unless_closed_in_error(self, fact: Fact) -> Fact:
        """A fact holds again once the one that closed it is rejected, until whatever had replaced that one."""
        while fact.replaced_by and fact.replaced_by in self.rejected:
            is_succeeded = fact.kind == "decision" or fact.predicate in ONE_AT_A_TIME
            closers = self.graph.stated_by_id([fact.replaced_by]) if is_succeeded and self._has_graph else []
            until, by = (closers[0].held_until, closers[0].replaced_by) if closers else (None, None)
            fact = replace(fact, held_until=until, replaced_by=by, status="")
        return fact

    @cached_property
    def _has_graph(self) -> bool:
        return TEMPORAL_GRAPH.name in self.home.stamps.of(ALL_TIME)

    @cached_property
    def _changes(self) -> CommitmentChanges:
        return CommitmentChanges(self.home)

    @cached_property
    def _notes(self) -> dict[str, Note]:
        return self.home.shared(Notebook).all()

    def _still_written(self, fact: Fact) -> bool:
        """The graph follows an edit some minutes later. Until then, a fact goes when its quote does."""
        if not (note := self._notes.get(fact.episode_id)) or note.version == 1:
            return True
        text, quote = (" ".join(words_of(text)) for text in (" ".join(note.paragraphs()), fact.quote))
        return not note.deleted and quote in text

    def time(self, moment: datetime) -> str:
        return shown(moment, self.home.zone)

    def text(self, stored: str) -> str:
        return self.say.own(stored, self.names.speaker)

    def told(self, fact: Fact) -> CitedFact:
        place = self.names.place(parts_of(fact.subject)[2]) if fact.kind == "at" else ""
        return CitedFact(
            id=fact.id,
            kind=fact.kind,
            sentence=f"{place}: {self.text(fact.sentence)}" if place else self.text(fact.sentence),
            said_at=self.time(fact.said_at),
            said_by=self.names.speaker(fact.said_by),
            held_from=self.time(fact.held_from),
            held_until=self.time(fact.held_until) if fact.held_until else None,
            replaced_by=fact.replaced_by,
            due=fact.due,
            episode_id=fact.episode_id,
            turn=fact.n,
            quote=fact.quote,
            uid=fact.uid,
            chunk_id=fact.chunk_id,
            start=fact.start,
            end=fact.end,
            status=fact.status,
            suggested=fact.confidence < SURE,
            found_by=fact.found_by if fact.kind in STATED else BUILT_IN,
        )

    def lost(self, error: GraphLostError) -> list[str]:
        """A home that has never had a graph has lost nothing."""
        return [str(error)] if self._has_graph else []

    def gaps(self, first: date | None = None, last: date | None = None, stated_only: bool = False) -> list[str]:
        """What an answer may lack. Stated facts do not wait for the graph's next build, as observed ones do."""
        notes = pending_note(self.home, GRAPH_FACTS.name, first, last)
        built = self.home.stamps.of(ALL_TIME).get(TEMPORAL_GRAPH.name)
        if not stated_only and self.home.stamps.last_made(GRAPH_FACTS.name) > (built.made_at if built else 0):
            notes.append("The newest episodes are not in the graph yet, though `search` finds them.")
        return notes


def noted(lines: Iterable[str], notes: Iterable[str]) -> str:
    return "\n".join([*lines, *(f"Note: {note}" for note in notes)])
