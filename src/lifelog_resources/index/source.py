"""What a search asks of a store of windows. A row is a number that only `take` understands."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from lifelog_resources.embedder import Vectors
from lifelog_resources.index.rows import Found, Where


class Source(Protocol):
    size: int

    def frequency(self, term: str) -> int:
        """How many windows hold the term."""

    def made_by(self, model: str) -> int:
        """How many windows have this model's vectors; with an empty name, how many have none."""

    def by_terms(self, weights: Mapping[str, float], where: Where, limit: int) -> list[int]:
        """The rows that hold any of the terms, best first."""

    def by_phrase(self, terms: Sequence[str], where: Where, limit: int) -> list[int]:
        """The rows that hold the terms side by side."""

    def by_meaning(self, model: str, vector: Vectors, where: Where, limit: int) -> list[int]:
        """The rows nearest to the vector, among those that this model embedded."""

    def newest(self, where: Where, limit: int) -> list[int]:
        """The rows whose last turn is latest."""

    def take(self, rows: Collection[int]) -> list[Found]:
        """In any order."""

    def named(self, ids: Collection[str]) -> list[Found]:
        """The windows of these ids that exist."""
