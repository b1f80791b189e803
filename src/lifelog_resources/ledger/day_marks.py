"""Recording which days new rows touch, in the transaction that adds them."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from lifelog_core.days import FIRST_DAY, day_of, each_day, from_micros
from lifelog_core.event_payloads import thread_of
from lifelog_core.records import EPISODE_GAP, Chunk, Event
from lifelog_core.routing import Lane, Route
from lifelog_core.sources import type_names
from lifelog_resources.ledger import rows
from lifelog_resources.ledger.schema import events, visits

_FEW_THREADS = 20
_MARK = sa.text(
    "INSERT INTO marks (day, lane, position) VALUES (:day, :lane, :position) "
    "ON CONFLICT (day, lane) DO UPDATE SET position = excluded.position WHERE excluded.position > marks.position"
).bindparams(sa.bindparam("day", type_=sa.Date))


def _days(start: datetime, end: datetime, zone: ZoneInfo) -> list[date]:
    return each_day(max(day_of(start, zone), FIRST_DAY), day_of(end, zone))


def _mark(db: sa.Connection, touched: dict[tuple[date, Lane], int]) -> None:
    if touched:
        db.execute(_MARK, [{"day": day, "lane": lane.value, "position": at} for (day, lane), at in touched.items()])


def mark_chunks(db: sa.Connection, zone: ZoneInfo, placed: Iterable[tuple[int, Chunk]]) -> None:
    # A chunk that ends just before midnight decides whether the next day's first speech opens an episode.
    touched = {
        (day, Lane.AUDIO): position
        for position, chunk in placed
        for day in _days(chunk.started_at, chunk.ended_at + EPISODE_GAP, zone)
    }
    _mark(db, touched)


def mark_moved_chunk(db: sa.Connection, zone: ZoneInfo, position: int, *places: Chunk) -> None:
    """The chunk keeps its position, so the day before would not see by the audio lane that its last talk changed."""
    mark_chunks(db, zone, [(position, chunk) for chunk in places])
    _mark(db, {(day_of(chunk.started_at, zone), Lane.ROOM): position for chunk in places})


def mark_events(db: sa.Connection, zone: ZoneInfo, placed: Sequence[tuple[int, datetime, Route]]) -> None:
    """`placed` holds each event's position, time and route, in the ledger's order."""
    targets = {route.about for _, _, route in placed if route.about}
    found = db.execute(sa.select(events.c.uid, events.c.ts).where(events.c.uid.in_(targets))) if targets else ()
    day_by_uid = {uid: day_of(from_micros(ts), zone) for uid, ts in found}
    touched: dict[tuple[date, Lane], int] = {}
    visiting: list[dict[str, object]] = []
    for position, ts, route in placed:
        own = day_of(ts, zone)
        days = {own, day_by_uid.get(route.about or "", own)}
        if route.span:
            others = [day for day in _days(*route.span, zone) if day != own]
            visiting += [{"day": day, "position": position} for day in others]
            days.update(others)
        touched.update({(day, lane): position for day in days for lane in route.lanes})
    if visiting:
        db.execute(visits.insert(), visiting)
    _mark(db, touched)


def mark_named_threads(db: sa.Connection, zone: ZoneInfo, contacts: Sequence[tuple[int, Event]]) -> None:
    """A contact names its thread on every day, so a new name touches them all. `contacts` are the new rows."""
    names_thread = events.c.type.in_(type_names(lambda event_type: event_type.names_thread))
    is_message = events.c.type.in_(type_names(lambda event_type: event_type.is_message))
    for source in {contact.source for _, contact in contacts}:
        of_source = events.select().where(events.c.source == source)
        known = [rows.event_from(row) for row in db.execute(of_source.where(names_thread))]
        before = _names(contact for contact in known if contact.position < contacts[0][0])
        renamed = {thread for thread, name in _names(known).items() if before.get(thread) != name}
        if not renamed:
            continue
        messages = of_source.where(is_message)
        if len(renamed) <= _FEW_THREADS:  # The database passes over the other threads more quickly.
            ids = (rows.encode(thread)[1:-1] for thread in renamed)
            messages = messages.where(sa.or_(*(events.c.payload.contains(text, autoescape=True) for text in ids)))
        sent = map(rows.event_from, db.execute(messages))
        days = {day_of(message.ts, zone) for message in sent if thread_of(message) in renamed}
        _mark(db, {(day, Lane.TEXT): contacts[-1][0] for day in days})


def _names(contacts: Iterable[Event]) -> dict[str, str]:
    """Each thread's newest name."""
    oldest_first = sorted(contacts, key=lambda contact: (contact.ts, contact.uid))
    return {contact.text("thread_id"): contact.text("name") for contact in oldest_first if contact.text("name")}
