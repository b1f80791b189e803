"""The changes that forgetting makes to the ledger's rows."""

import uuid
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

from lifelog_core.days import from_micros, now, to_micros
from lifelog_core.person_names import whole_name_key
from lifelog_core.records import OWNER_SOURCE, Chunk, Event
from lifelog_core.sources import route
from lifelog_core.words import plain
from lifelog_resources.ledger import Ledger, rows
from lifelog_resources.ledger.schema import chunks, events, forgotten_spans, head, marks, tombstones, visits
from lifelog_resources.ledger.tombstones import bury, chunk_digests, digest_of, event_digests
from lifelog_resources.storage.sqlite import scrub

T = TypeVar("T")

FORGOTTEN, FINISHED = "forgotten", "forgetting_finished"
"""Two decisions, which hold ids and hashes alone. One with no FINISHED is still to be swept from the other stores."""
CUT = "forgotten_seconds"
"""In a chunk's metadata: the spans of it that are now silence."""
_BATCH = 5000


@dataclass(frozen=True, order=True)
class ErasedSpan:
    start: datetime
    end: datetime
    sound_only: bool


def _batches(values: Collection[T]) -> Iterator[list[T]]:
    listed = list(values)
    return (listed[at : at + _BATCH] for at in range(0, len(listed), _BATCH))


def unfinished_forgettings(ledger: Ledger) -> list[Event]:
    decisions = ledger.decisions(FORGOTTEN, FINISHED)
    finished = {uid for decision in decisions if decision.type == FINISHED for uid in decision.payload["of"]}
    return [decision for decision in decisions if decision.type == FORGOTTEN and decision.uid not in finished]


def cuts_in(chunk: Chunk, spans: Sequence[ErasedSpan]) -> list[list[float]]:
    """The seconds of a chunk that lie in these spans, merged."""
    cuts: list[list[float]] = []
    for span in sorted(spans):
        start, end = ((at - chunk.started_at).total_seconds() for at in (span.start, span.end))
        if end > 0 and (start < chunk.seconds or start <= 0):
            start, end = max(start, 0), min(end, chunk.seconds)
            if cuts and start <= cuts[-1][1]:
                cuts[-1][1] = max(end, cuts[-1][1])
            else:
                cuts.append([start, end])
    return cuts


def covers(cuts: Sequence[Sequence[float]], chunk: Chunk) -> bool:
    return bool(cuts) and sum(end - start for start, end in cuts) >= chunk.seconds - 0.05


def forgotten_in(ledger: Ledger, chunk: Chunk) -> list[list[float]]:
    """The forgotten seconds of this chunk, or nothing if they are already cut."""
    start, end = to_micros(chunk.started_at), to_micros(chunk.ended_at)
    overlapping = (forgotten_spans.c.started_at <= end) & (forgotten_spans.c.ended_at > start)
    with ledger.engine.connect() as db:
        found = db.execute(forgotten_spans.select().where(overlapping)).all()
    cuts = cuts_in(chunk, [ErasedSpan(from_micros(start), from_micros(end), sound) for start, end, sound in found])
    return [] if cuts == chunk.metadata.get(CUT) else cuts


def events_between(ledger: Ledger, start: datetime, end: datetime) -> list[Event]:
    return _events(ledger, (events.c.ts >= to_micros(start)) & (events.c.ts < to_micros(end)))


def events_about(ledger: Ledger, uids: Collection[str]) -> list[Event]:
    return [event for batch in _batches(uids) for event in _events(ledger, events.c.about.in_(batch))]


def events_holding(ledger: Ledger, text: str) -> list[Event]:
    """The events whose payload, as JSON, holds this text. It reads the whole ledger."""
    return _events(ledger, events.c.payload.contains(text, autoescape=True))


def _events(ledger: Ledger, where: sa.ColumnElement[bool]) -> list[Event]:
    with ledger.engine.connect() as db:
        return [rows.event_from(row) for row in db.execute(events.select().where(where))]


def is_sound_forgotten(ledger: Ledger, moment: datetime) -> bool:
    holding = (forgotten_spans.c.started_at <= to_micros(moment)) & (forgotten_spans.c.ended_at > to_micros(moment))
    with ledger.engine.connect() as db:
        return db.execute(forgotten_spans.select().where(holding)).first() is not None


def is_name_forgotten(ledger: Ledger, name: str) -> bool:
    with ledger.engine.connect() as db:
        return db.execute(tombstones.select().where(tombstones.c.digest == _name_digest(name))).first() is not None


def _name_digest(name: str) -> str:
    return digest_of("person", plain(whole_name_key(name)))


@dataclass(frozen=True)
class ErasedRows:
    events: Collection[Event]
    redacted: Collection[Event]
    """Events that stay, each with the payload that it is to have."""
    chunk_ids: Collection[str]
    spans: Collection[ErasedSpan]
    names: Collection[str]
    """Of a forgotten person, so that asking for them again cannot hit someone whose name is like theirs."""


def erase(
    ledger: Ledger,
    db: sa.Connection,
    position: int,
    erased: ErasedRows,
    days: Collection[date],
    left_to_do: dict[str, Any],
) -> None:
    """Inside `ledger.writing()`: delete the rows, leave tombstones, make the days pending and record what remains."""
    digests = event_digests(erased.events, ledger)
    deleted = 0
    for batch in _batches(erased.events):
        deleted += db.execute(events.delete().where(events.c.uid.in_([event.uid for event in batch]))).rowcount
        db.execute(visits.delete().where(visits.c.position.in_([event.position for event in batch])))
    bury(db, tombstones, ({"digest": digest, "item": ""} for digest in (*digests, *map(_name_digest, erased.names))))
    for event in erased.redacted:
        db.execute(events.update().where(events.c.uid == event.uid).values(payload=rows.encode(event.payload)))
    for ids in _batches(erased.chunk_ids):
        for row in db.execute(chunks.delete().where(chunks.c.id.in_(ids)).returning(chunks)).all():
            digests = chunk_digests(row.first_sha256, row.client_id)
            bury(db, tombstones, ({"digest": digest, "item": row.id} for digest in digests))
    times = ((to_micros(span.start), to_micros(span.end), span.sound_only) for span in erased.spans)
    bury(db, forgotten_spans, (dict(zip(forgotten_spans.columns.keys(), row, strict=True)) for row in times))
    for some_days in _batches(days):
        db.execute(marks.update().where(marks.c.day.in_(some_days)).values(position=position + 1))
    decision = Event(f"{OWNER_SOURCE}:{uuid.uuid4().hex}", OWNER_SOURCE, FORGOTTEN, now(), left_to_do)
    db.execute(events.insert(), rows.event_row(decision, route(decision), position + 1))
    db.execute(head.update().values(position=position + 1, events=head.c.events + 1 - deleted))


def replace_sound(ledger: Ledger, chunk: Chunk) -> None:
    with ledger.writing() as (db, _, _):
        changed = {"sha256": chunk.sha256, "metadata": rows.encode(chunk.metadata)}
        db.execute(chunks.update().where(chunks.c.id == chunk.id).values(changed))


def uses_file(ledger: Ledger, sha256: str) -> bool:
    with ledger.engine.connect() as db:
        return db.scalar(sa.select(chunks.c.id).where(chunks.c.sha256 == sha256).limit(1)) is not None


def scrub_ledger(ledger: Ledger) -> None:
    if ledger.engine.dialect.name == "sqlite":
        scrub(Path(ledger.engine.url.database or ""))
    else:
        with ledger.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.exec_driver_sql("VACUUM FULL ANALYZE events, chunks")
