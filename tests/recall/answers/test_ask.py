import json

import pytest
from chat_server import ChatServer
from hypothesis import given
from hypothesis import strategies as st
from indexed import index, talk

from lifelog_recall.ask import ask
from lifelog_resources.home import Home

QUESTION = "Where is the spare key?"
SAID = "Lan: The spare key is under the flower pot by door 4"
WORDS = (
    "when did I last see Lan what is on tomorrow last week birthday promise how long spend address prepare me for "
    "decide about change khi nào lần cuối tôi gặp ngày mai tháng sáu có lịch gì hứa bao lâu ở đâu 2026 31/2 ( [ \\ ?"
)


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("life"))
    index(home, talk(home, "2026-03-02T09:00", SAID, "Bo: Thanks", "Lan: The train was late again"))
    return home


def test_the_command_and_the_route_quote_the_answer_or_say_that_there_is_none(home, lifelog, client):
    index(home, talk(home, "2026-03-02T09:00", SAID, "Bo: Thanks"))
    found = lifelog.json("ask", QUESTION)
    assert found == client.get("/api/ask", params={"q": QUESTION}).json()
    assert (found["answered"], "flower pot" in found["answer"], found["evidence"][0]["turn"]) == (True, True, 1)
    assert not lifelog.json("ask", "When does my passport expire?")["answered"]
    assert "1 to 1,000 characters" in lifelog.fails("ask", " ")


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8))
def test_any_question_gets_an_answer_whose_quotes_are_real(life, words):
    found = ask(life, " ".join(words))
    assert found.answer
    assert all(item.quote in f"{SAID} Thanks The train was late again" for item in found.evidence)


def sentence(text, quote="under the flower pot", evidence=1):
    return {"evidence": evidence, "quote": quote, "text": text}


@pytest.mark.slow
def test_a_language_models_sentence_stays_only_if_its_citation_holds(home, monkeypatch):
    index(home, talk(home, "2026-03-02T09:00", SAID, "Bo: Thanks"))
    with ChatServer() as server:
        monkeypatch.setenv("LIFELOG_LLM_MODEL", "openai/stand-in")
        monkeypatch.setenv("LIFELOG_LLM_API_BASE", f"{server.url}/v1")

        def answer_given(reply):
            server.faults["spare key"] = reply if isinstance(reply, int) else json.dumps({"sentences": reply})
            # Another wording each time, since a reply is kept in the memo.
            return ask(Home(), QUESTION + "?" * len(server.requests))

        right = sentence("Lan left it under the flower pot by door 4.")
        wrong = [
            sentence("It is in the car.", quote="in the car"),
            sentence("It is under the flower pot.", evidence=9),
            sentence("It is by door 7."),
            sentence("It was left by Minh."),
        ]
        found = answer_given([*wrong, right])
        assert (found.answer, found.written) == (f"{right['text']} [1]", True)
        assert "dropped" in found.notes[0]
        for reply in (wrong, 500):
            found = answer_given(reply)
            assert (found.answered, found.written, "The spare key is under" in found.answer) == (True, False, True)
        assert not answer_given([]).answered
        server.shutdown()
