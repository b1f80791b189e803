"""Journals, people, facts and the portrait."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from lifelog_app.request_home import ServedHome
from lifelog_ingest.edits.people import link, reject, split
from lifelog_recall.arguments import kinds_of
from lifelog_recall.graph.facts import Facts, facts
from lifelog_recall.graph.network import DEFAULT_DAYS, DEFAULT_NODES, EdgeFacts, Network, edge_facts, network
from lifelog_recall.graph.people import PeopleAnswer, PersonMatch, everyone, people
from lifelog_recall.graph.profile import Portrait, profile
from lifelog_recall.graph.timeline import DEFAULT_LIMIT, Timeline, timeline
from lifelog_recall.summary import Summary, summary_of

router = APIRouter(prefix="/api", tags=["graph"])
Language = Annotated[Literal["en", "vi"] | None, Query(description="For what code writes. Else the owner's main one.")]
Days = Annotated[int, Query(ge=1, le=20_000, description="How many days of episodes are drawn.")]


class RejectionRequest(BaseModel):
    also: list[str] = Field([], max_length=5000, description="The ids of more facts, which one undo brings back too.")


class PersonLinkRequest(BaseModel):
    name: str
    handles: list[str] = Field(min_length=1, max_length=50)
    split: bool = False


@router.get("/summary")
def get_summary(
    home: ServedHome,
    date: str = "yesterday",
    period: Literal["day", "week", "month"] = "day",
    detail: bool = False,
    language: Language = None,
) -> Summary:
    """The journal of a day, a week or a month."""
    return summary_of(home, date, period, detail, language=language)


@router.get("/people")
def get_people(home: ServedHome) -> list[PersonMatch]:
    """Everyone who has a name."""
    return everyone(home)


@router.get("/person")
def get_person(
    home: ServedHome, name: str, language: Language = None, limit: Annotated[int | None, Query(ge=1)] = None
) -> PeopleAnswer:
    """With `limit`, that many episodes of each kind and mentions are given, and the other lists are whole."""
    return people(home, name, language=language, limit=limit)


@router.post("/links", status_code=204)
def post_link(home: ServedHome, body: PersonLinkRequest) -> None:
    """Join handles to a person, or split them off."""
    (split if body.split else link)(home, body.name, body.handles)


@router.get("/timeline")
def get_timeline(
    home: ServedHome,
    topic: str,
    since: str | None = None,
    until: str | None = None,
    limit: int = DEFAULT_LIMIT,
    kind: Annotated[list[str] | None, Query()] = None,
    speaker: Annotated[list[str] | None, Query()] = None,
    language: Language = None,
) -> Timeline:
    return timeline(home, topic, since, until, limit, kinds_of(kind), speaker or (), language)


@router.get("/facts")
def get_facts(home: ServedHome, entity: str, as_of: str | None = None) -> Facts:
    return facts(home, entity, as_of)


@router.post("/facts/{claim_id}/reject", status_code=204)
def post_rejection(home: ServedHome, claim_id: str, undo: bool = False, body: RejectionRequest | None = None) -> None:
    """Reject a fact or a portrait entry."""
    reject(home, claim_id, undo, body.also if body else ())


@router.get("/profile")
def get_profile(home: ServedHome, section: str | None = None, language: Language = None) -> Portrait:
    return profile(home, section, language=language)


@router.get("/graph")
def get_graph(
    home: ServedHome,
    as_of: str | None = None,
    language: Language = None,
    days: Days = DEFAULT_DAYS,
    limit: Annotated[int, Query(ge=1)] = DEFAULT_NODES,
    rare_topics: bool = False,
) -> Network:
    """The nodes and edges that held on a day. With `rare_topics`, also the terms that came up only once."""
    return network(home, as_of, language, days, limit, rare_topics)


@router.get("/graph/edge")
def get_edge(
    home: ServedHome,
    source: str,
    target: str,
    as_of: str,
    language: Language = None,
    days: Days = DEFAULT_DAYS,
    limit: Annotated[int, Query(ge=1)] = 20,
) -> EdgeFacts:
    """The facts that one edge stands for."""
    return edge_facts(home, source, target, as_of, language, days, limit)
