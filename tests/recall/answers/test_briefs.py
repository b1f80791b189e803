import pytest
from calendars import clock, event, import_calendar
from hypothesis import given
from hypothesis import strategies as st
from lives import chat, fill

from lifelog_core.understanding.requests import asks_something
from lifelog_recall.agenda import agenda
from lifelog_recall.ask import ask
from lifelog_recall.briefs import brief
from lifelog_recall.budget import as_markdown, lines_that_fit, tokens_in


def sections_of(found):
    return {section["name"]: " ".join(item["text"] for item in section["items"]) for section in found["sections"]}


def test_briefs_tell_what_matters_and_cite_each_line(home, lifelog, client, materialize):
    fill(home)
    import_calendar(home, event("Call grandma", clock(home, 0, "23:00"), minutes=30))
    materialize(home)

    morning = sections_of(lifelog.json("brief"))
    assert list(morning) == ["agenda", "due", "waiting", "occasions"]
    expected = ["Call grandma", "budget", "có về không", "Lan"]
    assert [words for words, text in zip(expected, morning.values(), strict=True) if words in text] == expected

    meeting = lifelog.json("brief", "budget review")
    assert (
        meeting == client.get("/api/brief", params={"about": meeting["sections"][0]["items"][0]["episode_id"]}).json()
    )
    for found in (meeting, lifelog.json("brief", "Priya")):
        told = sections_of(found)
        assert ("Budget review" in told["when"], "budget" in told["you_owe"]) == (True, True)
        assert ("greenhouse" in told["they_owe"], "priya@example.org" in told["details"]) == (True, True)
        for item in (item for section in found["sections"] for item in section["items"]):
            assert item["quote"] in lifelog.json("show", item["episode_id"])["turns"][item["turn"] - 1]["text"]

    short = brief(home, "Priya", 150)
    assert (tokens_in(short.text) <= 150, short.left_out > 0) == (True, True)
    assert brief(home, "Nobody at all").kind == "none"
    coming = agenda(home).days[3]
    assert ([item.who for item in coming.birthdays], [item.who for item in coming.commitments]) == (["Lan"], ["Priya"])

    for kinds, hidden in ((["calendar"], ["greenhouse", "chậu ếch", "Sinh nhật"]), (["chat"], ["Budget review"])):
        questions = ("What is on tomorrow?", "What did Priya promise?", "chìa khoá ở đâu", "When is Lan's birthday?")
        replies = [
            agenda(home, kinds=kinds),
            *(brief(home, about, kinds=kinds) for about in (None, "Priya", "review")),
            *(ask(home, question, kinds) for question in questions),
        ]
        assert [words for words in hidden for reply in replies if words in reply.model_dump_json()] == []


@pytest.mark.parametrize(
    ("thread", "lines", "is_waiting"),
    [
        ("Lan", ["Lan: Are you coming on Friday?"], True),
        ("Lan", ["Lan: Are you coming on Friday?", "Lan: It starts at six"], True),
        ("Lan", ["Lan: Are you coming on Friday?", "Bảo: Yes"], False),
        ("Lan", ["Bảo: Are you coming on Friday?"], False),
        ("Lan", ["Lan: I got home"], False),
        ("Lan", ["Lan: Where is the key?", "Lan: nvm found it"], False),
        ("Team", ["Bảo: Morning", "Bo: Hello", "Ana: anh bao xem giup e dc ko"], True),
        ("Team", ["Bảo: Morning", "Bo: Hello", "Ana: Bảo Châu gửi chưa?"], False),
        ("Team", ["Bảo: Morning", "Ana: Who has the key?", "Bo: Not me"], False),
        ("Team", ["Bảo: Morning", "Bo: Hello", "Ana: Bảo, do you have the key?"], True),
    ],
)
def test_a_message_waits_if_it_asked_the_owner_and_they_have_not_written_since(home, thread, lines, is_waiting):
    chat(home, -1, thread, *lines)
    assert [section.name for section in brief(home).sections] == (["waiting"] if is_waiting else [])


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("can you send me the file", True),
        ("mai anh ranh khong", True),
        ("Let me know what you think.", True),
        ("see https://example.org/?q=1", False),
        ("What a day, right?", False),
        ("Em cũng không", False),
        ("giá 200 k", False),
        ("em chưa", False),
    ],
)
def test_a_request_needs_no_question_mark(text, asks):
    assert asks_something(text) == asks


@given(st.dictionaries(st.text(max_size=9), st.lists(st.text(max_size=200)), max_size=5), st.integers(100, 400))
def test_what_is_kept_is_within_the_budget(sections, budget):
    assert tokens_in(as_markdown("# Title", lines_that_fit("# Title", sections, budget))) <= budget
