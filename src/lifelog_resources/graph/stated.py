"""The stated facts as they now stand: the graph's, with those that are newer than its last build laid over them."""

import contextlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import TypeVar

from lifelog_core.days import DAY, day_of, start_of
from lifelog_core.facts import AGENT, BUILT_IN, DETAILS, STATED, Fact, parts_of
from lifelog_core.sources import kind_named
from lifelog_core.understanding.finding import statements_in
from lifelog_core.understanding.follow_ups import HORIZON
from lifelog_core.understanding.statement_facts import facts_of
from lifelog_core.understanding.statements import Conversation
from lifelog_resources.current_episodes import changed_days, current_transcripts
from lifelog_resources.decisions.people import People
from lifelog_resources.decisions.reviews import with_reviewed_facts
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.known_names import KnownNames
from lifelog_resources.graph.reader import FactFilter, GraphReader
from lifelog_resources.graph.succession import in_order, with_succession
from lifelog_resources.graph.tables import GRAPH_FACTS, TEMPORAL_GRAPH, rejections
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import point_in
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.storage.day_tables import DamagedTableError
from lifelog_resources.storage.stamps import ALL_TIME, Stamp

_MOST_NEWER_DAYS = 14
"""More than these wait for the graph, so that a large import does not slow every answer."""
_ALL = FactFilter()
_Row = TypeVar("_Row")


@dataclass(frozen=True)
class _Overlay:
    facts: dict[str, Fact] = field(default_factory=dict)
    """Those that the graph lacks, or has in an older state."""
    gone: frozenset[str] = frozenset()


class StatedFacts:
    """Get it with `home.shared`. Each method gives facts oldest first; with `most`, the newest of them."""

    def __init__(self, home: Home) -> None:
        self._home, self._graph = home, home.shared(GraphReader)
        self._kept: tuple[object, _Overlay] = None, _Overlay()

    def all(self, among: FactFilter = _ALL, most: int | None = None) -> list[Fact]:
        return self._current(lambda: self._graph.all_of("Stated", among, most), among.allows, most)

    def touching(self, nodes: Collection[str], among: FactFilter = _ALL, most: int | None = None) -> list[Fact]:
        def fits(fact: Fact) -> bool:
            return among.allows(fact) and (fact.subject in nodes or fact.object in nodes)

        return self._current(lambda: self._graph.touching("Stated", nodes, among, most), fits, most)

    def by_id(self, ids: Collection[str], among: FactFilter = _ALL) -> list[Fact]:
        return self._current(lambda: self._graph.stated_by_id(ids, among), lambda f: f.id in ids and among.allows(f))

    def with_words(self, words: Sequence[str], every: bool, among: FactFilter = _ALL, most: int = 300) -> list[Fact]:
        """Those that hold every one of these plain words, or any of them."""

        def fits(fact: Fact) -> bool:
            held = [f" {word} " in fact.words for word in words]
            return bool(held) and (all(held) if every else any(held)) and among.allows(fact)

        return self._current(lambda: self._graph.stated_with(words, every, among, most), fits, most)

    def since_last_build(self) -> tuple[list[Fact], frozenset[str]]:
        """The facts that are new or changed since the graph was built, and the ids of those that are gone."""
        overlay = self._overlay()
        return sorted(overlay.facts.values(), key=in_order), overlay.gone

    def person_nodes(self) -> set[str]:
        """The graph's people, and those whom only the newer facts name."""
        return {*self._from_graph(lambda: self._graph.nodes("person")), *_people_in(self._overlay().facts.values())}

    def _current(
        self, read: Callable[[], list[Fact]], fits: Callable[[Fact], bool], most: int | None = None
    ) -> list[Fact]:
        overlay = self._overlay()
        found = {fact.id: fact for fact in self._from_graph(read) if fact.id not in overlay.gone}
        found |= {fact.id: fact for fact in overlay.facts.values() if fits(fact)}
        return sorted(found.values(), key=in_order)[-(most or 0) :]

    def _from_graph(self, read: Callable[[], list[_Row]]) -> list[_Row]:
        """A home that has never had a graph has lost nothing."""
        try:
            return read()
        except GraphLostError:
            if TEMPORAL_GRAPH.name in self._home.stamps.of(ALL_TIME):
                raise
            return []

    def _overlay(self) -> _Overlay:
        state = self._home.ledger.position(), self._home.stamps.version()
        if self._kept[0] != state:
            self._kept = state, self._make_overlay()
        return self._kept[1]

    def _make_overlay(self) -> _Overlay:
        if not (newer := _newer_facts(self._home)):
            return _Overlay()
        rejected = rejections(self._home)
        stored: dict[str, Fact] = {}
        for among in (FactFilter(predicates=DETAILS), *_around(newer, self._home)):
            stored |= {fact.id: fact for fact in self._from_graph(partial(self._graph.all_of, "Stated", among))}
        closed = {fact.follows for facts in newer.values() for fact in facts if fact.follows}
        stored |= {fact.id: fact for fact in self._from_graph(lambda: self._graph.stated_by_id(closed))}
        unrejected = [fact for facts in newer.values() for fact in facts if not fact.rejected_by(rejected)]
        handles = {node for node in _people_in(unrejected) if parts_of(node)[1]}
        people = People(self._home, {*self._from_graph(lambda: self._graph.nodes("person")), *handles})
        fresh = {fact.id: fact for fact in map(KnownNames(people).applied, unrejected)}
        gone = {key for key, fact in stored.items() if key not in fresh and _day_of(fact, self._home) in newer}
        merged = {key: fact for key, fact in stored.items() if key not in gone}
        merged |= {key: _with_state_of(fact, _stored_as(fact, stored)) for key, fact in fresh.items()}
        current = with_succession(merged.values(), lambda node: people.of(node).id)
        return _Overlay({fact.id: fact for fact in current if fact != stored.get(fact.id)}, frozenset(gone))


def _newer_facts(home: Home) -> dict[date, list[Fact]]:
    """All the stated facts of each day that has changed since the graph was built."""
    built = home.stamps.of(ALL_TIME).get(TEMPORAL_GRAPH.name) or Stamp(0, "")
    made = map(date.fromisoformat, home.stamps.newer_than(GRAPH_FACTS.name, built)[-_MOST_NEWER_DAYS:])
    unmade, by_day = changed_days(home, GRAPH_FACTS.name), {}
    for day in {*made, *unmade}:
        with contextlib.suppress(DamagedTableError):  # The graph's older facts of that day stand in.
            facts = [fact for fact in home.days.read(GRAPH_FACTS, day) if fact.kind in STATED]
            by_day[day] = _with_current_notes_and_reviews(home, day, facts) if day in unmade else facts
    return by_day


def _with_current_notes_and_reviews(home: Home, day: date, facts: list[Fact]) -> list[Fact]:
    """They are read straight from the ledger, so that a ticked task or an agent's item shows in the next reply."""
    kept = [fact for fact in facts if fact.found_by != BUILT_IN or not kind_named(fact.episode_kind).editable]
    transcripts = current_transcripts(home, day)
    for transcript in transcripts:
        if kind_named(transcript.episode.kind).editable:
            note = Conversation(transcript.episode, transcript.turns, OwnerClock(home).zone_of(transcript.episode))
            kept += facts_of(note, statements_in(note))
    return with_reviewed_facts(home, kept, transcripts)


def _around(days: Iterable[date], home: Home) -> list[FactFilter]:
    """The spans of time that hold these days' facts, and the facts that they can close.

    A span takes in the next day too, since an episode may run past midnight.
    """
    spans: list[list[date]] = []
    for day in sorted(days):
        if spans and day - HORIZON <= spans[-1][1]:
            spans[-1][1] = day + 2 * DAY
        else:
            spans.append([day - HORIZON, day + 2 * DAY])
    return [FactFilter(None, None, start_of(first, home.zone), start_of(end, home.zone)) for first, end in spans]


def _day_of(fact: Fact, home: Home) -> date:
    """The day whose table holds the fact. That is its episode's, which may have begun before midnight."""
    return day_of(point_in(home.ledger, fact.episode_id)[1], home.zone)


def _stored_as(fact: Fact, stored: dict[str, Fact]) -> Fact | None:
    """An agent's fact has the id of the one that it takes the place of in its likeness."""
    known_as = [fact.id, *fact.likeness.split()] if fact.found_by == AGENT else [fact.id]
    return next((stored[key] for key in known_as if key in stored), None)


def _with_state_of(fresh: Fact, stored: Fact | None) -> Fact:
    """The fact as it now reads, with what later facts had done to it by the graph's last build."""
    if not stored:
        return fresh
    fact = replace(fresh, follows=fresh.follows or stored.follows)
    if stored.moved_at:
        fact = replace(fact, due=stored.due, moved_at=stored.moved_at)
    if stored.replaced_by:
        fact = replace(fact, held_until=stored.held_until, replaced_by=stored.replaced_by, status=stored.status)
    return fact


def _people_in(facts: Iterable[Fact]) -> set[str]:
    return {node for fact in facts for node in (fact.subject, fact.object) if node.startswith("person|")}
