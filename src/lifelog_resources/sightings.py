"""The moments at which the ledger shows the owner's clock: by the offsets of their own recordings and events."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta

import sqlalchemy as sa

from lifelog_core.days import ASSUMED_OFFSET, DAY, from_micros, has_offset, to_micros
from lifelog_core.records import Event
from lifelog_core.sources import coding, computer, images, recordings, shell, time_use, transcripts, type_names, web
from lifelog_core.sources.chat import whatsapp
from lifelog_core.stays import Sighting
from lifelog_resources.home import Home
from lifelog_resources.ledger.schema import chunks, events

_AT_A_DEVICE = (
    *(event_type.name for source in (time_use, computer, shell, web) for event_type in source.SOURCE.types),
    coding.COMMIT.name,
    recordings.WIFI.name,
)
"""These are stamped by a device in the owner's hands. A calendar's offset is that of whoever made the event."""
_HOUR_MICROS = 3600 * 10**6


def tells_owners_clock(event: Event) -> bool:
    return event.type in _AT_A_DEVICE or event.payload.get("is_self") is True


def has_foreign_offset(home: Home, start: datetime, end: datetime, after: int = 0) -> bool:
    """A quick test of whether any item of this time, past the position `after`, may show the owner to be away."""
    days = range((end - start).days + 2)
    at_home = {(start + number * DAY).astimezone(home.zone).utcoffset() or timedelta() for number in days}
    # Around a change of the clocks, the other of the two offsets is foreign.
    usual = [0, *(int(offset.total_seconds()) for offset in at_home if len(at_home) == 1)]
    with home.ledger.engine.connect() as db:
        for table, time in ((events, events.c.ts), (chunks, chunks.c.started_at)):
            # With `after`, adding zero keeps the database to the few new rows, and off the index of times.
            within = (time + 0 if after else time).between(to_micros(start), to_micros(end))
            newer = table.c.position > after if after else sa.true()
            if db.scalar(sa.select(sa.exists().where(within, newer, table.c.utc_offset.not_in(usual)))):
                return True
    return False


def sightings_between(home: Home, start: datetime, end: datetime) -> Iterator[Sighting]:
    """A stamp in UTC says nothing. One with the home zone's offset shows the owner at home only if it `is_stated`.

    That means that the item itself gave the offset, and lifelog did not assume it for a bare clock time.
    """
    for micros, seconds, is_stated in (*_of_events(home, start, end), *_of_chunks(home, start, end)):
        moment, offset = from_micros(micros), timedelta(seconds=seconds)
        if offset != moment.astimezone(home.zone).utcoffset():
            yield Sighting(moment, offset)
        elif is_stated:
            yield Sighting(moment, None)


def _of_events(home: Home, start: datetime, end: datetime) -> Iterator[tuple[int, int, bool]]:
    """The first and the last of each hour."""

    def holds(text: str) -> sa.ColumnElement[bool]:
        return events.c.payload.contains(text, autoescape=True)

    own_pictures = type_names(lambda event_type: event_type.has_picture and not event_type.is_message)
    is_live = events.c.type.in_(_AT_A_DEVICE) | holds('"is_self":true')
    # Only an exported WhatsApp message has `order`. It has a bare clock time, as a transcript's lines may.
    is_bare = ((events.c.source == whatsapp.SOURCE) & holds('"order":')) | (events.c.type == transcripts.CUE.name)
    is_stated = (is_live & ~is_bare & ~holds(f'"{ASSUMED_OFFSET}":true')) | holds(f'"{images.STATED_OFFSET}":true')
    own = sa.select(events.c.ts, events.c.utc_offset, is_stated.label("is_stated")).where(
        events.c.ts.between(to_micros(start), to_micros(end)),
        events.c.utc_offset != 0,
        is_live | events.c.type.in_(own_pictures),
    )
    found = own.subquery().c
    by_hour = sa.select(sa.func.min(found.ts), sa.func.max(found.ts), found.utc_offset, found.is_stated).group_by(
        found.utc_offset, found.is_stated, found.ts // _HOUR_MICROS
    )
    with home.ledger.engine.connect() as db:
        for first, last, seconds, stated in db.execute(by_hour).all():
            yield from ((first, seconds, bool(stated)), (last, seconds, bool(stated)))


def _of_chunks(home: Home, start: datetime, end: datetime) -> Iterator[tuple[int, int, bool]]:
    within = chunks.c.started_at.between(to_micros(start), to_micros(end))
    query = sa.select(chunks.c.started_at, chunks.c.utc_offset, chunks.c.metadata)
    with home.ledger.engine.connect() as db:
        for micros, seconds, stored in db.execute(query.where(within, chunks.c.utc_offset != 0)).all():
            metadata = json.loads(stored)
            is_from_device = "time_from" not in metadata  # An import notes where it found the time.
            yield micros, seconds, is_from_device and has_offset(metadata.get("started_at"))
