"""From a question to turns, best first."""

from dataclasses import dataclass, field

import numpy as np

from lifelog_core.errors import LifelogError
from lifelog_core.records import Turn
from lifelog_recall.search.candidates import clues_of, gather
from lifelog_recall.search.question import Question
from lifelog_recall.search.scoring import Candidate, Pool, Scores, score, signals_of
from lifelog_resources.embedder import Vectors, embedder, is_at_hand
from lifelog_resources.home import Home
from lifelog_resources.index.reader import Snapshot
from lifelog_resources.index.rows import Where
from lifelog_resources.index.terms import labels_of
from lifelog_resources.models import is_cached
from lifelog_resources.names import Names
from lifelog_resources.reranker import Reranker, reranker_name

RERANKED = 30
RERANKER_WEIGHT = 0.1
_CLOSE_MEANING = 0.45
_CLOSE_WORDS = 0.4


@dataclass
class Ranking:
    turns: list[Candidate] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    close: bool = True


def rank(home: Home, index: Snapshot, question: Question, where: Where, names: Names, wanted: int) -> Ranking:
    if not question.text:
        pool = Pool(index.take(index.newest(where, wanted + 1)))
        turns = [one for one in pool.candidates if _passes(one.turn, where)]
        return Ranking(sorted(turns, key=lambda one: (one.turn.ts, one.turn.n), reverse=True))
    ranking = Ranking()
    clues = clues_of(question, index, names)
    meaning = _meaning(home, index, clues.subject, ranking.notes)
    pool = Pool(gather(index, clues, meaning, where, home.zone, wanted))
    allowed = np.flatnonzero(pool.each(lambda one: _passes(one.turn, where)))
    if not allowed.size:
        return ranking
    signals = signals_of(pool, clues, meaning, home.zone)
    scores = score(signals)
    order = allowed[np.argsort(-scores[allowed], kind="stable")]
    if question.english:
        best = order[:RERANKED]
        scores[best] += _reranked(home, question, pool, best, names, ranking.notes)
        order[:RERANKED] = best[np.argsort(-scores[best], kind="stable")]
    ranking.turns = [pool.candidates[at] for at in order]
    known = sum(share for term, share in question.terms.items() if clues.weights[term] or "~" in term)
    covered = np.maximum(signals["words_around"], signals["title"]) * known / max(sum(question.terms.values()), 1e-9)
    exact = signals["literal"] + signals["quoted"]
    ranking.close = bool(
        ((covered >= _CLOSE_WORDS) | (signals["meaning"] >= _CLOSE_MEANING) | (exact > 0))[allowed].any()
    )
    if any(one.quoted for one in question.literals) and not signals["quoted"][allowed].any():
        ranking.notes.append("No turn holds the quoted words exactly.")
    return ranking


def _passes(turn: Turn, where: Where) -> bool:
    """The index chose windows, of which only some turns may pass."""
    return (
        (where.start is None or turn.ts >= where.start)
        and (where.end is None or turn.ts < where.end)
        and (where.speakers is None or not labels_of(turn.speaker).isdisjoint(where.speakers))
        and (turn.marked or not where.marked)
    )


def _meaning(home: Home, index: Snapshot, text: str, notes: list[str]) -> tuple[str, Vectors] | None:
    model = home.settings.embedding_model
    current, bare = index.made_by(model), index.made_by("")
    if stale := index.size - current - bare:
        cause = f"the embedding model changed, and {stale} of {index.size} windows await re-embedding by `lifelog sync`"
    elif not current:
        cause = "nothing is embedded yet, and `lifelog status` says why" if bare else ""
    elif not is_at_hand(home):
        cause = "the embedding model is not on this machine, and `lifelog models pull` fetches it"
    else:
        try:
            vector = home.shared(embedder).embed([text], query=True)[0]
        except LifelogError as error:
            cause = str(error)
        else:
            notes += [f"{bare} windows have no vectors yet, and are found by full text only."] if bare else []
            return model, vector
    notes += [f"Answered from full text only: {cause}."] if cause else []
    return None


def _reranked(home: Home, question: Question, pool: Pool, best: np.ndarray, names: Names, notes: list[str]) -> Scores:
    name = reranker_name(home)
    if name and not is_cached(name):
        notes.append("Not reranked: that model is not on this machine, and `lifelog models pull` fetches it.")
    elif name:
        turns = [pool.candidates[at].turn for at in best]
        try:
            logits = home.shared(Reranker).score(
                question.text, [f"{names.speaker(t.speaker)}: {t.text}" for t in turns]
            )
        except LifelogError as error:
            notes.append(f"Not reranked: {error}.")
        else:
            return RERANKER_WEIGHT * logits.astype(float)
    return np.zeros(len(best))
