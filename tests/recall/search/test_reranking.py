import numpy as np
import pytest
from indexed import talk

from lifelog_recall.search.candidate_turns import Candidate
from lifelog_recall.search.candidates import WeightedQuestion
from lifelog_recall.search.question import read_question
from lifelog_recall.search.reranking import reranked
from lifelog_resources.home import Home
from lifelog_resources.index.windowing import windows_of
from lifelog_resources.models.reranker import Reranker

TEXTS = ["I have a parcel for you", "Chìa khoá ở dưới chậu cây", "The spare key is under the flower pot"]


@pytest.fixture
def reranking(home, monkeypatch):
    monkeypatch.setenv("LIFELOG_RERANKER_MODEL", "cross-encoder/ms-marco-MiniLM-L6-v2")
    (opened := Home()).shared(Reranker)
    return opened


def order(home, query, texts=TEXTS):
    episode, turns = talk(home, "2025-01-01T10:00", *(f"Lan: {text}" for text in texts))
    candidates = [Candidate(turn, window, "", "") for window in windows_of([episode], turns) for turn in window.turns]
    clues = WeightedQuestion(read_question(query, home.today()), {}, 1, 1, (), frozenset())
    found, _ = reranked(home, clues, candidates, np.zeros(len(texts)))
    return [candidate.turn.text for candidate in found]


def test_nothing_is_reranked_unless_a_model_is_named(home):
    assert order(home, "Where is the spare key?") == TEXTS


def test_only_english_turns_move_and_only_for_an_english_question(reranking):
    assert order(reranking, "Where is the spare key?") == TEXTS[::-1]
    assert order(reranking, "spare key ở đâu vậy") == TEXTS


def test_fewer_turns_are_reranked_when_they_are_long(reranking):
    question, answer, other = "Where is the spare key?", TEXTS[2], "I have a parcel for you. "
    assert order(reranking, question, [other] * 15 + [answer]).index(answer) == 0
    assert order(reranking, question, [other * 20] * 15 + [answer]).index(answer) == 15
