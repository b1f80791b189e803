"""The second stage: a score for each candidate turn. A point is about a factor of e in the odds of being evidence."""

import functools
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lifelog_recall.search.candidate_turns import Scores
from lifelog_recall.search.signals import Signals

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Written by `training/fit_search.py`."""
SET_BY_HAND = {"title": 3.0, "marked": 0.7, "literal": 8.0, "quoted": 14.0}
"""What users expect, and the questions that the rest is fitted to seldom ask for."""
_FREE_OF_A_KIND = 3
_CROWDING = 1.5


@functools.cache
def fitted_weights(model: str) -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text())[model]
    return weights


def score(signals: Signals) -> Scores:
    weights = fitted_weights("ranking") | SET_BY_HAND
    total: Scores = np.sum([weight * signals[name] for name, weight in weights.items()], axis=0)
    return total


def with_room_for_other_kinds(scores: Scores, kinds: Sequence[str]) -> Scores:
    """Past the best few turns of a kind, each further one counts for less. The order within a kind stays as it is.

    Among 2,000 commits many look a little like any question, and they must not crowd out the one chat that answers.
    """
    lowered, kind_of = scores.copy(), np.array(kinds)
    for kind in set(kinds):
        own = np.flatnonzero(kind_of == kind)
        places = np.arange(1, len(own) + 1)
        lowered[own[np.argsort(-scores[own], kind="stable")]] -= _CROWDING * np.log(
            np.maximum(places / _FREE_OF_A_KIND, 1)
        )
    return lowered
