"""Records as ledger rows, and back."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from lifelog_core.days import from_micros, to_micros
from lifelog_core.records import Chunk, Event
from lifelog_core.routing import Route

encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _offset(moment: datetime) -> int:
    return int((moment.utcoffset() or timedelta()).total_seconds())


def chunk_row(chunk: Chunk, position: int, first_sha256: str | None) -> dict[str, Any]:
    return {
        "position": position,
        "id": chunk.id,
        "first_sha256": first_sha256 or chunk.sha256,
        "sha256": chunk.sha256,
        "client_id": chunk.client_id,
        "source": chunk.source,
        "started_at": to_micros(chunk.started_at),
        "ended_at": to_micros(chunk.ended_at),
        "utc_offset": _offset(chunk.started_at),
        "metadata": encode(chunk.metadata),
    }


def chunk_from(row: sa.Row[Any]) -> Chunk:
    seconds = (row.ended_at - row.started_at) / 1e6
    started_at = from_micros(row.started_at)
    return Chunk(row.id, row.sha256, row.client_id, row.source, started_at, seconds, json.loads(row.metadata))


def event_row(event: Event, route: Route, position: int) -> dict[str, Any]:
    return {
        "position": position,
        "uid": event.uid,
        "source": event.source,
        "type": event.type,
        "ts": to_micros(event.ts),
        "utc_offset": _offset(event.ts),
        "payload": encode(event.payload),
        "provisional": route.provisional,
        "about": route.about,
    }


def event_from(row: Sequence[Any]) -> Event:
    position, uid, source, kind, ts, _, payload, *_ = row
    return Event(uid, source, kind, from_micros(ts), json.loads(payload), position)
