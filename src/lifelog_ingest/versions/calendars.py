"""Versions of calendar events. The higher `SEQUENCE` wins, then the later `LAST-MODIFIED`, then the later import."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta, timezone

from lifelog_core.event_payloads import time_in
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_core.sources.calendar.series import FILE_SOURCE, anchor_uid, version_uid
from lifelog_ingest.importers import Occurrence, PlainItem, UncountedEvent
from lifelog_ingest.versions.history import History, histories, unused_uid
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import forgotten_uids


def resolve(home: Home, occurrences: Sequence[Occurrence]) -> Iterator[PlainItem]:
    stored = histories(home.ledger.events_of_type(FILE_SOURCE, ["event"]))
    for occurrence, key in zip(occurrences, settled_keys(home, occurrences, stored), strict=True):
        anchor, content = anchor_uid(key), occurrence.event.payload | {"key": key}
        more = {
            "calendar": occurrence.calendar,
            "series": digest(occurrence.series),
            "revises": anchor,
            **occurrence.edition,
        }
        event = replace(occurrence.event, uid=version_uid(content), payload=content | more)
        # The anchor stays on the day where the event was first seen. Its tombstone keeps later versions out.
        yield UncountedEvent(Event(anchor, FILE_SOURCE, "anchor", event.ts))
        yield from _against(stored[anchor], event) if anchor in stored else [event]


def _against(history: History, event: Event) -> Iterator[PlainItem]:
    current = history[-1]
    # One event can be in two calendars, a little different in each. Importing both again is no change.
    from_calendar = [version for version in history if version.text("calendar") == event.text("calendar")]
    unchanged = (from_calendar or history)[-1].uid.startswith(event.uid)
    order = compare_editions(event.payload, current.payload)
    if order < 0 or (unchanged and order == 0):
        yield current
        return
    moved = {"moved_from": current.ts.isoformat()} if current.ts != event.ts else {}
    newer = replace(event, uid=unused_uid(event.uid, history), payload=event.payload | moved)
    if current.uid.startswith(event.uid):  # Only its edition is new, which keeps out the editions in between.
        yield from (UncountedEvent(newer), current)
    else:
        yield newer


def compare_editions(incoming: Mapping[str, object], current: Mapping[str, object]) -> int:
    """Above zero if the incoming one says that it is newer, below if older, and zero if they do not say."""
    for field in ("sequence", "modified"):
        new, old = incoming.get(field), current.get(field)
        if isinstance(new, int) and isinstance(old, int) and new != old:
            return new - old
    return 0


def settled_keys(home: Home, occurrences: Sequence[Occurrence], stored: dict[str, History]) -> list[str]:
    """Each occurrence's key, or the key that it is stored or forgotten under.

    Format 1 made the key of an all-day or floating occurrence from its moment in the owner's zone of that time.
    """
    offsets = {anchor: start.utcoffset() for anchor, own in stored.items() if (start := time_in(own[0], "start"))}
    tried = {offset for offset in offsets.values() if offset is not None}

    def former_keys(occurrence: Occurrence) -> dict[str, timedelta]:
        if not (clock := occurrence.floating_start):
            return {}
        return {
            digest(occurrence.series, clock.replace(tzinfo=timezone(offset)).timestamp()): offset
            for offset in sorted(tried | {home.zone.utcoffset(clock) or timedelta()})
        }

    former = [former_keys(occurrence) for occurrence in occurrences]
    forgotten = forgotten_uids(home.ledger, [anchor_uid(key) for keys in former for key in keys])
    chosen = []
    for occurrence, keys in zip(occurrences, former, strict=True):
        own = occurrence.event.text("key")
        kept = [key for key, offset in keys.items() if offsets.get(anchor_uid(key)) == offset]
        gone = [key for key in keys if anchor_uid(key) in forgotten]
        chosen.append(own if anchor_uid(own) in stored else [*kept, *gone, own][0])
    return chosen
