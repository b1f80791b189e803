"""Messenger, Instagram, Slack and iMessage."""

import contextlib
import json
import plistlib
import shutil
import sqlite3

import pytest
from exports import drafts, said, take
from PIL import Image

from lifelog_core.records import OWNER
from lifelog_ingest.importers import Attachment, Options, messenger

SECOND = 1772416800
"""09:00 on 2026-03-02 in the tests' zone."""


def turns(home):
    return [turn[1:] for turn in said(home)]


def as_meta_writes(text):
    return text.encode().decode("latin-1")


def thread(title, people, *messages):
    """Newest first, as exported."""
    sent = [
        {"sender_name": as_meta_writes(sender), "timestamp_ms": (SECOND + n) * 1000, **fields}
        for n, (sender, fields) in enumerate(messages)
    ]
    participants = [{"name": as_meta_writes(name)} for name in people]
    where = {"title": as_meta_writes(title), "thread_path": f"inbox/chat_{len(people)}"}
    return {"participants": participants, "messages": sent[::-1], **where}


def test_instagram_threads_are_mended_and_show_who_the_owner_is(home, tmp_path):
    inbox = tmp_path / "your_instagram_activity/messages/inbox"
    messages = [
        ("Hà", {"content": as_meta_writes("Chiều nay nhé 😀")}),
        ("Bảo", {"content": as_meta_writes("Reacted ❤ to your message ")}),
        ("Bảo", {"photos": [{"uri": "a.jpg"}]}),
        ("Hà", {"content": "Ha sent an attachment.", "share": {"link": "https://a.example"}}),
        ("Hà", {"content": "at five"}),
    ]
    take(home, direct := inbox / "ha_2/message_1.json", thread("Hà", ["Hà", "Bảo"], *messages))
    group = thread("Trip", ["Bảo", "Hà", "Minh"], ("Bảo", {"content": "Tickets"}))
    take(home, inbox / "trip_3/message_1.json", group)
    assert {draft.title: [turn[1:] for turn in draft.said] for draft in drafts(home)} == {
        "Hà": [("Hà", "Chiều nay nhé 😀"), (OWNER, "[photo]"), ("Hà", "[link] https://a.example"), ("Hà", "at five")],
        "Trip": [(OWNER, "Tickets")],
    }
    assert {draft.episode().source for draft in drafts(home)} == {"instagram"}
    messages[0], messages[4] = ("Hà", {"is_unsent": True}), ("Hà", {"content": "at six (edited)"})
    assert [take(home, direct, thread("Hà", ["Hà", "Bảo"], *messages)).new for _ in range(2)] == [2, 0]
    assert {text for _, text in turns(home)} == {"[photo]", "[link] https://a.example", "at six", "Tickets"}


def test_an_encrypted_chat_is_the_same_under_another_number(home, tmp_path):
    messages = [
        {"senderName": "Zoé", "timestamp": SECOND * 1000, "text": "Café?", "media": [], "isUnsent": False},
        {"senderName": "Bảo", "timestamp": SECOND * 1000, "text": "", "media": [{"uri": "./media/a.jpeg"}]},
        {"senderName": "Zoé", "timestamp": SECOND * 1000 + 5, "text": "User unsent a message", "isUnsent": True},
    ]
    for name in ("Zoé_3", "Zoé_7"):
        take(
            home, tmp_path / f"{name}.json", {"participants": ["Bảo", "Zoé"], "threadName": name, "messages": messages}
        )
    assert (sorted(turns(home)), drafts(home)[0].title) == ([("Zoé", "Café?"), (OWNER, "[media]")], "Zoé")


def test_a_photo_goes_with_its_message(home, tmp_path):
    (photo := tmp_path / "ha_2/photos/a.png").parent.mkdir(parents=True)
    Image.new("RGB", (8, 8)).save(photo)
    sent = ("Hà", {"photos": [{"uri": "your_facebook_activity/messages/inbox/ha_2/photos/a.png"}]})
    (path := tmp_path / "ha_2/message_1.json").write_text(json.dumps(thread("Hà", ["Hà", "Bảo"], sent)))
    message, attachment = messenger.read(path, Options(home.zone))
    assert isinstance(attachment, Attachment)
    assert (attachment.path, attachment.message_uid) == (photo, message.event.uid)


@pytest.fixture
def slack(tmp_path):
    def message(n, user, text, **more):
        return {"type": "message", "user": user, "ts": f"{SECOND + n}.000100", "text": text, **more}

    first = f"{SECOND}.000100"
    names = {"U1": "Bảo", "U2": "Lan", "U3": "Minh"}
    files = {
        "users.json": [{"id": key, "name": key.lower(), "profile": {"real_name": name}} for key, name in names.items()],
        "channels.json": [{"id": "C1", "name": "roof"}],
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}, {"id": "D2", "members": ["U1", "U3"]}],
        "integration_logs.json": [],
        "roof/2026-03-01.json": [
            message(0, "U2", "<@U1> see <#C1> &amp; <https://a.example|the quote> &lt;@U3&gt;", thread_ts=first),
            message(1, "U3", "joined", subtype="channel_join"),
            message(2, "U1", "Monday", thread_ts=first),
            message(3, "U1", "Tuesday", subtype="message_changed", original={"ts": f"{SECOND + 2}.000100"}),
            message(4, "U3", "oops"),
            message(5, "U3", "", subtype="message_deleted", original={"ts": f"{SECOND + 4}.000100"}),
            message(6, "U1", "", attachments=[{"is_share": True, "author_name": "Minh", "text": "I moved"}]),
        ],
        "D1/2026-03-01.json": [message(9, "U2", "Lunch?", files=[{"name": "menu.pdf"}])],
    }
    for name, content in files.items():
        (path := tmp_path / "slack" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content))
    return tmp_path / "slack"


def test_slack_reads_alike_as_a_zip_and_as_a_folder(home, slack):
    zipped = take(home, slack.with_name(shutil.make_archive(slack, "zip", slack).rpartition("/")[2]))
    assert (zipped.left_behind(), zipped.skipped["lists of users and channels"]) == (0, 4)
    assert {draft.title: [turn[1:] for turn in draft.said] for draft in drafts(home)} == {
        "#roof": [
            ("Lan", "@Bảo see #roof & the quote (https://a.example) <@U3>"),
            (OWNER, "Tuesday"),
            (OWNER, "[shared from Minh] I moved"),
        ],
        "Lan": [("Lan", "Lunch?\n[file] menu.pdf")],
    }
    assert {(report.new, report.failure) for report in (take(home, file) for file in slack.rglob("*.json"))} == {
        (0, "")
    }


def test_slack_names_a_list_that_cannot_be_read(home, slack):
    (slack / "users.json").write_text('[{"id": ')
    assert "users.json" in take(home, slack / "D1/2026-03-01.json").failure
    assert not said(home)


def archived(text):
    size = len(data := text.encode())
    length = bytes([size]) if size < 128 else b"\x81" + size.to_bytes(2, "little")
    opening = b"\x04\x0bstreamtyped\x81\xe8\x03\x84\x01@\x84\x84\x84\x12NSAttributedString\x00\x84\x84\x08NSObject\x00"
    return opening + b"\x85\x92\x84\x84\x84\x08NSString\x01\x94\x84\x01+" + length + data + b"\x86\x84\x02iI\x01"


_SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE handle (ROWID INTEGER PRIMARY KEY, id);
    CREATE TABLE chat (ROWID INTEGER PRIMARY KEY, chat_identifier, display_name, style);
    CREATE TABLE chat_handle_join (chat_id, handle_id);
    CREATE TABLE chat_message_join (chat_id, message_id);
    CREATE TABLE attachment (ROWID INTEGER PRIMARY KEY, transfer_name, mime_type);
    CREATE TABLE message_attachment_join (message_id, attachment_id);
    CREATE TABLE message (ROWID INTEGER PRIMARY KEY, guid, text, attributedBody, handle_id, date, date_edited,
        is_from_me, item_type, associated_message_type, message_summary_info);
    INSERT INTO handle VALUES (1, '+84901234567'), (2, 'minh@example.org');
    INSERT INTO chat VALUES (1, '+84901234567', '', 45), (2, 'chat99', '', 43);
    INSERT INTO chat_handle_join VALUES (1, 1), (2, 1), (2, 2);
    INSERT INTO attachment VALUES (1, 'a.heic', 'image/heic');
    INSERT INTO message_attachment_join VALUES (2, 1);
"""


def test_imessage_is_read_without_a_trace_and_follows_edits(home, tmp_path):
    (folder := tmp_path / "Messages ?#").mkdir()
    path, long, at = folder / "chat.db", "Chiều " * 40 + "nay", (SECOND - 978307200) * 10**9
    rows = [
        (1, {"attributedBody": archived(long)}),
        (1, {"attributedBody": archived("\ufffcThe roof"), "is_from_me": 1}),
        (1, {"text": "Loved “The roof”", "associated_message_type": 2000}),
        (2, {"item_type": 2}),
        (2, {"text": "at five", "handle_id": 2, "date": at // 10**9 + 60}),
        (2, {"text": "no date", "date": 0}),
    ]
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(_SCHEMA)
        for n, (chat, fields) in enumerate(rows, 1):
            row = {"guid": f"G{n}", "handle_id": 1, "date": at + n * 10**9, **fields}
            db.execute(f"INSERT INTO message ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
            db.execute("INSERT INTO chat_message_join VALUES (?, ?)", (chat, n))
    before = path.read_bytes()
    assert take(home, path).problems == ["message 6: it has no date"]
    assert (list(folder.iterdir()), path.read_bytes()) == ([path], before)
    assert said(home) == [
        ("2026-03-02 09:00", "+84901234567", long),
        ("2026-03-02 09:00", OWNER, "[photo] The roof"),
        ("2026-03-02 09:01", "minh@example.org", "at five"),
    ]
    assert drafts(home)[1].title == "+84901234567, minh@example.org"
    history = plistlib.dumps({"ec": {"0": [{"t": archived("at five")}, {"t": archived("at six")}]}})
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:  # Still open, as Messages keeps it.
        db.execute("UPDATE message SET text = NULL, attributedBody = NULL, date_edited = ? WHERE ROWID IN (1, 5)", [at])
        db.execute("UPDATE message SET message_summary_info = ? WHERE ROWID = 5", [history])
        assert [take(home, path).new for _ in range(2)] == [2, 0]
        assert not take(home, folder / "chat.db-wal").failure
    assert turns(home) == [(OWNER, "[photo] The roof"), ("minh@example.org", "at six")]
    path.write_bytes(before[:5000])
    assert "database cannot be read" in take(home, path).failure
