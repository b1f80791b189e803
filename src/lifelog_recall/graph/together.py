"""The episodes in which the owner and someone else really met or wrote, as against what a calendar planned."""

from collections.abc import Iterable
from typing import NamedTuple

from lifelog_core.facts import TOOK_PART
from lifelog_core.sources import kind_named
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_resources.decisions.people import Person
from lifelog_resources.graph.reader import FactFilter


class SharedTime(NamedTuple):
    began: int
    """In microseconds since 1970."""
    episode_id: str
    kind: str


def episodes_with(presenter: FactPresenter, people: Iterable[Person], planned_too: bool = False) -> list[SharedTime]:
    """The newest first. With `planned_too`, also the calendar's events to which they were invited."""
    nodes = [node for person in people for node in person.nodes]
    columns = "f.held_from, f.episode_id, f.episode_kind, f.id, f.likeness"
    rows = presenter.graph.tally(columns, FactFilter(TOOK_PART, presenter.kinds), nodes) if nodes else []
    shared = {SharedTime(*row[:3]) for row in rows if presenter.rejected.isdisjoint(row[3:])}
    return sorted((time for time in shared if planned_too or not kind_named(time.kind).scheduled), reverse=True)
