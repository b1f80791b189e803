"""The owner's word on who is who, and on what is not true."""

import re
from collections.abc import Collection, Iterable, Sequence

from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.facts import DETAILS, Fact, parts_of
from lifelog_core.person_names import may_be_same_name, whole_name_key
from lifelog_core.reviews import TurnPlace
from lifelog_ingest.payloads import storable
from lifelog_resources.decisions.links import LINKED, ME, SPLIT, WHOLE_NAME, Links
from lifelog_resources.decisions.names import Names
from lifelog_resources.decisions.people import People
from lifelog_resources.decisions.reviews import review_holding
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter, GraphReader
from lifelog_resources.graph.stated import StatedFacts
from lifelog_resources.graph.succession import detail_key
from lifelog_resources.graph.tables import PORTRAIT, REJECTED, RESTORED
from lifelog_resources.home import Home
from lifelog_resources.storage.stamps import ALL_TIME

_LONGEST = 200
_REPEATABLE = ("fact", "decision", "preference", "skill", "experience")
"""The same promise, made twice, is two commitments."""


def _name(typed: str) -> str:
    if not (name := " ".join(storable(typed).split())) or len(name) > _LONGEST:
        raise LifelogError(f"A name or a handle has 1 to {_LONGEST} characters")
    return name


def _handle(typed: str) -> dict[str, str]:
    """Split a typed handle into its source and name. `zalo:Lan` is the handle in that source alone."""
    qualified = re.fullmatch(r"([a-z][\w-]*):(\S.*)", _name(typed))
    return {"source": qualified[1], "handle": qualified[2]} if qualified else {"source": "", "handle": _name(typed)}


def _known_handles(home: Home) -> list[tuple[str, str]]:
    """The source and name of each chat handle in the graph."""
    try:
        nodes = map(parts_of, home.shared(GraphReader).nodes("person"))
    except GraphLostError:
        return []
    return [(source, key) for _, source, key in nodes if source]


def _handles_meant(home: Home, typed: Sequence[str]) -> list[dict[str, str]]:
    """Each typed handle. One typed without its form of address is completed, if only one handle fits."""
    known, meant = _known_handles(home), []
    for handle in map(_handle, typed):
        in_source = (name for source, name in known if handle["source"] in ("", source))
        fitting = {whole_name_key(name): name for name in in_source if may_be_same_name(name, handle["handle"])}
        meant.append(handle)
        if len(fitting) == 1 and whole_name_key(handle["handle"]) not in fitting:
            meant.append(handle | {"handle": fitting.popitem()[1]})
    return meant


def _without_needless_source(home: Home, handle: dict[str, str], person: str) -> dict[str, str]:
    """Turns show only the links that hold in every source, so a source is kept only where it tells people apart."""
    links, name, source = Links(home), handle["handle"], handle["source"]
    known = {own for own, known_name in _known_handles(home) if whole_name_key(known_name) == whole_name_key(name)}
    if source not in known or links.person(name, source) != links.person(name):
        return handle
    is_anothers_too = any(links.person(name, other) != person for other in known - {source})
    return handle if is_anothers_too else handle | {"source": ""}


def _person_name(home: Home, typed: str) -> str:
    return ME if whole_name_key(typed) == whole_name_key(Names(home).owner) else _name(typed)


def link(home: Home, name: str, handles: Sequence[str]) -> None:
    name, meant = _person_name(home, name), _handles_meant(home, handles)
    if any(whole_name_key(handle["handle"]) == ME and not handle["source"] for handle in meant):
        raise LifelogError("Name the owner first: give me as the person, and the other name as the handle")
    for handle in meant:
        if name == ME:
            handle = _without_needless_source(home, handle, ME)
        home.decide(LINKED, name=name, **handle, **{WHOLE_NAME: True})


def split(home: Home, name: str, handles: Sequence[str]) -> list[str]:
    """Take handles from a person. Gives the name of the person that each now is."""
    links, new_names = Links(home), []
    person = links.person(_person_name(home, name))
    for typed in _handles_meant(home, handles):
        handle, source = typed["handle"], typed["source"]
        if not may_be_same_name(links.person(handle, source), person):
            raise NotFoundError(f"{handle} is not joined to {name}")
        if source and links.is_linked(handle) and not _without_needless_source(home, typed, "")["source"]:
            new_names.append(handle)
            home.decide(SPLIT, source="", handle=handle)
        elif source:
            new_names.append(f"{handle} ({source})" if may_be_same_name(links.person(handle), person) else handle)
            home.decide(LINKED, name=new_names[-1], **typed, **{WHOLE_NAME: True})
        elif links.is_linked(handle):
            new_names.append(handle)
            home.decide(SPLIT, **typed)
        else:
            raise LifelogError(f"To tell two people named {handle} apart, give a source, such as zalo:{handle}")
    return new_names


def reject(home: Home, claim_id: str, undo: bool = False, also: Collection[str] = ()) -> None:
    """Reject a fact, a portrait entry, or an agent's title or summary line. The decision holds none of its words.

    With a fact go its repeats, which answers show as one line, and the facts whose ids are in `also`.
    """
    claim_id = claim_id.strip().lower()
    if undo:
        rejected = {event.text("id"): event.payload for event in home.ledger.decisions(REJECTED)}
        if claim_id not in rejected:
            raise NotFoundError(f"{claim_id[:40]!r} was not rejected")
        home.decide(RESTORED, **{name: value for name, value in rejected[claim_id].items() if name != "likeness"})
    elif fact := next(iter(home.shared(StatedFacts).by_id([claim_id])), None):
        likeness = _likeness(home, fact, also)
        home.decide(REJECTED, id=fact.id, likeness=likeness, turn=TurnPlace.of(fact).model_dump())
    elif review := review_holding(home, claim_id):
        home.decide(REJECTED, id=claim_id, about=review.uid)
    elif fact := home.shared(GraphReader).fact(claim_id):
        home.decide(REJECTED, id=fact.id, likeness=_likeness(home, fact, also))
    elif any(trait.id == claim_id for trait in home.days.read(PORTRAIT, ALL_TIME)):
        home.decide(REJECTED, id=claim_id)
    else:
        raise NotFoundError(f"No fact or portrait entry has the id {claim_id[:40]!r}")


def _likeness(home: Home, fact: Fact, also: Collection[str]) -> str:
    """The digests of all that is rejected with a fact. They are one decision, so that one undo brings all back."""
    facts = [fact]
    if also:
        facts += [*home.shared(StatedFacts).by_id(set(also)), *home.shared(GraphReader).seen_by_id(also)]
    others = [other for other in [*facts, *_repeats(home, facts)] if other.id != fact.id]
    digests = [*fact.likeness.split(), *(digest for other in others for digest in (other.id, *other.likeness.split()))]
    return " ".join(dict.fromkeys(digests))


def _repeats(home: Home, facts: Iterable[Fact]) -> list[Fact]:
    """The facts that say the same as one of these, of the same person and in the same stretch of time."""
    repeatable = [fact for fact in facts if fact.kind in _REPEATABLE]
    if not repeatable:
        return []
    stated = home.shared(StatedFacts)
    people = People(home, stated.person_nodes())

    def claim(fact: Fact) -> tuple[object, ...]:
        subject = people.of(fact.subject).id if parts_of(fact.subject)[0] == "person" else fact.subject
        matter = fact.text or (detail_key(fact.value) if fact.predicate in DETAILS else fact.object)
        return subject, fact.kind, fact.predicate, matter, fact.ends, fact.replaced_by

    claims = set(map(claim, repeatable))
    return [fact for fact in stated.all(FactFilter({fact.kind for fact in repeatable})) if claim(fact) in claims]
