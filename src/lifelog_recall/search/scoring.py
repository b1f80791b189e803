"""The second stage: a score for each turn of the candidate windows, from its own text and from the turns around it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from lifelog_core.days import day_of
from lifelog_core.records import Turn
from lifelog_recall.search.candidates import TOLD_LATER, Clues
from lifelog_recall.search.question import Literal
from lifelog_resources.embedder import Vectors, unit
from lifelog_resources.index.rows import Found
from lifelog_resources.index.terms import labels_of, lowered, unmarked, unspaced_runs
from lifelog_resources.index.windows import Window

Scores = NDArray[np.float64]

WEIGHTS = {
    "words": 1.0,
    "meaning": 1.5,
    "speaker": 0.4,
    "date": 0.6,
    "words_before": 0.4,
    "meaning_before": 0.3,
    "words_around": 0.5,
    "literal": 2.0,
    "title": 0.3,
}


@dataclass(frozen=True, slots=True)
class Candidate:
    turn: Turn
    window: Window
    terms: str
    heading: str


class Pool:
    """The candidates' turns, in the order of their episodes."""

    def __init__(self, found: Sequence[Found]) -> None:
        self.found = sorted(found, key=lambda one: (one.window.episode_id, one.window.number))
        self.candidates = [
            Candidate(turn, one.window, f" {line.replace(chr(9), ' ')} ", f" {one.heading.replace(chr(9), ' ')} ")
            for one in self.found
            for turn, line in zip(one.window.turns, one.lines, strict=True)
        ]
        self._episodes = np.unique([one.turn.episode_id for one in self.candidates], return_inverse=True)[1]
        self._numbers = np.array([one.turn.n for one in self.candidates])

    def each(self, value: Callable[[Candidate], float]) -> Scores:
        return np.fromiter(map(value, self.candidates), float, len(self.candidates))

    def beside(self, values: Scores, step: int) -> Scores:
        """For each turn, the values of the one `step` later in its episode, or zero."""
        there = (np.roll(self._episodes, -step) == self._episodes) & (
            np.roll(self._numbers, -step) == self._numbers + step
        )
        shifted: Scores = (np.roll(values, -step, axis=0).T * there).T
        return shifted

    def best_in_episode(self, values: Scores) -> Scores:
        best = np.zeros((self._episodes.max() + 1, *values.shape[1:]))
        np.maximum.at(best, self._episodes, values)
        spread: Scores = best[self._episodes]
        return spread

    def cosines(self, model: str, vector: Vectors) -> Scores:
        """A long turn is as close as its closest piece."""
        parts = []
        for window in (one.window for one in self.found):
            if window.model == model:
                starts = np.cumsum((0, *window.pieces[:-1]))
                parts.append(np.maximum.reduceat(unit(window.matrix()) @ vector, starts))
            else:
                parts.append(np.zeros(len(window.turns)))
        return np.concatenate(parts).astype(float)


def signals_of(pool: Pool, clues: Clues, meaning: tuple[str, Vectors] | None, zone: ZoneInfo) -> dict[str, Scores]:
    """Each is about 0 to 1 for every turn."""
    question = clues.question
    terms = {f" {term} ": weight for term, weight in clues.weights.items() if weight} or {"\0": 1.0}
    weights = np.array(list(terms.values())) / sum(terms.values())
    counts = np.array([[one.terms.count(term) for term in terms] for one in pool.candidates], float)
    length = pool.each(lambda one: one.terms.count(" "))
    matched = counts * 1.9 / (counts + 0.9 * (0.6 + 0.4 * length / length.mean())[:, None])  # BM25
    words = matched @ weights
    near = np.maximum.reduce([matched, pool.beside(matched, -1), pool.beside(matched, 1)])
    wide = np.maximum.reduce([near, *(pool.beside(matched, step) for step in (-3, -2, 2, 3))])
    cosine = pool.cosines(*meaning) if meaning else np.zeros(len(length))
    close = np.maximum(cosine, 0)
    asks = pool.each(lambda one: "?" in one.turn.text[-120:])
    named = {
        key: not clues.speakers.isdisjoint(labels_of(key)) for key in {one.turn.speaker for one in pool.candidates}
    }
    titled = {text: weights @ [term in text for term in terms] for text in {one.heading for one in pool.candidates}}
    pairs = [f" {pair} " for pair in question.pairs]
    signals = {
        "words": words,
        "meaning": close,
        "words_around": near @ weights,
        "words_further": wide @ weights,
        "words_in_episode": pool.best_in_episode(matched) @ weights,
        "meaning_in_episode": pool.best_in_episode(close),
        "pairs": pool.each(lambda one: sum(pair in one.terms for pair in pairs) / max(len(pairs), 1)),
        "words_asked": pool.beside(words * asks, -1),
        "meaning_asked": pool.beside(close * asks, -1),
        "asks": asks,
        "length": np.minimum(np.log(length) / 4, 1),
        "speaker": pool.each(lambda one: named[one.turn.speaker]),
        "date": _dated(pool, question.dates.spans, zone),
        "title": pool.each(lambda one: titled[one.heading]),
        "marked": pool.each(lambda one: one.turn.marked),
        "literal": np.zeros(len(length)),
        "quoted": np.zeros(len(length)),
    }
    for name, step in (("before", -1), ("after", 1), ("two_before", -2), ("two_after", 2)):
        signals |= {f"words_{name}": pool.beside(words, step), f"meaning_{name}": pool.beside(close, step)}
    for literal in question.literals:
        signals["quoted" if literal.quoted else "literal"] += pool.each(_exactness(literal))
    return signals


def score(signals: dict[str, Scores]) -> Scores:
    total: Scores = np.sum([weight * signals[name] for name, weight in WEIGHTS.items()], axis=0)
    return total


def _dated(pool: Pool, spans: Sequence[tuple[date, date]], zone: ZoneInfo) -> Scores:
    def fit(day: date) -> float:
        late = [(day - last) / TOLD_LATER for first, last in spans if first <= day <= last + TOLD_LATER]
        return max((1.0 if share <= 0 else 0.8 - 0.4 * share for share in late), default=0.0)

    if not spans:
        return np.zeros(len(pool.candidates))
    days = [day_of(one.turn.ts, zone) for one in pool.candidates]
    fits = {day: fit(day) for day in set(days)}
    return np.array([fits[day] for day in days])


def _exactness(literal: Literal) -> Callable[[Candidate], float]:
    """1 for the text as typed, less if only its letter case differs, its marks too, or its endings and punctuation."""
    run = f" {' '.join(literal.terms)} "
    edge = ("", "") if unspaced_runs(literal.text) else (r"(?<!\w)(?<!\d[.,])", r"(?!\w|[.,]\d)")
    spellings = ((str, 1.0), (lowered, 0.9), (unmarked, 0.9 if literal.text.isascii() else 0.6))
    # Lower case is how people type anything, so it says nothing of the case they mean.
    tried = spellings[1:] if literal.text.islower() else spellings
    patterns = [(spell, re.compile(re.escape(spell(literal.text)).join(edge)), worth) for spell, worth in tried]

    def exactness(one: Candidate) -> float:
        if run not in one.terms:
            return 0.0
        text = " ".join(one.turn.text.split())
        return next((worth for spell, pattern, worth in patterns if pattern.search(spell(text))), 0.4)

    return exactness
