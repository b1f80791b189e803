"""Whatever a file holds, importing it gives a report, and what went in can be made into episodes."""

import contextlib
import io
import json
import os
import random
import re
import sqlite3
import zipfile

import docx
import papers
import pytest
from exports import drafts, event, record
from PIL import Image

from lifelog_core.time_use.highlights import highlights_of
from lifelog_core.time_use.slots import blocks_of
from lifelog_ingest.importers import Options, _importers, importer_for
from lifelog_ingest.importing import UNFORESEEN, import_file

ROUNDS, SEED = int(os.environ.get("EXAMPLES", "60")), os.environ.get("SEED", "1")
AT, UNIX = "2026-03-02T09:00:00+07:00", 1772416800
CHAT = "13/03/26, 09:00 - Lan: Chào\nbạn\n14/03/26, 3:05 PM - Bảo: <Media omitted>\nMar 15, 2026, 10:00 - Lan: ok\n"
_SAID = {"author": {"role": "user"}, "create_time": UNIX, "content": {"parts": ["hi", {"text": "b"}]}}
_TOLD = {"id": 1, "type": "message", "date": AT[:19], "date_unixtime": str(UNIX), "from": "Kai", "text": ["a", "b"]}
_ZALO = {"msgId": "1", "toUid": "7", "fromUid": "7", "dName": "Lan", "msgType": 1, "sendDttm": UNIX, "message": "hi"}
_WINDOW = {"timestamp": AT, "duration": 60.5, "data": {"app": "Code", "title": "a", "url": "https://example.org"}}
_ASKED = {"uuid": "m", "sender": "human", "created_at": AT, "content": [{"type": "text", "text": "hi"}]}
_META = {"sender_name": "Kai", "timestamp_ms": UNIX * 1000, "content": "hi", "photos": [{"uri": "a.jpg"}]}
_SEGMENT = {"text": "hi", "speaker": "SPEAKER_00", "is_user": True, "start": 0.5}
_QUOTE = {"type": "blockquote", "startTime": AT, "startOffsetMs": 0, "speakerName": "You", "content": "hi"}
_EVENTS = [
    event("message", AT, "zalo", "m", thread_id="7", text="hi", quote={"msg_id": "1"}),
    event("visit", AT, "chrome", "v", url="https://example.org/a", title="a", seconds=60),
    event("shell", AT, uid="s", cmd="make", cwd="/code", status=0, seconds=3),
    event("event", AT, "calendar", "e", key="k", title="a", end=AT, attendees=[{"name": "Mai"}]),
    event("snapshot", AT, "calendar", "n", keys=["k"], to=AT, **{"from": AT}),
]


def _zip():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (("a/_chat.txt", CHAT), ("b.md", "Basil")):
            archive.writestr(zipfile.ZipInfo(name, (2026, 3, 2, 9, 0, 0)), text)
    return packed.getvalue()


def _image():
    tags = Image.Exif()
    tags.get_ifd(0x8769).update({0x9003: "2026:03:02 09:00:00", 0x9011: "+07:00"})
    Image.new("RGB", (8, 8)).save(saved := io.BytesIO(), "JPEG", exif=tags)
    return saved.getvalue()


def _word():
    (document := docx.Document()).add_paragraph("The rent is 900")
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _messages_database():
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"""
            PRAGMA page_size = 512;
            CREATE TABLE handle (ROWID INTEGER PRIMARY KEY, id TEXT);
            CREATE TABLE chat (ROWID INTEGER PRIMARY KEY, guid TEXT, chat_identifier TEXT, display_name TEXT);
            CREATE TABLE chat_message_join (chat_id INTEGER, message_id INTEGER);
            CREATE TABLE message (ROWID INTEGER PRIMARY KEY, guid, text, handle_id, date, is_from_me);
            INSERT INTO handle VALUES (1, '+84901234567');
            INSERT INTO chat VALUES (1, 'iMessage;-;+84901234567', '+84901234567', '');
            INSERT INTO chat_message_join VALUES (1, 1);
            INSERT INTO message VALUES (1, 'a', 'hi', 1, {UNIX - 978307200}, 0);
        """)
        return db.serialize()


SAMPLES = {
    "WhatsApp": CHAT,
    "Telegram": json.dumps({"name": "Kai", "id": 7, "messages": [_TOLD]}),
    "Zalo": json.dumps({**_ZALO, "quote": {"globalMsgId": 2}, "mentions": [{"uid": "1"}]}) + "\n",
    "ChatGPT": json.dumps([{"id": "c", "current_node": "n", "mapping": {"n": {"parent": None, "message": _SAID}}}]),
    "Claude": json.dumps([{"uuid": "c", "name": "a", "chat_messages": [_ASKED]}]),
    "Claude Code": record("1", AT, "fix it")
    + record("2", AT, [{"type": "tool_use", "name": "Bash", "input": {"command": "ls"}}], "assistant"),
    "ActivityWatch": json.dumps({"buckets": {"aw-watcher-window_a": {"events": [_WINDOW]}}}),
    "events": "".join(json.dumps(sent) + "\n" for sent in _EVENTS),
    "calendar": "BEGIN:VCALENDAR\nX-WR-TIMEZONE:Europe/Berlin\nBEGIN:VEVENT\nUID:a\nSUMMARY:Call\n"
    "DTSTART;TZID=Europe/Berlin:20260302T090000\nDURATION:PT30M\nATTENDEE;CN=Mai:mailto:mai@example.org\n"
    "RDATE:20260303T090000Z\nEND:VEVENT\nEND:VCALENDAR\n",
    "Markdown": "---\ndate: 2026-03-14 12:00+07:00\ntags: [a, b]\ntitle: Garden\n---\n# Basil\n\nMint\n",
    "subtitles": "WEBVTT\n\n00:05.000 --> 00:07.000\n<v Mai>Q&amp;A</v>\n\n01:01:00,000 --> 01:01:02,000\nBo: and\n",
    "zip": _zip(),
    "image": _image(),
    "mail": papers.mbox(
        papers.mail(1, "The roof leaks\n\n-- \nLan", files=[("a.csv", b"a,b\n1,2\n")]),
        papers.mail(2, "<p>Friday</p><blockquote>The roof leaks</blockquote>", answers=[1], html=True),
    ),
    "PDF": papers.pdf("The rent is 900", "Signed"),
    "Word": _word(),
    "text": "The rent is 900.\n\nIt is due on the 5th.\n",
    "HTML": "<html><title>Rent</title><table><tr><td>May<td>900</table><p>Due &amp; paid",
    "CSV": 'Rents\n\nmonth;sum\nMay;"9,00"\nJune;900\n',
    "vCard": "BEGIN:VCARD\nVERSION:3.0\nFN:Lan\nTEL;TYPE=cell:0901234567\nADR:;;1 Main;Hue;;;\n"
    "BDAY:1990-03-05\nEND:VCARD\n",
    "Messenger or Instagram": json.dumps({"participants": [{"name": "Kai"}], "messages": [_META], "title": "Kai"}),
    "Slack": json.dumps([{"type": "message", "user": "U1", "ts": f"{UNIX}.000100", "text": "hi <@U2> <http://a|b>"}]),
    "iMessage": _messages_database(),
    "Omi": json.dumps([{"id": "a", "started_at": AT, "transcript_segments": [_SEGMENT]}]),
    "Limitless": json.dumps({"data": {"lifelogs": [{"title": "Roof", "contents": [_QUOTE]}]}}),
    "Plaud": "00:00:01 Speaker 1\nIt leaks\n\n00:00:09 Lan\nWhere?\n\n00:01:09 Speaker 1\nHere\n",
}
_SUFFIXES = {"text": ".txt", "CSV": ".csv", "HTML": ".html", "Word": ".docx", "Plaud": ".txt"}
_VALUES = [None, True, -1, 0, 1e308, 10**30, "", "NaN", "inf", "\ud83d", "\0", [], {}, [[]], [None], {"a": []}]
_VALUES += ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "http://[", "x" * 5000]
_PIECES = [b"", b"\0", b"\n", b"\xff", b"0", b"99", b"9999", b"9" * 5000, b"-", b":", b'"', b"[", b"{", b"\\"]
_PIECES += ["٣".encode(), "²".encode(), "ſ".encode(), "\u200e".encode()]
_JSON_VALUE = re.compile(rb'(?<=: )(?:"[^"]*"|[\w.]+|\[[^][]*\]|\{[^{}]*\})')


def mutated(data, dice):
    for _ in range(dice.choice([1, 1, 2, 4])):
        values, numbers = list(_JSON_VALUE.finditer(data)), list(re.finditer(rb"\d+", data))
        start = dice.randrange(len(data) + 1)
        if data[:1] in (b"{", b"[") and values and dice.random() < 0.7:
            (start, end), new = dice.choice(values).span(), json.dumps(dice.choice(_VALUES)).encode()
        elif numbers and dice.random() < 0.3:
            (start, end), new = dice.choice(numbers).span(), dice.choice(_PIECES)
        elif dice.random() < 0.4:
            end, new = start + 1, dice.randbytes(1)
        else:
            end, new = start + dice.choice([0, 1, 8, len(data)]), dice.choice([*_PIECES, data[start // 2 : start]])
        data = data[:start] + new + data[end:]
    return data


def test_every_format_but_audio_has_a_sample():
    assert {importer.FORMAT for importer in _importers()} == {*SAMPLES, "audio"}


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@pytest.mark.parametrize("name", SAMPLES)
def test_mutated_file_gives_a_report(home, tmp_path, name):
    sample = SAMPLES[name] if isinstance(SAMPLES[name], bytes) else SAMPLES[name].encode()
    (path := tmp_path / f"2026-03-02 09.00.00{_SUFFIXES.get(name, '')}").write_bytes(sample)
    assert name == importer_for(path).FORMAT
    dice, read = random.Random(f"{name} {SEED}"), 0
    for number in range(ROUNDS):
        # A new uid each time, or only the first would be stored.
        path.write_bytes(mutated(sample, dice).replace(b'"uid": "', b'"uid": "%d' % number))
        report = import_file(home, path, Options(home.zone))
        assert report.read or report.failure or report.skipped
        assert UNFORESEEN not in report.failure, path.read_bytes()
        read += report.read
    assert read
    assert all(draft.episode().items and draft.turns() for draft in drafts(home))
    for day in home.ledger.marks():
        events = home.ledger.events_of(day, home.zone)
        blocks_of(events, day, home.zone)
        highlights_of(events, day, home.zone)


def test_date_with_endless_minutes_is_passed_over(home, tmp_path):
    (path := tmp_path / "a.md").write_text(f"---\ndate: 2026-03-14 12:{'9' * 40}\n---\nBasil")
    assert import_file(home, path, Options(home.zone)).new == 1
