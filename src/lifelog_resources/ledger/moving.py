"""Changing when a stored recording began. It keeps its id, so all that points into its sound stays true."""

from dataclasses import replace
from datetime import datetime

from lifelog_core.days import now
from lifelog_core.errors import LifelogError
from lifelog_core.records import OWNER_SOURCE, Chunk, Event
from lifelog_core.sources import route
from lifelog_core.sources.recordings import MOVED
from lifelog_resources.ledger import Ledger, day_marks, rows
from lifelog_resources.ledger.changes import new_decision_uid, one_change
from lifelog_resources.ledger.erasing import forgotten_in
from lifelog_resources.ledger.schema import chunks, events, head

_CHANGING = ("started_at", "ended_at", "utc_offset", "metadata")


def move_chunks(ledger: Ledger, starts: list[tuple[Chunk, datetime]], time_from: str) -> list[Chunk]:
    """Give each chunk its new start, all or none. The days that they leave and reach are then pending."""
    moved = [
        replace(chunk, started_at=at, metadata=chunk.metadata | {"started_at": at.isoformat(), "time_from": time_from})
        for chunk, at in starts
    ]
    if any(forgotten_in(ledger, chunk) for chunk in moved):
        raise LifelogError("Some of that time was forgotten, so no recording can be moved there")
    with one_change(), ledger.writing() as (db, position, zone):
        for (old, _), new in zip(starts, moved, strict=True):
            position += 1
            row = rows.chunk_row(new, position, None)
            db.execute(chunks.update().where(chunks.c.id == old.id).values({name: row[name] for name in _CHANGING}))
            left = {"from": old.started_at.isoformat(), "until": old.ended_at.isoformat()}
            payload = {"chunk_id": old.id, "start": 0, "end": old.seconds, **left}
            payload["time_was_from"] = old.metadata.get("time_from", "")
            decision = Event(new_decision_uid(), OWNER_SOURCE, MOVED.name, now(), payload)
            db.execute(events.insert(), rows.event_row(decision, route(decision), position))
            day_marks.mark_events(db, zone, [(position, decision.ts, route(decision))])
            day_marks.mark_moved_chunk(db, zone, position, old, new)
        db.execute(head.update().values(position=position, events=head.c.events + len(moved)))
    return moved
