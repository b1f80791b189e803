"""Events from devices and files, checked and masked on their way to the ledger."""

import hashlib
import json
import reprlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from lifelog_core.days import ASSUMED_OFFSET, checked, has_offset, parse_time
from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_core.masking import mask
from lifelog_core.records import OWNER_SOURCE, Event
from lifelog_ingest.payloads import TOO_LONG, cleaned, storable
from lifelog_resources.decisions.chats import BlockedChats
from lifelog_resources.home import Home
from lifelog_resources.sightings import tells_owners_clock
from lifelog_resources.storage.failed_files import set_aside_text

MAX_BATCH = 50_000
MAX_NAME = 512
_OPENING = reprlib.Repr()
_OPENING.maxlevel, _OPENING.maxstring = 3, 10_000


class Rejected(BaseModel):
    uid: str | None
    cause: str


class Receipt(BaseModel):
    received: int
    new: int
    rejected: list[Rejected]


def name_in(raw: dict[str, Any], field: str) -> str:
    value = raw.get(field)
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise LifelogError(f"`{field}` is missing, or is not text")
    if len(str(value)) > MAX_NAME:
        raise LifelogError(f"`{field}` is longer than {MAX_NAME} characters")
    return storable(str(value))


def parse_event(raw: object, zone: ZoneInfo) -> Event:
    """The event as it was sent. It still has to be `prepared`."""
    if not isinstance(raw, dict):
        raise LifelogError("an event is an object with uid, source, type, ts and payload")
    uid, source, kind, ts = (name_in(raw, field) for field in ("uid", "source", "type", "ts"))
    source, kind = source.strip().lower(), kind.strip().lower()
    if source == OWNER_SOURCE or uid.startswith(f"{OWNER_SOURCE}:"):
        raise LifelogError(f"the source `{OWNER_SOURCE}` is reserved for the owner's own decisions")
    payload = {} if raw.get("payload") is None else raw["payload"]
    if not isinstance(payload, dict):
        raise LifelogError("`payload` is not an object")
    event = Event(uid, source, kind, parse_time(ts, zone), payload)
    if not has_offset(ts) and tells_owners_clock(event):
        return replace(event, payload=payload | {ASSUMED_OFFSET: True})
    return event


def prepared(event: Event, zone: ZoneInfo) -> Event:
    payload = cleaned(event.payload)
    if event.source == OWNER_SOURCE and event.text("about"):  # A uid is never masked, nor may be what points to it.
        payload["about"] = storable(event.text("about"))
    return replace(event, uid=storable(event.uid), ts=checked(event.ts, zone), payload=payload)


def keep_events(home: Home, events: Sequence[Event], blocked: BlockedChats | None = None) -> int:
    """Store prepared events, and count the new ones. Every way in ends here."""
    return home.ledger.add_events((blocked or BlockedChats(home)).without(events))


def accept_events(home: Home, batch: object) -> Receipt:
    if not isinstance(batch, list):
        raise LifelogError("the body is not a JSON array of events")
    if len(batch) > MAX_BATCH:
        raise TooLargeError(f"a batch holds at most {MAX_BATCH:,} events")
    events, rejected, refused = [], [], []
    for raw in batch:
        try:
            events.append(prepared(parse_event(raw, home.zone), home.zone))
        except LifelogError as error:
            uid = raw.get("uid") if isinstance(raw, dict) else None
            named = storable(str(uid))[:MAX_NAME] if isinstance(uid, str | int) else None
            rejected.append(Rejected(uid=named, cause=mask(storable(str(error)))))
            refused.append(raw)
    new = keep_events(home, events)
    if rejected:
        _set_aside(home, refused, rejected)
    return Receipt(received=len(batch), new=new, rejected=rejected)


def _set_aside(home: Home, refused: list[Any], rejected: list[Rejected]) -> None:
    """Save refused events in `failed/`.

    The device deletes its copy once it has the reply, so this is the only one left to correct.
    """
    lines = "".join(_masked_line(raw) + "\n" for raw in refused)
    name = f"events-{hashlib.blake2b(lines.encode(), digest_size=6).hexdigest()}.jsonl"
    set_aside_text(home, name, lines, "\n".join(f"event {rejection.uid}: {rejection.cause}" for rejection in rejected))


def _masked_line(raw: object) -> str:
    try:
        return json.dumps(cleaned({"event": raw})["event"], ensure_ascii=False)
    except TooLargeError as error:
        if str(error) == TOO_LONG:  # Masking all of it would hold up the server.
            return mask(storable(json.dumps(_OPENING.repr(raw), ensure_ascii=False)))
        return mask(storable(json.dumps(raw, ensure_ascii=False)))
