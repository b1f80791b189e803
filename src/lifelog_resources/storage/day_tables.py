"""Each asset's rows, as one Parquet file for each partition."""

import contextlib
import functools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Generic

import pyarrow as pa
import pyarrow.parquet as pq

from lifelog_core.errors import LifelogError
from lifelog_core.journal import Journal, Outline
from lifelog_core.records import Chunk, Episode, Event, Turn
from lifelog_core.time_use.records import Block
from lifelog_resources.storage.arrow_rows import Row, from_arrow, to_arrow
from lifelog_resources.storage.atomic_files import replacing


@dataclass(frozen=True)
class Table(Generic[Row]):
    """An asset's name, and the dataclass of its rows."""

    name: str
    row_type: type[Row]


@dataclass(frozen=True)
class RewrittenJournal:
    """A journal whose Markdown was written again because a name in it changed."""

    first: date
    period: str = "day"


RAW_CHUNKS = Table("raw_chunks", Chunk)
RAW_EVENTS = Table("raw_events", Event)
ACTIVITY = Table("activity", Block)
EPISODES = Table("episodes", Episode)
TRANSCRIPTS = Table("transcripts", Turn)
SUMMARIES = Table("summaries", Outline)
DAY_JOURNAL = Table("day_journal", Journal)
WEEK_JOURNAL = Table("week_journal", Journal)
MONTH_JOURNAL = Table("month_journal", Journal)
JOURNALS = {"day": DAY_JOURNAL, "week": WEEK_JOURNAL, "month": MONTH_JOURNAL}
MARKDOWN_NAMES = Table("markdown_names", RewrittenJournal)


class DamagedTableError(LifelogError):
    def __init__(self, asset: str, partition: date | str) -> None:
        super().__init__(f"The {asset} table of {partition} is damaged: `lifelog reprocess` remakes it")
        self.asset, self.partition = asset, str(partition)


@functools.cache
def _size_without_rows(table: Table[Any]) -> int:
    return len(DayTables.encode(table, []))


class DayTables:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, asset: str, partition: date | str) -> Path:
        return self.folder / asset / f"{partition}.parquet"

    def partitions(self, asset: str) -> set[str]:
        try:
            names = os.listdir(self.folder / asset)  # noqa: PTH208 (a Path for each of 3,650 names is 10 times slower)
        except FileNotFoundError:
            return set()
        return {name.removesuffix(".parquet") for name in names if name.endswith(".parquet")}

    def days(self, table: Table[Any], first: date | None = None, last: date | None = None) -> list[date]:
        """The days that have this table, oldest first."""
        stored = sorted(map(date.fromisoformat, self.partitions(table.name)))
        return [day for day in stored if (first or date.min) <= day <= (last or date.max)]

    def read(self, table: Table[Row], partition: date | str) -> list[Row]:
        """No file means no rows."""
        if not self.path(table.name, partition).exists():
            return []
        return from_arrow(table.row_type, self.arrow(table, partition))

    def has_rows(self, table: Table[Any], partition: date | str) -> bool:
        """Told by its file's size, which is far quicker than reading it."""
        try:
            return self.path(table.name, partition).stat().st_size > _size_without_rows(table)
        except FileNotFoundError:
            return False

    def arrow(self, table: Table[Any], partition: date | str, columns: list[str] | None = None) -> pa.Table:
        try:
            data = self.path(table.name, partition).read_bytes()
        except FileNotFoundError:
            empty = to_arrow(table.row_type, [])
            return empty.select(columns) if columns else empty
        try:
            file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
            return file.read(columns, use_threads=False)
        except (pa.ArrowException, OSError):
            raise DamagedTableError(table.name, partition) from None

    @contextlib.contextmanager
    def connected(self, table: Table[Any], days: Sequence[date]) -> Iterator[Any]:
        """An in-memory DuckDB in which these days are the view `rows`. Times are plain timestamps in UTC."""
        import duckdb

        files = [str(path) for day in days if (path := self.path(table.name, day)).exists()]
        offline = dict.fromkeys(["autoinstall_known_extensions", "autoload_known_extensions"], False)
        with duckdb.connect(config={**offline, "temp_directory": ""}) as db:
            try:
                db.register("no_rows", to_arrow(table.row_type, []))
                stored = db.table("no_rows")
                if files:  # An older release's files lack the newer columns, which are then null.
                    db.read_parquet(files, union_by_name=True).create_view("files")
                    stored = db.sql("FROM no_rows UNION ALL BY NAME FROM files")
                times = [name for name, kind in zip(stored.columns, stored.types, strict=True) if "ZONE" in str(kind)]
                plain = ", ".join(f'make_timestamp(epoch_us("{name}")) AS "{name}"' for name in times)
                stored.project(f"* REPLACE ({plain})" if times else "*").create_view("rows")
                yield db
            except duckdb.Error:
                for day in days:  # This names the day that is damaged, if that is the cause.
                    self.read(table, day)
                raise

    def query(self, table: Table[Any], days: Sequence[date], sql: str, *values: object) -> list[tuple[Any, ...]]:
        """Run SQL over the view `rows`. No stored day gives no rows."""
        if not any(self.path(table.name, day).exists() for day in days):
            return []
        with self.connected(table, days) as db:
            return list(db.execute(sql, values).fetchall())

    @staticmethod
    def encode(table: Table[Row], rows: Sequence[Row]) -> bytes:
        sink = pa.BufferOutputStream()
        pq.write_table(to_arrow(table.row_type, rows), sink, compression="zstd", write_page_checksum=True)
        return bytes(sink.getvalue())

    def write(self, asset: str, partition: date | str, data: bytes) -> None:
        with replacing(self.path(asset, partition)) as draft:
            draft.write_bytes(data)
