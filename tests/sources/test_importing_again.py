"""What a later import keeps of an earlier one's `--me` and `--at`."""

import json
from datetime import datetime

from exports import take
from sounds import tone

from lifelog_recall.episodes import list_episodes
from lifelog_resources.ledger.lookups import events_with_text

CHAT = "13/03/26, 09:00 - Lan: Mấy giờ đi?\n13/03/26, 09:01 - Minh Trần: Bảy giờ\n"
MEETING = """WEBVTT

00:00:01.000 --> 00:00:04.000
Lan: Shall we begin with the budget for next year?

00:00:05.000 --> 00:00:09.000
Minh: Yes, and then the plan for hiring in the spring.
"""
LONGER_MEETING = f"{MEETING}\n00:00:10.000 --> 00:00:12.000\nMinh: That is all.\n"
ZOOM_NAME = "GMT20260313-030000_Recording.transcript.vtt"


def own_texts(home, source, kind="message"):
    return [event.text("text") for event in events_with_text(home.ledger, source, kind, '"is_self":true')]


def starts(home):
    return [episode.started_at[:16] for episode in list_episodes(home).episodes]


def test_whatsapp_keeps_the_owners_name_until_another_is_given(home, tmp_path):
    path = tmp_path / "WhatsApp Chat with Lan.txt"
    take(home, path, CHAT, me=("minh tran",))
    report = take(home, path, f"{CHAT}14/03/26, 09:00 - Minh Trần: Tới rồi\n")
    assert "Minh Trần is taken as you" in report.remarks[0]
    take(home, tmp_path / "WhatsApp Chat with Tom.txt", "15/03/26, 09:00 - Minh Trần: Hello\n")
    other = "16/03/26, 09:00 - Minh Trần: A namesake\n16/03/26, 09:01 - Bo: Hi\n"
    take(home, tmp_path / "WhatsApp Chat with Club.txt", other, me=("Bo",))
    assert own_texts(home, "whatsapp") == ["Bảy giờ", "Tới rồi", "Hello", "Hi"]


def test_telegram_keeps_the_owners_name_in_a_group_but_not_for_a_namesake(home, tmp_path):
    def export(kind, chat_id, number, text):
        said = {"id": number, "type": "message", "date": "2026-03-13T09:00:00", "from": "Minh", "from_id": "user7"}
        return json.dumps({"name": "Club", "type": kind, "id": chat_id, "messages": [said | {"text": text}]})

    path = tmp_path / "result.json"
    take(home, path, export("private_group", 1, 1, "First"), me=("Minh",))
    take(home, path, export("private_group", 1, 2, "Second"))
    take(home, path, export("personal_chat", 7, 3, "A namesake"))
    assert own_texts(home, "telegram") == ["First", "Second"]


def test_a_longer_transcript_keeps_its_owner_and_another_does_not(home, tmp_path):
    take(home, tmp_path / "a.vtt", MEETING, me=("Minh",))
    take(home, tmp_path / "a.vtt", LONGER_MEETING)
    take(home, tmp_path / "b.vtt", "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nMinh: A namesake\n")
    assert own_texts(home, "subtitles", "cue")[1:] == ["That is all."]


def test_a_known_transcript_says_that_at_is_not_used_and_how_to_move_it(home, tmp_path, lifelog):
    path, at = tmp_path / ZOOM_NAME, datetime.fromisoformat("2026-03-13T15:00+07:00")
    take(home, path, MEETING)
    assert starts(home) == ["2026-03-13T10:00"]
    assert not take(home, path, MEETING, at=at.replace(hour=10)).remarks
    (remark,) = take(home, path, MEETING, at=at).remarks
    assert "`--at` is not used: it is stored as beginning 2026-03-13T10:00" in remark

    lifelog("forget", "--episode", list_episodes(home).episodes[0].episode_id, "--yes")
    assert take(home, path, MEETING.replace("Shall", "Can"), at=at).new == 2
    assert starts(home) == ["2026-03-13T15:00"]


def test_a_zoom_transcript_that_was_stored_at_the_local_hour_is_not_doubled(home, tmp_path):
    take(home, tmp_path / ZOOM_NAME, MEETING, at=datetime.fromisoformat("2026-03-13T03:00+07:00"))
    assert take(home, tmp_path / ZOOM_NAME, MEETING).new == 0
    assert take(home, tmp_path / ZOOM_NAME, LONGER_MEETING).new == 1
    assert starts(home) == ["2026-03-13T03:00"]


def test_a_known_recording_says_when_it_is_stored(home, tmp_path, lifelog):
    path = tone(tmp_path / "2026-03-13 10.00.wav")
    lifelog("import", path, "--no-sync")
    told = lifelog.attempt("import", path, "--at", "2026-03-13T15:00", "--no-sync").stderr
    assert "began 2026-03-13T15:00" in told
    assert "moved from 2026-03-13T10:00" in told
    assert "began 2026-03-13T15:00" in lifelog.attempt("import", path, "--no-sync").stderr
