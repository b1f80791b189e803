"""Chat messages of any service: one episode for each thread and day."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from zoneinfo import ZoneInfo

from lifelog_assets.sources import Draft, Said
from lifelog_core.days import day_of
from lifelog_core.records import OWNER, Event
from lifelog_resources.voices.keys import PREFIX


def handle(name: str) -> str:
    """A sender's name as a speaker key. A sender chooses their own name, so it must not pass for the owner's key."""
    name = " ".join(name.split())
    return name.replace(":", "꞉", 1) if name.startswith((OWNER, PREFIX)) else name


def _sent_order(event: Event) -> tuple[object, ...]:
    """Exports give times to the minute. Within one, `m2` comes before `m10`, whichever arrived first."""
    return event.ts, re.sub(r"\d+", lambda number: number[0].zfill(20), event.uid), event.uid


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[Draft]:
    threads: dict[tuple[str, str], list[Said]] = defaultdict(list)
    for event in sorted((event for event in events if event.type == "message"), key=_sent_order):
        if event.text("text").strip() and day_of(event.ts, zone) == day:
            sender = OWNER if event.payload.get("is_self") is True else handle(event.text("sender"))
            thread = event.text("thread") or event.text("thread_id") or event.text("sender")
            threads[event.source, thread].append(Said(event, sender, event.text("text")))
    for (_, thread), said in threads.items():
        yield Draft("chat", thread, said, {"thread": thread})
