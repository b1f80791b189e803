"""How people really write: in bursts, with nicknames and misspelt names, among thousands of lines of another kind."""

import pytest
from indexed import index, talk, texts_of

from lifelog_recall.search import ranked_turns, search
from lifelog_recall.search.question import read_question
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.index.rows import WindowFilter


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("life"))
    chores = ("take the lock before the mother process forks", "medicine cabinet page takes a filter", "take a backup")
    commits = [f"Bảo: Fix {number}: {chores[number % 3]}" for number in range(600)]
    index(
        home,
        *(talk(home, f"2025-02-{day + 1:02}T08:00", *commits[day::20], kind="coding") for day in range(20)),
        talk(home, "2025-03-01T10:00", "Mẹ: Bác sĩ đổi thuốc, giờ mẹ uống amlodipine mỗi sáng", "Bảo: Dạ"),
        talk(
            home,
            "2025-03-02T10:00",
            "Nicolas: Hi Liz! What do you do at weekends?",
            "Elise: oh not much",
            "Elise: I go climbing",
            "Nicolas: I go fishing",
            "Nicolas: Thanks, Liz!",
        ),
    )
    return home


def test_many_commits_do_not_crowd_out_the_chat_that_answers(life):
    assert any("amlodipine" in text for text in texts_of(search(life, "What medicine does my mother take?", turns=5)))


@pytest.mark.parametrize(("name", "speaker"), [("Nic", "Nicolas"), ("Nicholas", "Nicolas"), ("Liz", "Elise")])
def test_a_shortened_or_misspelt_name_or_a_nickname_means_its_speaker(life, name, speaker):
    question = read_question(f"What are {name}'s outdoor hobbies?", life.today())
    best = (hit.turn for hit in ranked_turns(life, question, WindowFilter(), Names(life), 10).turns)
    assert next(turn.speaker for turn in best if turn.text.startswith("I go")) == speaker
