"""The owner's word on who is who, and on what is not true."""

import re
from collections.abc import Sequence

from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.person_names import name_key
from lifelog_ingest.payloads import storable
from lifelog_resources.graph.reader import GraphReader
from lifelog_resources.graph.tables import PORTRAIT, REJECTED, RESTORED
from lifelog_resources.home import Home
from lifelog_resources.links import LINKED, ME, SPLIT, Links
from lifelog_resources.names import Names
from lifelog_resources.stamps import ALL_TIME

_LONGEST = 200


def _name(typed: str) -> str:
    if not (name := " ".join(storable(typed).split())) or len(name) > _LONGEST:
        raise LifelogError(f"A name or a handle has 1 to {_LONGEST} characters")
    return name


def _handle(typed: str) -> dict[str, str]:
    """`zalo:Lan` is the handle in that source alone."""
    qualified = re.fullmatch(r"([a-z][\w-]*):(\S.*)", _name(typed))
    return {"source": qualified[1], "handle": qualified[2]} if qualified else {"source": "", "handle": _name(typed)}


def link(home: Home, name: str, handles: Sequence[str]) -> None:
    name = ME if name_key(name) == name_key(Names(home).owner) else _name(name)
    for handle in [_handle(typed) for typed in handles]:
        if name_key(handle["handle"]) == ME and not handle["source"]:
            raise LifelogError("Name the owner first: `lifelog link me HANDLE`")
        home.decide(LINKED, name=name, **handle)


def split(home: Home, name: str, handles: Sequence[str]) -> list[str]:
    """Take handles from a person. Gives the name of the person that each now is."""
    links, now = Links(home), []
    wanted = ME if name_key(name) == name_key(Names(home).owner) else name_key(links.person(_name(name)))
    for one in [_handle(typed) for typed in handles]:
        handle, source = one["handle"], one["source"]
        if name_key(links.person(handle, source)) != wanted:
            raise NotFoundError(f"{handle} is not joined to {name}")
        if source:
            now.append(f"{handle} ({source})" if name_key(links.person(handle)) == wanted else handle)
            home.decide(LINKED, name=now[-1], **one)
        elif links.is_linked(handle):
            now.append(handle)
            home.decide(SPLIT, **one)
        else:
            raise LifelogError(f"To tell two people named {handle} apart, give a source, such as zalo:{handle}")
    return now


def reject(home: Home, claim_id: str, undo: bool = False) -> None:
    """A fact or a portrait entry. Only digests are recorded, so the decision holds none of its words."""
    claim_id = claim_id.strip().lower()
    if undo:
        if claim_id not in {event.text("id") for event in home.ledger.decisions(REJECTED)}:
            raise NotFoundError(f"{claim_id[:40]!r} was not rejected")
        home.decide(RESTORED, id=claim_id)
    elif fact := home.shared(GraphReader).fact(claim_id):
        home.decide(REJECTED, id=fact.id, likeness=fact.likeness)
    elif any(trait.id == claim_id for trait in home.days.read(PORTRAIT, ALL_TIME)):
        home.decide(REJECTED, id=claim_id)
    else:
        raise NotFoundError(f"No fact or portrait entry has the id {claim_id[:40]!r}")
