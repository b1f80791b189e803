"""Questions to the graph. The owner's text goes in only as parameters."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from lifelog_core.days import from_micros, to_micros
from lifelog_core.facts import Fact
from lifelog_resources.graph.database import (
    FACT_COLUMNS,
    RELATIONS,
    TIME_COLUMNS,
    GraphLostError,
    OpenGraph,
    current_file,
)
from lifelog_resources.home import Home

_RETURNED = ", ".join(["s.id", "o.id", *(f"f.`{name}`" for name in FACT_COLUMNS)])


@dataclass(frozen=True)
class FactFilter:
    """Which facts may be returned."""

    kinds: Collection[str] | None = None
    episode_kinds: Collection[str] | None = None
    said_from: datetime | None = None
    said_before: datetime | None = None
    predicates: Collection[str] | None = None
    episode_ids: Collection[str] | None = None

    def allows(self, fact: Fact) -> bool:
        """What `condition` asks of the graph, for a fact that is not in it."""
        return (
            (not self.kinds or fact.kind in self.kinds)
            and (self.episode_kinds is None or fact.episode_kind in self.episode_kinds)
            and (self.said_from is None or fact.said_at >= self.said_from)
            and (self.said_before is None or fact.said_at < self.said_before)
            and (not self.predicates or fact.predicate in self.predicates)
            and (not self.episode_ids or fact.episode_id in self.episode_ids)
        )

    def condition(self) -> tuple[str, dict[str, Any]]:
        tests = {
            "f.kind IN $kinds": self.kinds and list(self.kinds),
            "f.episode_kind IN $episode_kinds": None if self.episode_kinds is None else [*self.episode_kinds, ""],
            "f.predicate IN $predicates": list(self.predicates) if self.predicates else None,
            "f.episode_id IN $episode_ids": list(self.episode_ids) if self.episode_ids else None,
            "f.said_at >= $said_from": self.said_from and to_micros(self.said_from),
            "f.said_at < $said_before": self.said_before and to_micros(self.said_before),
        }
        used = {test: value for test, value in tests.items() if value is not None}
        return " AND ".join(["true", *used]), {test.rpartition("$")[2]: value for test, value in used.items()}


_ALL = FactFilter()


def _fact(row: list[Any]) -> Fact:
    fields = dict(zip(("subject", "object", *FACT_COLUMNS), row, strict=True))
    fields.update({name: from_micros(fields[name]) for name in TIME_COLUMNS if fields[name] is not None})
    return Fact(**fields)


class GraphReader:
    """Queries the graph, following each new version of its file. Get it with `home.shared`."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, threading.Lock()
        self._open: OpenGraph | None = None

    def rows(self, cypher: str, **values: Any) -> list[list[Any]]:
        for last_try in (False, True):
            try:
                with self._lock:
                    path = current_file(self._home)
                    graph = self._open = self._open if self._open and self._open.path == path else OpenGraph(path)
                return graph.rows(cypher, values)
            except RuntimeError as error:
                if last_try:
                    raise GraphLostError("unreadable") from error
        return []

    def _facts(
        self, relation: str, where: str, among: FactFilter, most: int | None = None, **values: Any
    ) -> list[Fact]:
        """The facts of a relation that meet a condition, oldest first. With `most`, the newest of them."""
        condition, more = among.condition()
        limit = f" ORDER BY f.said_at DESC, f.id LIMIT {int(most)}" if most else ""
        cypher = f"MATCH (s:Node)-[f:{relation}]->(o:Node) WHERE ({where}) AND {condition} RETURN {_RETURNED}{limit}"
        return sorted(map(_fact, self.rows(cypher, **values, **more)), key=lambda fact: (fact.said_at, fact.id))

    def nodes(self, kind: str) -> list[str]:
        return [node for (node,) in self.rows("MATCH (n:Node) WHERE n.kind = $kind RETURN n.id", kind=kind)]

    def things_named(self, words: str) -> dict[str, str]:
        """The nodes, other than people and episodes, whose name holds these `searchable` words; with their names."""
        cypher = "MATCH (n:Node) WHERE n.words <> '' AND contains(n.words, $words) RETURN n.id, n.name LIMIT 200"
        return {node: name for node, name in self.rows(cypher, words=words)}  # noqa: C416

    def fact(self, fact_id: str) -> Fact | None:
        return next((fact for name in RELATIONS for fact in self._facts(name, "f.id = $id", _ALL, id=fact_id)), None)

    def stated_by_id(self, ids: Collection[str], among: FactFilter = _ALL) -> list[Fact]:
        """The stated facts with these ids, in one query, since each query reads every fact."""
        return self._facts("Stated", "f.id IN $ids", among, ids=list(ids)) if ids else []

    def seen_by_id(self, ids: Collection[str]) -> list[Fact]:
        """The observed facts with these ids, in one query."""
        return self._facts("Seen", "f.id IN $ids", _ALL, ids=list(ids)) if ids else []

    def all_of(self, relation: str, among: FactFilter = _ALL, most: int | None = None) -> list[Fact]:
        return self._facts(relation, "true", among, most)

    def touching(
        self, relation: str, nodes: Collection[str], among: FactFilter = _ALL, most: int | None = None
    ) -> list[Fact]:
        if not nodes:
            return []
        found = [
            fact for end in "so" for fact in self._facts(relation, f"{end}.id IN $ids", among, most, ids=list(nodes))
        ]
        return sorted({fact.id: fact for fact in found}.values(), key=lambda fact: (fact.said_at, fact.id))[
            -(most or 0) :
        ]

    def stated_with(self, words: Sequence[str], every: bool, among: FactFilter = _ALL, most: int = 300) -> list[Fact]:
        """The stated facts that hold every one of these plain words, or any of them."""
        values = {f"w{at}": f" {word} " for at, word in enumerate(words[:16])}
        where = (" AND " if every else " OR ").join(f"contains(f.words, ${name})" for name in values)
        return self._facts("Stated", where, among, most, **values) if values else []

    def tally(self, columns: str, among: FactFilter, nodes: Collection[str] | None = None) -> list[list[Any]]:
        """Some columns of `s`, `f` and `o` for what code found, where whole facts would be too many."""
        condition, values = among.condition()
        if nodes is not None:
            condition, values = f"s.id IN $ids AND {condition}", values | {"ids": [*nodes, ""]}
        return self.rows(f"MATCH (s:Node)-[f:Seen]->(o:Node) WHERE {condition} RETURN {columns}", **values)

    def company(self, nodes: Collection[str], among: FactFilter) -> list[list[Any]]:
        """Each person who took part in an episode with these, and the episode."""
        condition, values = among.condition()
        cypher = (
            f"MATCH (s:Node)-[f:Seen]->(e:Node) WHERE s.id IN $ids AND {condition} WITH DISTINCT e "
            "MATCH (p:Node)-[g:Seen]->(e) WHERE g.kind IN $kinds RETURN p.id, g.episode_id"
        )
        return self.rows(cypher, ids=[*nodes, ""], **values)
