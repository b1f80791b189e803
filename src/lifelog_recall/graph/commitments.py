"""Who owes what to whom, and by when."""

from collections.abc import Collection, Iterable
from datetime import date, timedelta

from pydantic import BaseModel, Field

from lifelog_core.days import DAY, start_of
from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.facts import SURE, Fact
from lifelog_recall.arguments import period
from lifelog_recall.graph.fact_views import FactPresenter, asked, noted
from lifelog_recall.graph.items import Commitment, commitment_item, is_commitment
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.home import Home

STATUSES = ("open", "overdue", "done", "dismissed", "all")
DEFAULT_LIMIT = 50
MOST = 500
PRESSING = timedelta(days=30)
"""An open commitment that is overdue by more has most likely been settled outside the record."""


class Commitments(BaseModel):
    commitments: list[Commitment]
    total: int = Field(description="How many there are on all pages.")
    next_offset: int | None = Field(description="The `offset` of the next page, if there is one.")
    notes: list[str]

    @property
    def text(self) -> str:
        return noted([commitment.line for commitment in self.commitments] or ["No commitments."], self.notes)


def commitments(
    home: Home,
    status: str | None = None,
    who: str | None = None,
    to: str | None = None,
    since: str | None = None,
    until: str | None = None,
    limit: int = DEFAULT_LIMIT,
    offset: int = 0,
    kinds: Collection[str] | None = None,
) -> Commitments:
    """`who` owes them `to` someone; each is a name or `me`. `since` and `until` are about when they were made."""
    if (status := (status or "").strip().lower() or "open") not in STATUSES:
        raise LifelogError(f"{status[:40]!r} is not a status. These are: {', '.join(STATUSES)}")
    if not 1 <= limit <= MOST or offset < 0:
        raise LifelogError(f"limit must be from 1 to {MOST}, and offset must not be negative")
    presenter, (first, last) = FactPresenter(home, kinds), period(since, until, home.zone)
    start, end = start_of(first, home.zone) if first else None, start_of(last + DAY, home.zone) if last else None
    notes = presenter.gaps(first, last, stated_only=True)
    try:
        facts = presenter.standing(presenter.stated.all(FactFilter(["commitment"], kinds, start, end)))
        if who and who.strip():
            owing = _nodes_of(presenter, who, notes)
            facts = [fact for fact in facts if fact.subject in owing]
        if to and to.strip():
            owed = _nodes_of(presenter, to, notes)
            facts = [fact for fact in facts if fact.object in owed]
    except GraphLostError as error:
        return Commitments(commitments=[], total=0, next_offset=None, notes=notes + presenter.lost(error))
    facts = by_urgency((fact for fact in facts if _has_status(fact, status, presenter.today)), presenter.today)
    return Commitments(
        commitments=[commitment_item(presenter, fact) for fact in facts[offset : offset + limit]],
        total=len(facts),
        next_offset=offset + limit if len(facts) > offset + limit else None,
        notes=notes,
    )


def commitment(home: Home, commitment_id: str, kinds: Collection[str] | None = None) -> Commitment:
    presenter = FactPresenter(home, kinds)
    found = presenter.stated.by_id([commitment_id.strip().lower()], FactFilter(["commitment"], kinds))
    for fact in presenter.standing(found):
        return commitment_item(presenter, fact)
    raise NotFoundError(f"No commitment has the id {commitment_id[:40]!r}")


def by_urgency(facts: Iterable[Fact], today: date) -> list[Fact]:
    """Open ones first, and the sure before the suggested. Among those, by their date if it presses, then the newest."""

    def rank(fact: Fact) -> tuple[bool, bool, date, float]:
        due = fact.due if fact.due and not fact.status and fact.due >= today - PRESSING else date.max
        return bool(fact.status), fact.confidence < SURE, due, -fact.said_at.timestamp()

    return sorted(filter(is_commitment, facts), key=rank)


def _has_status(fact: Fact, status: str, today: date) -> bool:
    if status == "overdue":
        return not fact.status and fact.due is not None and fact.due < today
    return status in ("all", fact.status or "open")


def _nodes_of(presenter: FactPresenter, name: str, notes: list[str]) -> set[str]:
    """The nodes of the person whose whole name this is, or else of everyone whom it fits."""
    name = asked(name, "a name")
    people = presenter.people.matching(name)
    if people and presenter.people.is_called(people[0], name):
        people = people[:1]
    if not people and presenter.kinds is None:
        notes.append(f"No one has the name {name}.")
    return {node for person in people for node in person.nodes}
