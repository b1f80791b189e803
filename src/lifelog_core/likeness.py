"""What tells that an event is a forgotten one come again under another uid. Only digests of these are stored."""

import unicodedata
from collections.abc import Iterator
from pathlib import PurePath

from lifelog_core.event_facts import thread_of
from lifelog_core.records import Event

_TELLING = 30
"""Fewer characters than this may well be written again by chance."""


def _normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def likenesses(event: Event, *, around: bool = False) -> Iterator[str]:
    """An event that shares one with a forgotten event is not kept. `around` adds those of the days beside its own."""
    at, kind = int(event.ts.timestamp()), event.type
    if kind == "event":
        yield from [f"key {event.source} {event.text('key')}"] * bool(event.text("key"))
        yield from () if around else moved(event, weeks=0)
        yield from [f"meeting {at} {_normal(event.text('title'))}"] * bool(event.text("title"))
    elif kind == "contact":
        yield f"contact {event.source} {thread_of(event)} {_normal(event.text('name'))}"
    elif kind == "image":
        yield f"image {at} {PurePath(event.text('name')).stem}"
    elif kind == "cue" and len(text := _normal(event.text("text"))) >= _TELLING:
        yield f"cue {text}"
    elif kind == "document":
        yield f"document {_normal(event.text('title'))} {_normal(event.text('text'))}"
    elif kind == "message" and event.source == "whatsapp" and "order" in event.payload:
        # Its export has no ids, and names people and gives times as the phone did that day.
        text, sender = _normal(event.text("text")), event.text("sender")
        yield f"sent {at // 60} {sender} {thread_of(event)}"
        yield from [f"minute {at // 60} {text}"] * (text != "[media]")
        if len(text) >= _TELLING:
            yield from (f"day {at // 86400 + days} {text}" for days in ((-1, 0, 1) if around else (0,)))


def series_of(event: Event) -> str:
    """A device's key for a calendar event is the id that a series shares, and the start."""
    name = event.text("key").rpartition("@")[0]
    return f"{event.source} {name}" if name and event.type == "event" else ""


def moved(event: Event, weeks: int = 3) -> list[str]:
    """Of a calendar event at another time. Not for one of a series, whose other occurrences look the same."""
    week = int(event.ts.timestamp()) // (7 * 86400)
    return [f"moved {series_of(event)} {week + by}" for by in range(-weeks, weeks + 1) if series_of(event)]


def parts(event: Event) -> dict[str, str]:
    """The long lines of a document, by their likeness. They are cut from one that is otherwise new."""
    lines = event.text("text").split("\n") if event.type == "document" else ()
    return {line: f"line {text}" for line in lines if len(text := _normal(line)) >= _TELLING}


def as_quoted(event: Event, message: object) -> str:
    """How a message of this event's thread is known, by the `msg_id` in its payload or in a reply's `quote`."""
    found = message.get("msg_id") if isinstance(message, dict) and event.type == "message" else None
    return f"quoted {event.source} {thread_of(event)} {found}" if found else ""
