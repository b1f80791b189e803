import json

import pytest
from indexed import index, talk

from lifelog_core.errors import LifelogError
from lifelog_recall.evaluation import read_cases

CASE = {"question": "Họp ở đâu?", "evidence": ["Đà Nẵng"]}


def test_eval_scores_uids_episode_ids_and_quotes(home, lifelog, tmp_path):
    episode, turns = talk(home, "2025-01-01T10:00", "Lan: The key is under the pot", "Bo: Lunch is at noon")
    index(home, (episode, turns))
    cases = [
        {"question": "where is the key", "evidence": [turns[0].uid, episode.id], "category": "keys"},
        {"question": "lunch", "evidence": ["at NOON", "never said"], "category": 2},
    ]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, cases)))
    (score,) = lifelog.json("eval", tmp_path / "q.jsonl", "--turns", 1)["scores"]
    assert (score["recall"], score["by_category"]) == (0.75, {"2": 0.5, "keys": 1.0})
    assert score["missed"] == [{"question": "lunch", "evidence": ["never said"]}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"\r\n{json.dumps(CASE)}\r\n\r\n",
        json.dumps([CASE], indent=2),
        '{"Question": "Họp ở đâu?", "Evidence": "Đà Nẵng"}',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "q").write_bytes(text.encode(encoding))
    assert [(case.question, case.evidence) for case in read_cases(tmp_path / "q")] == [tuple(CASE.values())]


@pytest.mark.parametrize(
    ("text", "cause"), [("", "no questions"), ('\n{"question": "a"}', "line 2: evidence"), ("a,b", "not JSON")]
)
def test_a_bad_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "q").write_text(text)
    with pytest.raises(LifelogError, match=cause):
        read_cases(tmp_path / "q")
