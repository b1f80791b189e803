import numpy as np
from indexed import talk

from lifelog_recall.search.question import read_question
from lifelog_recall.search.reranking import reranked
from lifelog_recall.search.scoring import Candidate
from lifelog_resources.index.windowing import windows_of
from lifelog_resources.names import Names
from lifelog_resources.reranker import Reranker

TEXTS = ["I have a parcel for you", "Chìa khoá ở dưới chậu cây", "The spare key is under the flower pot"]


def order(home, query):
    episode, turns = talk(home, "2025-01-01T10:00", *(f"Lan: {text}" for text in TEXTS))
    (window,) = windows_of([episode], turns)
    candidates = [Candidate(turn, window, "", "") for turn in turns]
    found, _ = reranked(home, read_question(query, home.today()), candidates, np.zeros(3), Names(home))
    return [one.turn.text for one in found]


def test_only_english_turns_move_and_only_for_an_english_question(home):
    home.shared(Reranker)
    assert order(home, "Where is the spare key?") == TEXTS[::-1]
    assert order(home, "spare key ở đâu vậy") == TEXTS
