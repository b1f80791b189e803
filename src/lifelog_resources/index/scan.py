"""Windows searched row by row: what the index does not hold yet, or the newest day tables while the index is lost."""

import contextlib
import heapq
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date

import numpy as np

from lifelog_core.days import DAY, day_of
from lifelog_resources.home import Home
from lifelog_resources.index.rows import FoundWindow, WindowFilter
from lifelog_resources.index.window_store import WindowStore
from lifelog_resources.index.windows import WINDOWS, IndexWindow
from lifelog_resources.models.embedder import Vectors
from lifelog_resources.storage.day_tables import DamagedTableError

_MOST_WINDOWS = 4000  # About a second of reading.


class WindowScan(WindowStore):
    def __init__(self, windows: Sequence[IndexWindow], stopped_at: date | None = None) -> None:
        self._found, self.stopped_at = list(map(FoundWindow.of, windows)), stopped_at
        self._terms = [f" {' '.join(found.terms().split())} " for found in self._found]
        self._speakers = Counter(label for found in self._found for label in found.speakers())
        self._centres: dict[str, Vectors] = {}
        self.size = len(self._found)

    @classmethod
    def of_day_tables(cls, home: Home, where: WindowFilter) -> "WindowScan":
        first = day_of(where.start, home.zone) - DAY if where.start else None
        days = home.days.days(WINDOWS, first, day_of(where.end, home.zone) if where.end else None)
        windows: list[IndexWindow] = []
        while days and len(windows) < _MOST_WINDOWS:
            with contextlib.suppress(DamagedTableError):
                windows += home.days.read(WINDOWS, days.pop())
        return cls(windows, days[-1] + DAY if days else None)

    def _best(self, worth: Callable[[int], float], where: WindowFilter, limit: int) -> list[int]:
        windows = enumerate(found.window for found in self._found)
        rows = (row for row, window in windows if any(where.passes(window, turn) for turn in window.turns))
        return [row for value, row in heapq.nlargest(limit, ((worth(row), row) for row in rows)) if value]

    def frequency(self, term: str) -> int:
        return sum(f" {term} " in terms for terms in self._terms)

    def speakers(self) -> Mapping[str, int]:
        return self._speakers

    def kinds(self) -> Collection[str]:
        return {found.window.kind for found in self._found}

    def made_by(self, model: str) -> int:
        return sum(found.window.model == model for found in self._found)

    def by_terms(self, weights: Mapping[str, float], where: WindowFilter, limit: int) -> list[int]:
        worth = {f" {term} ": weight / (1 + self.frequency(term)) ** 0.5 for term, weight in weights.items()}
        return self._best(lambda row: sum(worth[term] for term in worth if term in self._terms[row]), where, limit)

    def by_phrase(self, terms: Sequence[str], where: WindowFilter, limit: int) -> list[int]:
        return self.by_terms({" ".join(terms): 1}, where, limit)

    def by_meaning(self, model: str, vector: Vectors, where: WindowFilter, limit: int) -> list[int]:
        if model not in self._centres:
            windows = [found.window for found in self._found]
            centres = [window.centre() if window.model == model else np.zeros_like(vector) for window in windows]
            self._centres[model] = np.array(centres).reshape(len(windows), len(vector))
        return self._best((self._centres[model] @ vector).tolist().__getitem__, where, limit)

    def newest(self, where: WindowFilter, limit: int) -> list[int]:
        return self._best(lambda row: self._found[row].window.turns[-1].ts.timestamp(), where, limit)

    def take(self, rows: Collection[int]) -> list[FoundWindow]:
        return [self._found[row] for row in rows]

    def named(self, ids: Collection[str]) -> list[FoundWindow]:
        return [found for found in self._found if found.window.id in ids]
