"""Windows as rows of the LanceDB table, and the conditions that choose among them."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa

from lifelog_core.days import from_micros, to_micros
from lifelog_core.records import Turn
from lifelog_resources.index.terms import labels_of, terms_line
from lifelog_resources.index.windows import LONGEST_SPAN, TURNS, IndexWindow

SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "day": pa.int32(),
        "digest": pa.string(),
        "first": pa.int64(),
        "last": pa.int64(),
        "kind": pa.string(),
        "place": pa.string(),
        "marked": pa.bool_(),
        "speakers": pa.list_(pa.string()),
        "model": pa.string(),
        "terms": pa.string(),
        "title": pa.string(),
        "summary": pa.string(),
        "started_at": pa.int64(),
        "turns": pa.string(),
        "pieces": pa.list_(pa.int32()),
        "vectors": pa.binary(),
    }
)
READ = ["id", "kind", "place", "model", "terms", "title", "summary", "started_at", "turns", "pieces", "vectors"]
VECTOR_PREFIX = "centre_"


@dataclass(frozen=True, slots=True)
class FoundWindow:
    window: IndexWindow
    lines: list[str]
    """The terms of each turn."""
    heading: str
    """The terms of the episode's title and summary."""

    @classmethod
    def of(cls, window: IndexWindow) -> "FoundWindow":
        lines = [terms_line(turn.text) for turn in window.turns]
        return cls(window, lines, terms_line(f"{window.title} {window.summary}"))

    def speakers(self) -> list[str]:
        return sorted({label for turn in self.window.turns for label in labels_of(turn.speaker)})

    def terms(self) -> str:
        return "\n".join([*self.lines, " ".join(self.speakers()), self.heading])


@dataclass(frozen=True)
class WindowFilter:
    """Every condition that is given must hold."""

    start: datetime | None = None
    end: datetime | None = None
    speakers: Collection[str] | None = None
    """Labels, as `terms.label` makes them."""
    kinds: Collection[str] | None = None
    places: Collection[str] | None = None
    marked: bool = False
    is_speaker: Callable[[str], bool] | None = None
    """A further test of a turn's speaker key, for labels that fit more people than are meant."""

    def narrows(self) -> bool:
        return self != WindowFilter()

    def passes(self, window: IndexWindow, turn: Turn) -> bool:
        """The table chooses windows, of which only some turns may pass."""
        return (
            (self.start is None or turn.ts >= self.start)
            and (self.end is None or turn.ts < self.end)
            and (self.speakers is None or any(label in self.speakers for label in labels_of(turn.speaker)))
            and (self.is_speaker is None or self.is_speaker(turn.speaker))
            and (self.kinds is None or window.kind in self.kinds)
            and (self.places is None or window.place in self.places)
            and (turn.marked or not self.marked)
        )

    def sql(self) -> str:
        parts = ["marked = true"] if self.marked else []
        if self.start and self.end:  # A range with two ends reads only its own part of a column's index.
            start, end, span = to_micros(self.start), to_micros(self.end), LONGEST_SPAN // timedelta(microseconds=1)
            parts += [f"`last` BETWEEN {start} AND {end + span}", f"`first` BETWEEN {start - span} AND {end - 1}"]
        elif self.start:
            parts.append(f"`last` >= {to_micros(self.start)}")
        elif self.end:
            parts.append(f"`first` < {to_micros(self.end)}")
        if self.speakers is not None:
            parts.append(f"array_has_any(speakers, [{listed(self.speakers)}])" if self.speakers else "false")
        for column, values in (("kind", self.kinds), ("place", self.places)):
            if values is not None:
                parts.append(f"{column} IN ({listed(values)})" if values else "false")
        return " AND ".join(parts)


def listed(values: Iterable[str]) -> str:
    """SQL string literals."""
    texts = (value.encode(errors="replace").decode().replace("'", "''") for value in sorted(values))
    return ", ".join(f"'{text}'" for text in texts)


def vector_column(model: str) -> str:
    """The name of a model's column. Each model has its own, so no query can compare vectors of two."""
    return VECTOR_PREFIX + hashlib.blake2b(model.encode(), digest_size=5).hexdigest()


def to_rows(day: date, windows: Sequence[IndexWindow], schema: pa.Schema) -> pa.Table:
    rows = [_row(day, window) for window in windows]
    table = pa.Table.from_pylist(rows, SCHEMA)
    for field in schema:
        if field.name.startswith(VECTOR_PREFIX):
            centres = np.zeros((len(windows), field.type.list_size), np.float16)
            absent = np.array([vector_column(window.model) != field.name for window in windows], bool)
            for at in np.flatnonzero(~absent).tolist():
                centres[at] = windows[at].centre()
            column = pa.FixedSizeListArray.from_arrays(centres.ravel(), type=field.type, mask=pa.array(absent))
            table = table.append_column(field, column)
    return table


def _row(day: date, window: IndexWindow) -> dict[str, Any]:
    found = FoundWindow.of(window)
    times = [to_micros(turn.ts) for turn in window.turns]
    return {
        "id": window.id,
        "day": day.toordinal(),
        "digest": window.digest(),
        "first": min(times),
        "last": max(times),
        "kind": window.kind,
        "place": window.place,
        "marked": any(turn.marked for turn in window.turns),
        "speakers": found.speakers(),
        "model": window.model,
        "terms": found.terms(),
        "title": window.title,
        "summary": window.summary,
        "started_at": to_micros(window.started_at),
        "turns": TURNS.dump_json(window.turns).decode(),
        "pieces": window.pieces,
        "vectors": window.vectors,
    }


def from_rows(table: pa.Table) -> list[FoundWindow]:
    found = []
    for row in table.select(READ).to_pylist():
        episode_id, _, number = row["id"].rpartition("/")
        window = IndexWindow(
            episode_id=episode_id,
            number=int(number),
            kind=row["kind"],
            title=row["title"],
            summary=row["summary"],
            place=row["place"],
            started_at=from_micros(row["started_at"]),
            turns=TURNS.validate_json(row["turns"]),
            model=row["model"],
            pieces=tuple(row["pieces"]),
            vectors=row["vectors"],
        )
        *lines, _, heading = row["terms"].split("\n")
        found.append(FoundWindow(window, lines, heading))
    return found
