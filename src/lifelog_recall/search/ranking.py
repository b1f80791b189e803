"""From a question to turns, best first."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lifelog_recall.search.candidate_turns import Candidate, CandidateTurns
from lifelog_recall.search.closeness import closeness, is_on_subject
from lifelog_recall.search.first_stage import FirstStage
from lifelog_recall.search.question import ExactText, Question
from lifelog_recall.search.reranking import reranked
from lifelog_recall.search.scoring import score, with_room_for_other_kinds
from lifelog_recall.search.signals import Signals, signals_of
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.index.rows import WindowFilter
from lifelog_resources.index.terms import whole_numbers
from lifelog_resources.index.window_store import WindowStore

DEPTHS = (40, 200, 1000)
"""Each depth settles the order of that many turns, so that a later page never repeats or skips one."""
_RELATED_MEANING = 0.15


@dataclass
class Ranking:
    turns: list[Candidate] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    closeness: float = 0.0
    on_subject: set[tuple[str, int]] = field(default_factory=set)
    """The episode and number of each turn that by itself is about what the question is about."""

    @property
    def close(self) -> bool:
        return self.closeness >= 0


def rank(home: Home, index: WindowStore, question: Question, where: WindowFilter, names: Names, wanted: int) -> Ranking:
    """More than `wanted` turns, if there are more."""
    # An agent that is limited to some kinds must not learn who speaks in the others.
    if where.speakers and where.kinds is None and not any(map(index.frequency, where.speakers)):
        return Ranking(notes=["Nobody speaks under that name: `people` finds how it is written."])
    if not question.text:
        pool = CandidateTurns(index.take(index.newest(where, wanted + 1)))
        turns = [candidate for candidate in pool.candidates if where.passes(candidate.window, candidate.turn)]
        return Ranking(sorted(turns, key=lambda candidate: (candidate.turn.ts, candidate.turn.n), reverse=True))
    ranking, first_stage = Ranking(), FirstStage(home, index, question, where, names)
    for depth in DEPTHS:
        pool = first_stage.candidates(depth)
        allowed = np.flatnonzero(pool.each(lambda candidate: where.passes(candidate.window, candidate.turn)))
        if not allowed.size:
            break
        every_signal = signals_of(pool, first_stage.clues, first_stage.meaning, home.zone)
        signals = {name: values[allowed] for name, values in every_signal.items()}
        scores = with_room_for_other_kinds(score(signals), [pool.candidates[at].window.kind for at in allowed])
        order = np.argsort(-scores, kind="stable")
        if not where.narrows():  # Under a filter, passing it is reason enough.
            order = order[_related(signals)[order]]
        turns = [pool.candidates[at] for at in allowed[order]]
        if depth == DEPTHS[0]:
            turns, notes = reranked(home, first_stage.clues, turns, scores[order])
            ranking.notes += notes + _inexact(question, pool, signals)
            ranking.closeness = closeness(first_stage.clues, signals, scores)
            own = (pool.candidates[at].turn for at in allowed[is_on_subject(first_stage.clues, signals)])
            ranking.on_subject = {(turn.episode_id, turn.n) for turn in own}
        settled = {(candidate.turn.episode_id, candidate.turn.n) for candidate in ranking.turns}
        ranking.turns += [
            candidate for candidate in turns if (candidate.turn.episode_id, candidate.turn.n) not in settled
        ]
        del ranking.turns[depth:]
        if wanted < depth or len(ranking.turns) < depth:
            break
    ranking.notes[:0] = first_stage.notes
    return ranking


def _related(signals: Signals) -> NDArray[np.bool_]:
    """Which turns have any claim to a place in the budget."""
    claims = np.sum([signals[name] for name in ("words_nearby", "title", "speaker", "date")], axis=0)
    related: NDArray[np.bool_] = (claims > 0) | (signals["meaning_with_last"] >= _RELATED_MEANING)
    return related


def _inexact(question: Question, pool: CandidateTurns, signals: Signals) -> list[str]:
    def found(literal: ExactText) -> bool:
        spellings = [f" {spelling} " for spelling in (" ".join(literal.terms), *whole_numbers(literal.text))]
        return any(
            spelling in candidate.terms + candidate.heading for candidate in pool.candidates for spelling in spellings
        )

    codes = [
        literal.text for literal in question.literals if literal.coded and not literal.quoted and not found(literal)
    ]
    missing = any(literal.quoted for literal in question.literals) and signals["quoted"].max() < 0.45
    notes = ["No turn holds the quoted words exactly."] if missing else []
    return notes + [f"No turn holds {code}." for code in codes]
