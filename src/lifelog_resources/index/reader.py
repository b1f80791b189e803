"""Reading the index. A reader takes no lock."""

import random
import threading
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

import pyarrow.compute as pc

from lifelog_core.days import DAY, now
from lifelog_core.errors import LifelogError
from lifelog_resources.home import Home
from lifelog_resources.index.connection import STORE_ERRORS, connect, is_sound, queries
from lifelog_resources.index.folder import TABLE, IndexFolder
from lifelog_resources.index.rows import READ, FoundWindow, WindowFilter, from_rows, listed, vector_column
from lifelog_resources.index.window_store import WindowStore
from lifelog_resources.models.embedder import Vectors

T = TypeVar("T")
PROBES = 32
_MODEL = "model "  # No term holds a space.
_LARGE = 20_000
_SAMPLED, _ENOUGH = 2000, 10
_COUNTS_KEPT = 20_000


class IndexLostError(LifelogError):
    """The index is missing or damaged, and its days are pending."""


class Snapshot(WindowStore):
    """One version of the table, so that the steps of a search agree while a writer goes on."""

    def __init__(self, table: Any, earlier: "Snapshot | None" = None) -> None:
        self._table = table
        self.version: int = table.version
        self.size: int = table.count_rows()
        self._counts: dict[str, int] = {}
        self._sample: Counter[str] = Counter()
        self._sampled_at: int = self.size
        self._speakers: dict[str, int]
        self._kinds: set[str]
        is_like_earlier = earlier and self.size > _LARGE and 0 <= self.size - earlier._sampled_at < self.size / 50
        if earlier and is_like_earlier:
            self._sample, self._sampled_at = earlier._sample, earlier._sampled_at
            newest = list(range(max(min(earlier.size, self.size) - _SAMPLED, 0), self.size))  # New rows stand last.
            speakers, kinds = _tally(table.take_offsets(newest))
            self._speakers, self._kinds = speakers | earlier._speakers, kinds | earlier._kinds
            return
        self._speakers, self._kinds = _tally(table.search().limit(None))
        if self.size > _LARGE:
            offsets = random.Random(0).sample(range(self.size), min(_SAMPLED, self.size))
            for terms in table.take_offsets(sorted(offsets)).select(["terms"]).to_arrow()["terms"].to_pylist():
                self._sample.update(set(terms.split()))

    def _counted(self, key: str, count: Callable[[], int]) -> int:
        if len(self._counts) > _COUNTS_KEPT:
            self._counts = {}
        found = self._counts.get(key)
        if found is None:
            found = self._counts[key] = count()
        return found

    def frequency(self, term: str) -> int:
        # Counting takes 0.3 ms for each thousand rows that hold a term, so a common one is estimated.
        if self._sample[term] >= _ENOUGH:
            return self._sample[term] * self.size // min(_SAMPLED, self._sampled_at)

        def count() -> int:
            match = queries().MatchQuery(term, "terms")
            # Rows written since the last refresh are slow to count, and in a large table matter only for a new word.
            settled = self._table.search(match).fast_search().count_rows() if self.size > _LARGE else 0
            return int(settled or self._table.search(match).count_rows())

        return self._counted(term, count)

    def speakers(self) -> Mapping[str, int]:
        return self._speakers

    def kinds(self) -> Collection[str]:
        return self._kinds

    def made_by(self, model: str) -> int:
        if model and vector_column(model) not in self._table.schema.names:
            return 0
        return self._counted(_MODEL + model, lambda: self._table.count_rows(f"model = {listed([model])}"))

    def by_terms(self, weights: Mapping[str, float], where: WindowFilter, limit: int) -> list[int]:
        groups: dict[float, list[str]] = {}
        for term, weight in weights.items():
            groups.setdefault(weight, []).append(term)
        parts: list[Any] = [
            queries().MatchQuery(" ".join(terms), "terms", boost=weight) for weight, terms in groups.items()
        ]
        query = (
            parts[0] if len(parts) == 1 else queries().BooleanQuery([(queries().Occur.SHOULD, part) for part in parts])
        )
        return _row_ids(self._table.search(query).select(["_score"]), where, limit)

    def by_phrase(self, terms: Sequence[str], where: WindowFilter, limit: int) -> list[int]:
        if len(terms) == 1:
            return self.by_terms({terms[0]: 1}, where, limit)
        return _row_ids(
            self._table.search(queries().PhraseQuery(" ".join(terms), "terms")).select(["_score"]), where, limit
        )

    def by_meaning(
        self, model: str, vector: Vectors, where: WindowFilter, limit: int, *, exact: bool = False
    ) -> list[int]:
        query = self._table.search(vector, vector_column_name=vector_column(model)).distance_type("cosine")
        # With no most probes, a narrow filter goes on through the partitions until it has its rows.
        query = query.bypass_vector_index() if exact else query.minimum_nprobes(PROBES).maximum_nprobes(0)
        return _row_ids(query.select(["_distance"]), where, limit)

    def newest(self, where: WindowFilter, limit: int) -> list[int]:
        order = [queries().ColumnOrdering(column_name="last", ascending=False)]
        return _row_ids(self._table.search().select(["last"]).order_by(order), where, limit)

    def take(self, rows: Collection[int]) -> list[FoundWindow]:
        return from_rows(self._table.take_row_ids(sorted(rows)).select(READ).to_arrow()) if rows else []

    def named(self, ids: Collection[str]) -> list[FoundWindow]:
        if not ids:
            return []
        return from_rows(self._table.search().where(f"id IN ({listed(ids)})").select(READ).limit(None).to_arrow())


def _tally(query: Any) -> tuple[dict[str, int], set[str]]:
    """Of the rows that a query gives: how many have each speaker label, and their kinds."""
    rows = query.select(["speakers", "kind"]).to_arrow()
    counts = pc.value_counts(pc.list_flatten(rows["speakers"])).to_pylist()
    return {row["values"]: row["counts"] for row in counts}, set(pc.unique(rows["kind"]).to_pylist())


def _row_ids(query: Any, where: WindowFilter, limit: int) -> list[int]:
    if where.start and where.start > now() + DAY:  # No day is indexed before it has come.
        return []
    if condition := where.sql():
        query = query.where(condition, prefilter=True)
    ids: list[int] = query.with_row_id(True).limit(limit).to_arrow()["_rowid"].to_pylist()
    return ids


class IndexReader:
    def __init__(self, home: Home) -> None:
        self._folder = IndexFolder(home)
        self._lock = threading.Lock()
        self._generation = ""
        self._database: Any = None
        self._latest: Any = None
        self._snapshot: Snapshot | None = None

    def read(self, work: Callable[[Snapshot], T]) -> T:
        """What `work` makes of the newest version. If that is removed under it, it runs once more."""
        try:
            return work(self._newest())
        except STORE_ERRORS:
            self._generation = ""
        try:
            return work(self._newest())
        except STORE_ERRORS:
            if is_sound(self._folder):
                raise
            self._folder.condemn()
            raise IndexLostError("The search index is damaged") from None

    def _newest(self) -> Snapshot:
        if not self._folder.is_made():
            raise IndexLostError("The search index is missing")
        with self._lock:
            if (generation := self._folder.generation()) != self._generation:
                self._database, self._snapshot = connect(self._folder), None
                self._latest, self._generation = self._database.open_table(TABLE), generation
            version = self._latest.version
            if not self._snapshot or self._snapshot.version != version:
                pinned = self._database.open_table(TABLE)
                pinned.checkout(version)
                self._snapshot = Snapshot(pinned, self._snapshot)
            return self._snapshot
