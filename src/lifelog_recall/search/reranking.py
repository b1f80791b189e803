"""An optional third stage, for English only: a cross-encoder reorders the best few turns."""

from collections.abc import Sequence

import numpy as np

from lifelog_core.errors import LifelogError
from lifelog_recall.search.candidate_turns import Candidate, Scores
from lifelog_recall.search.candidates import WeightedQuestion
from lifelog_recall.search.question import is_english
from lifelog_recall.search.rewording import wordings
from lifelog_resources.home import Home
from lifelog_resources.index.terms import words
from lifelog_resources.models import is_cached
from lifelog_resources.models.reranker import Reranker, reranker_name

RERANKED = 20
_WEIGHT = 0.2


def reranked(
    home: Home, clues: WeightedQuestion, turns: Sequence[Candidate], scores: Scores
) -> tuple[list[Candidate], list[str]]:
    """The turns in their new order, and notes. A turn in another language keeps its place, so it takes no harm."""
    order, name = list(turns), reranker_name(home)
    if not name or not clues.question.english:
        return order, []
    places = [at for at, candidate in enumerate(turns[:RERANKED]) if is_english(words(candidate.turn.text[:400]))]
    if len(places) < 2:
        return order, []
    if not is_cached(name):
        return order, ["Not reranked: that model is not on this machine, and `lifelog models pull` fetches it."]
    texts = [turns[at].turn.text[:800] for at in places]
    try:
        logits = home.shared(Reranker).score(wordings(clues.question, clues.people)[0], texts)
    except LifelogError as error:
        return order, [f"Not reranked: {error}."]
    places = places[: len(logits)]
    for place, at in zip(places, np.argsort(-(scores[places] + _WEIGHT * logits), kind="stable"), strict=True):
        order[place] = turns[places[at]]
    return order, []
