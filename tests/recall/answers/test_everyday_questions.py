"""Sixty everyday questions over the demo, with no language model."""

import tomllib
from pathlib import Path

import pytest

from lifelog_app.demo import fill
from lifelog_app.syncing import sync
from lifelog_core.days import DAY
from lifelog_recall.ask import ask
from lifelog_recall.episodes import episode
from lifelog_resources.home import Home

QUESTIONS = tomllib.loads(Path(__file__).with_name("everyday_questions.toml").read_text(encoding="utf-8"))["questions"]


def fault_in(home, question, source, answer_has, evidence_has):
    today = home.today()
    found = ask(home, question.format(soon=f"{today + DAY:%A}", then=f"{today + 4 * DAY:%A}"))
    for item in found.evidence:
        (turn,) = episode(home, item.episode_id, item.turn, item.turn).turns
        assert item.quote in turn.text
        assert item.uid == turn.uid
    if not source:
        return found.answered and found.answer
    is_cited = not evidence_has or any(evidence_has in item.quote for item in found.evidence)
    is_right = found.answered and found.source == source and answer_has in found.answer and is_cited
    return not is_right and f"{found.source}: {found.text}"


@pytest.mark.slow
def test_each_question_gets_its_answer_and_its_evidence(home: Home):
    fill(home)
    assert sync(home) == []
    assert len(QUESTIONS) == 60
    assert {case[0]: fault for case in QUESTIONS if (fault := fault_in(home, *case))} == {}
