"""Tombstones: what was forgotten is known again by a digest or by its time, and is not taken in."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import sqlalchemy as sa

from lifelog_core.days import to_micros
from lifelog_core.records import OWNER_SOURCE, Event
from lifelog_core.routing import Route
from lifelog_resources.ledger.schema import forgotten_spans, tombstones

_ANY = sa.select(sa.exists(tombstones.select()), sa.exists(forgotten_spans.select()))
_BURIED = sa.select(tombstones.c.digest).where(tombstones.c.digest.in_(sa.bindparam("digests", expanding=True)))


def digest_of(kind: str, value: str) -> str:
    """A uid can itself say who wrote to whom."""
    return hashlib.blake2b(f"{kind} {value}".encode(), digest_size=16).hexdigest()


def chunk_digests(first_sha256: str, client_id: str | None) -> list[str]:
    return [digest_of("file", first_sha256), *([digest_of("client", client_id)] if client_id else [])]


def forgotten_chunk(db: sa.Connection, sha256: str, client_id: str | None) -> str | None:
    buried = tombstones.c.digest.in_(chunk_digests(sha256, client_id))
    return db.execute(sa.select(tombstones.c.item).where(buried)).scalar()


def not_forgotten(db: sa.Connection, routed: Sequence[tuple[Event, Route]]) -> Sequence[tuple[Event, Route]]:
    any_item, any_span = db.execute(_ANY).one()
    if any_item:
        digests = {uid: digest_of("uid", uid) for event, way in routed for uid in (event.uid, way.about or event.uid)}
        buried = set(db.scalars(_BURIED, {"digests": list(digests.values())}))
        routed = [
            (event, way)
            for event, way in routed
            if buried.isdisjoint((digests[event.uid], digests.get(way.about or "")))
        ]
    if any_span:
        spans = sorted(db.execute(forgotten_spans.select().where(~forgotten_spans.c.sound_only)))
        starts, ends = [span[0] for span in spans], list(accumulate((span[1] for span in spans), max))

        def inside(event: Event) -> bool:
            before = bisect_right(starts, at := to_micros(event.ts))
            return before > 0 and at < ends[before - 1] and event.source != OWNER_SOURCE

        routed = [(event, way) for event, way in routed if not inside(event)]
    return routed


def bury(db: sa.Connection, table: sa.Table, rows: Iterable[Mapping[str, Any]]) -> None:
    """Add tombstones or spans, some of which may be there already."""
    names = table.columns.keys()
    values = ", ".join(f":{name}" for name in names)
    if listed := list(rows):
        db.execute(
            sa.text(f"INSERT INTO {table.name} ({', '.join(names)}) VALUES ({values}) ON CONFLICT DO NOTHING"), listed
        )
