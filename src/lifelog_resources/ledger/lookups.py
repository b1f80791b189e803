"""Narrow questions to the ledger, such as those by which an import tells new items from new versions of stored ones."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from lifelog_core.days import DAY, start_of, to_micros
from lifelog_core.ids import point_of
from lifelog_core.records import OWNER_SOURCE, Event
from lifelog_resources.ledger import Ledger, rows
from lifelog_resources.ledger.schema import chunks, events, tombstones, visits
from lifelog_resources.ledger.tombstones import digest_of

_BATCH = 5000


def _batches(values: Iterable[str]) -> Iterator[list[str]]:
    listed = list(values)
    return (listed[start : start + _BATCH] for start in range(0, len(listed), _BATCH))


def _select(ledger: Ledger, *conditions: sa.ColumnElement[bool]) -> list[Event]:
    with ledger.engine.connect() as db:
        return [rows.event_from(row) for row in db.execute(events.select().where(*conditions))]


def revisions_of(ledger: Ledger, uids: Collection[str], kind: str) -> list[Event]:
    """The events of this type that revise any of these uids."""
    found = (event for batch in _batches(uids) for event in _select(ledger, events.c.about.in_(batch)))
    return [event for event in found if event.type == kind]


def events_with_field(
    ledger: Ledger, source: str, kind: str, field: str, value: str, span: tuple[datetime, datetime] | None = None
) -> list[Event]:
    """The events of a source and type whose payload has this text in this field."""
    written = events.c.payload.contains(f'"{field}":{rows.encode(value)}', autoescape=True)
    conditions = [events.c.source == source, events.c.type == kind, written]
    if span:
        conditions.append(events.c.ts.between(to_micros(span[0]), to_micros(span[1])))
    return [event for event in _select(ledger, *conditions) if event.text(field) == value]


def events_with_text(ledger: Ledger, source: str, kind: str, text: str) -> list[Event]:
    """The events of a source and type whose payload, as JSON, holds this text. In the ledger's order."""
    holding = events.c.payload.contains(text, autoescape=True)
    found = _select(ledger, events.c.source == source, events.c.type == kind, holding)
    return sorted(found, key=lambda event: event.position)


def last_own_event(ledger: Ledger, source: str, kind: str) -> Event | None:
    """Of the events of a source and type that are marked as the owner's, the one that was stored last."""
    is_own = events.c.payload.contains('"is_self":true', autoescape=True)
    query = events.select().where(events.c.source == source, events.c.type == kind, is_own)
    with ledger.engine.connect() as db:
        row = db.execute(query.order_by(events.c.position.desc()).limit(1)).first()
    return rows.event_from(row) if row else None


def decisions_between(ledger: Ledger, kind: str, start: datetime, end: datetime) -> list[Event]:
    """The owner's decisions of a type that stand and are dated in this time, in the ledger's order."""
    # Asked for the source too, the database would pass over the index of times.
    found = _select(ledger, events.c.ts.between(to_micros(start), to_micros(end)), events.c.type == kind)
    decisions = sorted((event for event in found if event.source == OWNER_SOURCE), key=lambda event: event.position)
    return ledger.without_undone(decisions)


def events_bearing_on(ledger: Ledger, types: Collection[str], first: date, last: date, zone: ZoneInfo) -> list[Event]:
    """The events of these types that lie in these days or bear on them, and all that changes those. In ledger order."""
    start, end = to_micros(start_of(first, zone)), to_micros(start_of(last + DAY, zone))
    visiting = events.c.position.in_(sa.select(visits.c.position).where(visits.c.day.between(first, last)))
    found = _select(ledger, events.c.ts >= start, events.c.ts < end, events.c.type.in_(types))
    found += _select(ledger, visiting, events.c.type.in_(types))
    uids = {uid for event in found for uid in (event.uid, event.text("revises")) if uid}
    found += [event for batch in _batches(uids) for event in _select(ledger, events.c.about.in_(batch))]
    return sorted({event.position: event for event in found}.values(), key=lambda event: event.position)


def has_events_after(ledger: Ledger, position: int, types: Collection[str]) -> bool:
    """Whether an event of these types, or any decision of the owner's, came after this position."""
    wanted = events.c.type.in_(types) | (events.c.source == OWNER_SOURCE)
    with ledger.engine.connect() as db:
        return bool(db.scalar(sa.select(sa.exists().where(events.c.position > position, wanted))))


def events_near(ledger: Ledger, source: str, moments: Iterable[datetime], reach: timedelta) -> Iterator[Event]:
    """A source's events within `reach` of any of these moments, each once."""
    covered = 0
    for moment in sorted(moments):
        start, covered = max(to_micros(moment - reach), covered + 1), to_micros(moment + reach)
        yield from _select(ledger, events.c.ts.between(start, covered), events.c.source == source)


def point_in(ledger: Ledger, episode_id: str) -> tuple[str, datetime]:
    """As `point_of`, but in a recording whose time was changed, the moment at which that point now lies."""
    item, moment = point_of(episode_id)
    if "-" in episode_id and (chunk := ledger.chunk(item)):
        moment += chunk.started_at.replace(microsecond=0) - point_of(item)[1]
    return item, moment


def arrival_order(ledger: Ledger, chunk_ids: Collection[str]) -> dict[str, int]:
    """Each chunk's position."""
    query = sa.select(chunks.c.id, chunks.c.position)
    with ledger.engine.connect() as db:
        found = (db.execute(query.where(chunks.c.id.in_(batch))).all() for batch in _batches(chunk_ids))
        return {row.id: row.position for batch in found for row in batch}


def has_tombstones(ledger: Ledger) -> bool:
    with ledger.engine.connect() as db:
        return bool(db.scalar(sa.select(sa.exists(tombstones.select()))))


def forgotten_uids(ledger: Ledger, uids: Iterable[str]) -> set[str]:
    """Those of these uids that were forgotten."""
    if not has_tombstones(ledger):
        return set()
    by_digest = {digest_of("uid", uid): uid for uid in uids}
    buried = sa.select(tombstones.c.digest)
    with ledger.engine.connect() as db:
        found = (db.scalars(buried.where(tombstones.c.digest.in_(batch))).all() for batch in _batches(by_digest))
        return {by_digest[digest] for digests in found for digest in digests}
