"""Versions of a transcript's cues. A cue is known by its time from the start."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import groupby

from lifelog_core.days import shown
from lifelog_core.records import Event
from lifelog_ingest.importers import Cue, PlainItem, Remark
from lifelog_ingest.versions.history import History, as_stored, histories, normal_text, revision, same_text
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import events_with_field, forgotten_uids

_MARGIN = timedelta(hours=1)
_HOW_TO_MOVE = (
    "To move it, erase it with `lifelog forget --episode ID`, change a word of the file's first cue so that it counts "
    "as another transcript, and import it with `--at`."
)


def resolve(home: Home, cues: Sequence[Cue]) -> Iterator[PlainItem]:
    for _, of_one in groupby(cues, lambda cue: cue.event.text("transcript")):
        own = list(of_one)
        misread = [cue.misread for cue in own if cue.misread and cue.misread.uid != cue.event.uid]
        uids = [event.uid for event in misread]
        if uids and (home.ledger.events_by_uid(uids) or forgotten_uids(home.ledger, uids)):
            yield from _mended(home, own, misread[0].text("transcript"))
        else:
            yield from _resolve_transcript(home, own)


def _mended(home: Home, cues: Sequence[Cue], key: str) -> Iterator[Event]:
    """The cues of a transcript that is stored under `key` with the wrong letters."""
    stored = histories(events_with_field(home.ledger, cues[0].event.source, "cue", "transcript", key))
    firsts = [cue.misread or cue.event for cue in cues]
    forgotten = forgotten_uids(home.ledger, [first.uid for first in firsts])
    shift = next((stored[first.uid][0].ts - first.ts for first in firsts if first.uid in stored), timedelta())
    for event, first in zip((cue.event for cue in cues), firsts, strict=True):
        if first.uid in forgotten:
            yield first  # Which the ledger then refuses.
        elif not (history := stored.get(first.uid)):
            yield replace(event, ts=event.ts + shift, payload=event.payload | {"transcript": key})
        elif "\ufffd" in history[-1].text("text") + history[-1].text("sender") and not _holds(history, event):
            yield _revision(history, event)
        else:
            yield history[-1]


def _holds(history: History, event: Event) -> bool:
    return any(version.uid == event.uid for version in history)


def _revision(history: History, newer: Event) -> Event:
    """A name may have been misread too, or taken for part of the text."""
    revised = revision(history, newer)
    speaker = {field: newer.payload[field] for field in ("sender", "is_self") if field in newer.payload}
    return replace(revised, payload=revised.payload | speaker)


def _resolve_transcript(home: Home, cues: Sequence[Cue]) -> Iterator[PlainItem]:
    events = [cue.event for cue in cues]
    key = events[0].text("transcript")
    if mended := home.ledger.events_by_uid([events[0].uid]):  # A mended one keeps the key that it first had.
        key = mended[0].text("transcript")
        events = [replace(event, payload=event.payload | {"transcript": key}) for event in events]
    moments = [event.ts for event in events]
    span = (min(moments) - _MARGIN, max(moments) + _MARGIN) if cues[0].is_dated else None
    versions = events_with_field(home.ledger, events[0].source, "cue", "transcript", key, span)
    stored = histories(versions)
    times = {version.uid: version.ts for version in versions}
    known = [event for event in events if event.uid in times]
    # Two transcripts can open alike, so one cue in common is not enough where the rest disagree.
    if not known or (len(known) * 2 < min(len(events), len(stored))):
        yield from events
        return
    # The start is often a file's modification time, which differs between copies.
    shift = times[known[0].uid] - known[0].ts
    if shift and (given := cues[0].given_start):
        yield Remark(f"`--at` is not used: it is stored as beginning {shown(given + shift, home.zone)}. {_HOW_TO_MOVE}")
    if not any(event.payload.get("is_self") for event in events):  # An earlier `--me` holds for the cues that are new.
        own = {version.text("sender") for version in versions if version.payload.get("is_self")} - {""}
        events = [_as_owners(event) if event.text("sender") in own else event for event in events]
    in_file = {event.uid for event in events}
    by_time = {history[0].ts: history for history in stored.values() if history[-1].uid not in in_file}
    for event in events:
        if history := by_time.pop(event.ts + shift, None):
            new, old = as_stored(event.text("text")), normal_text(history[-1].text("text"))
            cut_off = event is events[-1] and old.startswith(new)
            if cut_off or same_text(old, new):
                yield history[-1]
                continue
            if len(known) > 1 or new.startswith(old):
                yield _revision(history, event)
                continue
        yield replace(event, ts=event.ts + shift) if len(known) > 1 else event


def _as_owners(cue: Event) -> Event:
    return replace(cue, payload=cue.payload | {"is_self": True})
