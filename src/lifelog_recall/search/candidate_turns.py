"""The turns of the candidate windows, laid out so that a value is worked out for all of them at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifelog_core.records import Turn
from lifelog_resources.index.rows import FoundWindow
from lifelog_resources.index.terms import labels_of
from lifelog_resources.index.windows import IndexWindow
from lifelog_resources.models.embedder import Vectors, unit

Scores = NDArray[np.floating]


@dataclass(frozen=True, slots=True)
class Candidate:
    turn: Turn
    window: IndexWindow
    terms: str
    heading: str


class CandidateTurns:
    """The candidates' turns, in the order of their episodes."""

    def __init__(self, found: Sequence[FoundWindow]) -> None:
        self.found = sorted(
            found, key=lambda found_window: (found_window.window.episode_id, found_window.window.number)
        )
        self.candidates = [
            Candidate(
                turn,
                found_window.window,
                f" {line.replace(chr(9), ' ')} ",
                f" {found_window.heading.replace(chr(9), ' ')} ",
            )
            for found_window in self.found
            for turn, line in zip(found_window.window.turns, found_window.lines, strict=True)
        ]
        self._episodes = np.unique([candidate.turn.episode_id for candidate in self.candidates], return_inverse=True)[1]
        self._numbers = np.array([candidate.turn.n for candidate in self.candidates])
        speakers, self._speaker_numbers = np.unique(
            [candidate.turn.speaker for candidate in self.candidates], return_inverse=True
        )
        self._speakers: list[str] = speakers.tolist()
        changes_speaker = self.beside(self._speaker_numbers + 1.0, -1) != self._speaker_numbers + 1
        self._bursts = np.cumsum(changes_speaker) - 1

    def each(self, value: Callable[[Candidate], float]) -> Scores:
        return np.fromiter(map(value, self.candidates), float, len(self.candidates))

    def beside(self, values: Scores, step: int) -> Scores:
        """For each turn, the values of the one `step` later in its episode, or zero."""
        there = (np.roll(self._episodes, -step) == self._episodes) & (
            np.roll(self._numbers, -step) == self._numbers + step
        )
        shifted: Scores = (np.roll(values, -step, axis=0).T * there).T
        return shifted

    def best_within(self, values: Scores, steps: int) -> Scores:
        """For each turn, the best values of itself and the turns up to `steps` before and after it."""
        best: Scores = np.maximum.reduce([self.beside(values, step) for step in range(-steps, steps + 1)])
        return best

    def best_in_episode(self, values: Scores) -> Scores:
        return _best_in_group(values, self._episodes)

    def _best_in_burst(self, values: Scores) -> Scores:
        """A burst is the turns in a row of one speaker, which in a chat often make one statement."""
        return _best_in_group(values, self._bursts)

    def best_in_burst_before(self, values: Scores) -> Scores:
        """For each turn, the best value among the turns that its burst replies to."""
        is_first = np.diff(self._bursts, prepend=-1)
        return self._best_in_burst(self.beside(self._best_in_burst(values), -1) * is_first)

    def spoken_by(self, labels: frozenset[str]) -> Scores:
        is_meant = np.array([not labels.isdisjoint(labels_of(speaker)) for speaker in self._speakers], float)
        return is_meant[self._speaker_numbers]

    def vectors(self, model: str, width: int) -> tuple[Vectors, NDArray[np.intp]]:
        """The vector of each piece of each turn, and at which of them each turn begins. Zeros where there is none."""
        rows, counts = [], [0]
        for window in (found_window.window for found_window in self.found):
            is_embedded = window.model == model
            rows.append(window.matrix() if is_embedded else np.zeros((len(window.turns), width), np.int8))
            counts += window.pieces if is_embedded else [1] * len(window.turns)
        return unit(np.concatenate(rows)), np.cumsum(counts[:-1])


def _best_in_group(values: Scores, groups: NDArray[np.intp]) -> Scores:
    """For each turn, the best values of its group. The turns of a group stand together."""
    is_first = np.diff(groups, prepend=-1) != 0
    spread: Scores = np.maximum.reduceat(values, np.flatnonzero(is_first))[np.cumsum(is_first) - 1]
    return spread
