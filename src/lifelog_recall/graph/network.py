"""The part of the graph that held on a day, small enough to draw."""

from collections import defaultdict
from datetime import date, timedelta

from pydantic import BaseModel, Field

from lifelog_core.days import DAY, from_micros, start_of
from lifelog_core.facts import SURE, TOOK_PART, Fact, parts_of
from lifelog_recall.arguments import period
from lifelog_recall.graph.fact_views import CitedFact, FactPresenter
from lifelog_recall.graph.facts import held_at
from lifelog_resources.decisions.links import ME
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.home import Home

DEFAULT_DAYS = 30
DEFAULT_NODES = 60
_FEW = 12
_MOST_SEEN, _MOST_STATED = 3000, 1500
_DRAWN_KINDS = [*TOOK_PART, "worked_on", "at", "about"]


class Node(BaseModel):
    id: str
    kind: str
    name: str
    weight: int


class Edge(BaseModel):
    source: str
    target: str
    weight: int
    fact: CitedFact
    """The latest of those that it stands for."""


class Network(BaseModel):
    as_of: date
    first_day: date | None = None
    last_day: date | None = None
    nodes: list[Node] = []
    """The owner's id is `me`."""
    edges: list[Edge] = []
    node_count: int = Field(default=0, description="How many nodes there are, with those that are left out.")
    since: date | None = Field(default=None, description="The first day whose episodes are drawn.")
    notes: list[str]


class EdgeFacts(BaseModel):
    ids: list[str] = Field(description="Of all the facts that the edge stands for, newest first.")
    facts: list[CitedFact] = Field(description="The first of them.")


def network(
    home: Home,
    as_of: str | date | None = None,
    language: str | None = None,
    days: int = DEFAULT_DAYS,
    limit: int = DEFAULT_NODES,
    rare_topics: bool = False,
) -> Network:
    """The stated facts that held, and the `days` of episodes up to that day. With no day, up to the last episode."""
    presenter, day = FactPresenter(home, language=language), period(None, as_of, home.zone)[1]
    answer = Network(as_of=day or home.today(), notes=presenter.gaps())
    try:
        for span in presenter.graph.tally("min(f.held_from), max(f.held_from)", FactFilter(["episode"])):
            answer.first_day, answer.last_day = (at and from_micros(at).astimezone(home.zone).date() for at in span)
        answer.as_of = day or answer.last_day or answer.as_of
        whole = _WholeGraph(presenter, answer.as_of, days)
    except GraphLostError as error:
        answer.notes += presenter.lost(error)
        return answer
    kept = {node.id for node in whole.ranked(rare_topics)[:limit]}
    answer.edges = [
        Edge(source=source, target=target, weight=len(facts), fact=presenter.told(facts[0]))
        for (source, target), facts in whole.edges.items()
        if {source, target} <= kept
    ]
    joined = {ME, *(end for edge in answer.edges for end in (edge.source, edge.target))}
    ranked = whole.ranked(rare_topics=True)
    answer.nodes, answer.node_count = [node for node in ranked if node.id in joined], len(ranked)
    answer.since = whole.since
    answer.notes += whole.notes
    return answer


def edge_facts(
    home: Home, source: str, target: str, as_of: str, language: str | None, days: int, limit: int
) -> EdgeFacts:
    """The facts behind one edge of `network`."""
    presenter, day = FactPresenter(home, language=language), period(None, as_of, home.zone)[1]
    try:
        facts = _WholeGraph(presenter, day or home.today(), days).edges.get((source, target), [])
    except GraphLostError:
        facts = []
    return EdgeFacts(ids=[fact.id for fact in facts], facts=[presenter.told(fact) for fact in facts[:limit]])


class _WholeGraph:
    """Every node and edge of a day, before any is left out. An edge's facts are newest first."""

    def __init__(self, presenter: FactPresenter, day: date, days: int) -> None:
        self._presenter, zone = presenter, presenter.home.zone
        self._nodes = {ME: Node(id=ME, kind="person", name=presenter.say.speaker(presenter.names.owner), weight=0)}
        self.edges: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        self.since, self.notes = day - timedelta(days=days - 1), list[str]()
        end = start_of(day + DAY, zone)
        seen = presenter.graph.all_of(
            "Seen", FactFilter(_DRAWN_KINDS, None, start_of(self.since, zone), end), _MOST_SEEN
        )
        stated = presenter.stated.all(FactFilter(said_before=end), _MOST_STATED)
        if len(seen) == _MOST_SEEN:
            self.since = seen[0].said_at.astimezone(zone).date()
            self.notes.append(f"Episodes before {self.since} are too many to draw. Choose an earlier date for those.")
        if len(stated) == _MOST_STATED:
            first = stated[0].said_at.astimezone(zone).date()
            self.notes.append(f"Facts said before {first} are too many to draw. Choose an earlier date for those.")
        held = held_at(presenter.standing(stated), end - timedelta(microseconds=1))
        self._join(presenter.standing(seen), [fact for fact in held if fact.confidence >= SURE])

    def _join(self, seen: list[Fact], stated: list[Fact]) -> None:
        # A topic hangs on whoever brought it up; everything else that code found hangs on the owner.
        speakers = {(fact.episode_id, fact.said_by): fact.subject for fact in seen if fact.kind in TOOK_PART}
        joined = [(self._drawn(fact.subject), self._drawn(fact.object, fact.value), fact) for fact in stated]
        for fact in seen:
            speaker = speakers.get((fact.episode_id, fact.said_by)) if fact.kind == "about" else None
            joined.append((self._drawn(speaker) if speaker else ME, self._drawn(fact.subject, fact.value), fact))
        for source, target, fact in sorted(joined, key=lambda edge: edge[2].said_at, reverse=True):
            if source == target:
                continue
            # Two nodes have one line between them, whichever way their facts point.
            is_turned = target == ME or (source != ME and (target, source) in self.edges)
            self.edges[(target, source) if is_turned else (source, target)].append(fact)
            self._nodes[source].weight += 1
            self._nodes[target].weight += 1

    def _drawn(self, node: str, name: str = "") -> str:
        """The id under which a node of the stored graph is drawn."""
        presenter, (kind, _, key) = self._presenter, parts_of(node)
        if kind == "episode":
            return ME
        if kind == "person":
            node, name = presenter.people.of(node).id, presenter.people.of(node).name
        elif kind == "place" and ":" in key:
            name = presenter.names.place(key)
        if node not in self._nodes:
            self._nodes[node] = Node(id=node, kind=kind, name=presenter.text(name) or key, weight=0)
        return node

    def ranked(self, rare_topics: bool) -> list[Node]:
        """The owner, then the weightiest nodes. A term that came up once is mostly noise, so those come last."""
        joined = [node for node in self._nodes.values() if node.weight or node.id == ME]
        joined.sort(key=lambda node: (node.id != ME, -node.weight * (1 if node.kind == "topic" else 5)))
        return [
            node
            for at, node in enumerate(joined)
            if rare_topics or at < _FEW or node.kind != "topic" or node.weight > 1
        ]
