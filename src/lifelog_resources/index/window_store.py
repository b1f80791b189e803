"""What a search asks of a store of windows. A row is a number that only `take` understands."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from lifelog_resources.index.rows import FoundWindow, WindowFilter
from lifelog_resources.models.embedder import Vectors


class WindowStore(Protocol):
    size: int

    def frequency(self, term: str) -> int:
        """How many windows hold the term."""

    def speakers(self) -> Mapping[str, int]:
        """Each speaker label, with about how many windows have it."""

    def kinds(self) -> Collection[str]:
        """The kinds of episode that it holds."""

    def made_by(self, model: str) -> int:
        """How many windows have this model's vectors; with an empty name, how many have none."""

    def by_terms(self, weights: Mapping[str, float], where: WindowFilter, limit: int) -> list[int]:
        """The rows that hold any of the terms, best first."""

    def by_phrase(self, terms: Sequence[str], where: WindowFilter, limit: int) -> list[int]:
        """The rows that hold the terms side by side."""

    def by_meaning(self, model: str, vector: Vectors, where: WindowFilter, limit: int) -> list[int]:
        """The rows nearest to the vector, among those that this model embedded."""

    def newest(self, where: WindowFilter, limit: int) -> list[int]:
        """The rows whose last turn is latest."""

    def take(self, rows: Collection[int]) -> list[FoundWindow]:
        """The windows in these rows, in any order."""

    def named(self, ids: Collection[str]) -> list[FoundWindow]:
        """The windows of these ids that exist."""
