"""The transcripts of Omi, Limitless and Plaud."""

import pytest
from exports import drafts, said, take

from lifelog_core.records import OWNER
from lifelog_ingest.importers import plaud
from lifelog_resources.decisions.names import Names

NINE_MS = 1772416800000


def shown(home):
    names = Names(home)
    return [(at[11:], who if who == OWNER else names.speaker(who), text) for at, who, text in said(home)]


def omi(key, began, last="See you on Friday"):
    segments = [
        {"text": "The skylight leaks", "speaker": "SPEAKER_00", "is_user": True, "start": 0.0},
        {"text": "I will send the quote tomorrow", "speaker": "SPEAKER_01", "person_id": "p", "start": 61.5},
        {"text": last, "speaker": "SPEAKER_02", "start": 125},
    ]
    return {"id": key, "started_at": began, "structured": {"title": "Roof"}, "transcript_segments": segments}


def test_omi_conversations_are_searched_journalled_and_forgotten(home, tmp_path, lifelog):
    conversations = [omi("a", "2026-03-02T02:00:00"), omi("b", "soon"), {"transcript_segments": []}]
    export = {"conversations": conversations, "people": [{"id": "p", "name": "Lan"}]}
    assert take(home, path := tmp_path / "omi-export.json", export).problems[0].startswith("conversation 2")
    conversations[0] = omi("a", "2026-03-02T02:00:00Z", "See you on Monday")
    assert [take(home, path, export).new for _ in range(2)] == [1, 0]
    assert shown(home) == [
        ("09:00", OWNER, "The skylight leaks"),
        ("09:01", "Lan", "I will send the quote tomorrow"),
        ("09:02", "Speaker 2", "See you on Monday"),
    ]
    lifelog("sync")
    assert "Speaker 2" in lifelog("search", "see you on Monday")
    assert "Roof" in lifelog("summary", "2026-03-02")
    assert "Roof" in lifelog("people", "Lan")
    assert "Roof" not in lifelog.attempt("people", "Speaker 2").output
    lifelog("forget", "--episode", drafts(home)[0].episode().id, "--yes")
    assert (take(home, path).new, said(home)) == (0, [])


def quote(second, speaker, text):
    return {
        "type": "blockquote",
        "startTime": f"2026-03-02T09:00:0{second}+07:00",
        "speakerName": speaker,
        "content": text,
    }


_NODES = [{"type": "heading2", "content": "Leak", "children": [quote(0, "You", "It leaks"), quote(4, "Lan", "Where?")]}]
LIMITLESS = {
    "a.md": f"# Roof\n\n## Leak\n\n> [You](#startMs={NINE_MS}&endMs=1): It leaks\n\n"
    f"> [Lan](#startMs={NINE_MS + 4000}&endMs=1): Where?\n",
    "b.md": "# Roof\n\n- You (3/2/26 9:00 AM): It leaks\n- Lan (3/2/26 9:00\u202fAM): Where?\n",
    "c.json": {"data": {"lifelogs": [{"title": "Roof", "contents": _NODES}]}},
    "d.json": {"title": "Roof", "contents": _NODES},
}


@pytest.mark.parametrize("name", LIMITLESS)
def test_limitless_reads_alike_in_each_form(home, tmp_path, name):
    assert [take(home, tmp_path / name, LIMITLESS[name]).new for _ in range(2)] == [2, 0]
    assert shown(home) == [("09:00", OWNER, "It leaks"), ("09:00", "Lan", "Where?")]
    assert drafts(home)[0].title == "Roof"


@pytest.mark.parametrize(
    "layout",
    ["{t} {who}\n{text}\n", "{who} {t}\r\n{text}\r\n\r\n", "[{t} - {t}] {who}: {text}\n", "**{who}** ({t})\n{text}\n"],
)
def test_plaud_reads_alike_in_each_layout(home, tmp_path, layout):
    turns = [("00:00:03", "Speaker 1", "It leaks\nat 10:30"), ("00:01:10", "Bảo Trần", "Where exactly?")]
    text = "Roof talk\n\n" + "".join(layout.format(t=t, who=who, text=text) for t, who, text in turns)
    assert take(home, tmp_path / "2026-03-02 09_00_00-transcript.txt", text, me=("Bảo Trần",)).format == "Plaud"
    assert take(home, tmp_path / "copy.txt", text).new == 0
    assert shown(home) == [("09:00", "Speaker 1", "It leaks at 10:30"), ("09:01", OWNER, "Where exactly?")]


@pytest.mark.parametrize(
    "text",
    [
        "09:00 Keynote\nMain hall\n10:30 Coffee\nFoyer\n",
        "00:00 Intro\n01:10 Knots\n",
        "12:00:01 INFO: up\n12:00:02 INFO: ok",
    ],
)
def test_a_timetable_or_a_log_is_no_transcript(tmp_path, text):
    assert not plaud.recognises(tmp_path / "a.txt", text)
