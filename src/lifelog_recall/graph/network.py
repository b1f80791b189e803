"""The part of the graph that held on a day, small enough to draw."""

from collections import Counter
from datetime import date, timedelta

from pydantic import BaseModel

from lifelog_core.days import DAY, from_micros, start_of
from lifelog_core.facts import SURE, TOOK_PART, Fact, parts_of
from lifelog_recall.arguments import period
from lifelog_recall.graph.fact_views import CitedFact, FactPresenter
from lifelog_recall.graph.facts import held_at
from lifelog_resources.decisions.links import ME
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.home import Home

_RECENT = timedelta(days=30)
_NODES = 60
_FEW = 12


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
    notes: list[str]


def network(home: Home, as_of: str | date | None = None, language: str | None = None) -> Network:
    """The stated facts that held, and the 30 days of episodes up to that day. With no day, up to the last episode."""
    presenter, day = FactPresenter(home, language=language), period(None, as_of, home.zone)[1]
    answer = Network(as_of=day or home.today(), notes=presenter.gaps())
    try:
        for span in presenter.graph.tally("min(f.held_from), max(f.held_from)", FactFilter(["episode"])):
            answer.first_day, answer.last_day = (at and from_micros(at).astimezone(home.zone).date() for at in span)
        answer.as_of = day or answer.last_day or answer.as_of
        end = start_of(answer.as_of + DAY, home.zone)
        seen = presenter.graph.all_of(
            "Seen", FactFilter([*TOOK_PART, "worked_on", "at", "about"], None, end - _RECENT, end), 3000
        )
        stated = presenter.standing(presenter.stated.all(FactFilter(said_before=end), 1500))
        sure = [fact for fact in held_at(stated, end - timedelta(microseconds=1)) if fact.confidence >= SURE]
        _draw(presenter, answer, presenter.standing(seen), sure)
    except GraphLostError as error:
        answer.notes += presenter.lost(error)
    return answer


def _draw(presenter: FactPresenter, answer: Network, seen: list[Fact], stated: list[Fact]) -> None:
    nodes = {ME: Node(id=ME, kind="person", name=presenter.say.speaker(presenter.names.owner), weight=0)}

    def drawn(node: str, name: str = "") -> str:
        kind, _, key = parts_of(node)
        if kind == "episode":
            return ME
        if kind == "person":
            node, name = presenter.people.of(node).id, presenter.people.of(node).name
        elif kind == "place" and ":" in key:
            name = presenter.names.place(key)
        nodes.setdefault(node, Node(id=node, kind=kind, name=presenter.text(name) or key, weight=0))
        return node

    # A topic hangs on whoever brought it up; everything else that code found hangs on the owner.
    speakers = {(fact.episode_id, fact.said_by): fact.subject for fact in seen if fact.kind in TOOK_PART}
    joined = [(drawn(fact.subject), drawn(fact.object, fact.value), fact) for fact in stated]
    for fact in seen:
        speaker = speakers.get((fact.episode_id, fact.said_by)) if fact.kind == "about" else None
        joined.append((drawn(speaker) if speaker else ME, drawn(fact.subject, fact.value), fact))
    weights = Counter((source, target) for source, target, _ in joined if source != target)
    for ends, weight in weights.items():
        for end in ends:
            nodes[end].weight += weight
    ranked = sorted(nodes.values(), key=lambda node: (node.id != ME, -node.weight * (1 if node.kind == "topic" else 5)))
    # A term that came up once is mostly noise, so those only fill out a small graph.
    ranked = [node for at, node in enumerate(ranked) if at < _FEW or node.kind != "topic" or node.weight > 1]
    kept = {node.id for node in ranked[:_NODES]}
    latest = {(source, target): fact for source, target, fact in sorted(joined, key=lambda edge: edge[2].said_at)}
    answer.edges = [
        Edge(source=source, target=target, weight=weight, fact=presenter.told(latest[source, target]))
        for (source, target), weight in weights.items()
        if {source, target} <= kept
    ]
    answer.nodes = [
        node for node in ranked[:_NODES] if node.id == ME or any(node.id in (e.source, e.target) for e in answer.edges)
    ]
