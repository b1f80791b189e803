"""The index, with some episodes replaced by newer windows that it does not hold yet."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, zip_longest

from lifelog_resources.index.rows import FoundWindow, WindowFilter
from lifelog_resources.index.window_store import WindowStore
from lifelog_resources.models.embedder import Vectors


class Overlay(WindowStore):
    """Rows of `newer` are numbered from -1 down, so that `take` can tell them from those of the index."""

    def __init__(self, older: WindowStore, newer: WindowStore, replaced: Collection[str]) -> None:
        self._older, self._newer, self._replaced = older, newer, replaced
        self.size = older.size + newer.size
        self._speakers = {**newer.speakers(), **older.speakers()}

    def _both(self, rows: Callable[[WindowStore], list[int]]) -> list[int]:
        """The rows of both stores, alternating, since their scores do not compare. Ranking orders them later."""
        pairs = zip_longest([~row for row in rows(self._newer)], rows(self._older))
        return [row for row in chain.from_iterable(pairs) if row is not None]

    def _current(self, found: list[FoundWindow]) -> list[FoundWindow]:
        return [hit for hit in found if hit.window.episode_id not in self._replaced]

    def frequency(self, term: str) -> int:
        return self._older.frequency(term) + self._newer.frequency(term)

    def speakers(self) -> Mapping[str, int]:
        return self._speakers

    def kinds(self) -> Collection[str]:
        return {*self._older.kinds(), *self._newer.kinds()}

    def made_by(self, model: str) -> int:
        return self._older.made_by(model) + self._newer.made_by(model)

    def by_terms(self, weights: Mapping[str, float], where: WindowFilter, limit: int) -> list[int]:
        return self._both(lambda source: source.by_terms(weights, where, limit))

    def by_phrase(self, terms: Sequence[str], where: WindowFilter, limit: int) -> list[int]:
        return self._both(lambda source: source.by_phrase(terms, where, limit))

    def by_meaning(self, model: str, vector: Vectors, where: WindowFilter, limit: int) -> list[int]:
        return self._both(
            lambda source: source.by_meaning(model, vector, where, limit) if source.made_by(model) else []
        )

    def newest(self, where: WindowFilter, limit: int) -> list[int]:
        return self._both(lambda source: source.newest(where, limit))

    def take(self, rows: Collection[int]) -> list[FoundWindow]:
        older = self._older.take([row for row in rows if row >= 0])
        return self._newer.take([~row for row in rows if row < 0]) + self._current(older)

    def named(self, ids: Collection[str]) -> list[FoundWindow]:
        return self._newer.named(ids) + self._current(self._older.named(ids))
