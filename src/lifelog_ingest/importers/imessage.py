"""The database of Apple's Messages: `chat.db` on a Mac, `sms.db` in an iPhone's backup. It is opened read-only."""

import contextlib
import plistlib
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in, value_in
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_ingest.importers import Item, Message, Options, Problem, Skipped

FORMAT = "iMessage"
FIRST_RESORT = True
_MAGIC = "SQLite format 3\0"
_TABLES = {"message", "handle", "chat", "chat_message_join"}
_JOURNAL = re.compile(r"(?:chat|sms)\.db-(?:wal|shm)")
_APPLE_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
_TAPBACKS = range(1000, 4000)
_GROUP_STYLE = 43
_OBJECT = "\ufffc"
_STRING = re.compile(rb"NSString.{0,16}?\x84\x01\+", re.DOTALL)
# Columns come and go with the system's version, so each is looked up in the row.
_MESSAGES = """
    SELECT message.*, message.ROWID AS number, handle.id AS address
    FROM message LEFT JOIN handle ON handle.ROWID = message.handle_id ORDER BY message.ROWID
"""
_MEMBERS = "SELECT chat_id, handle.id AS address FROM chat_handle_join JOIN handle ON handle.ROWID = handle_id"
_ATTACHMENTS = """
    SELECT message_id, attachment.* FROM message_attachment_join JOIN attachment ON attachment.ROWID = attachment_id
"""

Row = dict[str, Any]


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    # Recent messages are in the write-ahead log. With none, `immutable` keeps SQLite from making one beside the file.
    has_log = path.with_name(f"{path.name}-wal").exists()
    address = f"{path.resolve().as_uri()}?mode=ro{'' if has_log else '&immutable=1'}"
    with contextlib.closing(sqlite3.connect(address, uri=True)) as db:
        db.text_factory = lambda text: text.decode(errors="replace")
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA trusted_schema = OFF")
        yield db


def _tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def recognises(path: Path, head: str) -> bool:
    if _JOURNAL.fullmatch(path.name):
        return True
    if not head.startswith(_MAGIC):
        return False
    try:
        with _opened(path) as db:
            return _tables(db) >= _TABLES
    except sqlite3.Error:
        return "chat_message_join" in head or path.name in ("chat.db", "sms.db")


def read(path: Path, options: Options) -> Iterator[Item]:
    if _JOURNAL.fullmatch(path.name):
        yield Skipped("journals, which are read with their database")
        return
    try:
        with _opened(path) as db:
            chats, labels = _chats(db), _attachment_labels(db)
            # One pass over the join, since an old database has no index on its messages.
            chat_rows = {row[0]: row[1] for row in db.execute("SELECT message_id, chat_id FROM chat_message_join")}
            for row in map(dict, db.execute(_MESSAGES)):
                try:
                    yield _message(row, chats.get(chat_rows.get(row["number"], 0)), labels.get(row["number"], []))
                except LifelogError as error:
                    yield Problem(f"message {row['number']}", str(error))
    except sqlite3.Error as error:
        raise LifelogError(f"its database cannot be read: {str(error)[:100]}") from None


def _chats(db: sqlite3.Connection) -> dict[int, dict[str, str]]:
    """The payload fields of each chat. One person's SMS and iMessage chats have one identifier, and are one thread."""
    members, chats = defaultdict(list), {}
    for chat_id, address in db.execute(_MEMBERS) if "chat_handle_join" in _tables(db) else ():
        members[chat_id].append(str(address))
    for chat in map(dict, db.execute("SELECT ROWID AS number, * FROM chat")):
        key, people = text_in(chat, "chat_identifier") or text_in(chat, "guid"), sorted(members[chat["number"]])
        is_group = chat.get("style") == _GROUP_STYLE or len(people) > 1
        title = text_in(chat, "display_name") or (", ".join(people[:8]) if is_group else "") or key
        chats[chat["number"]] = {"thread": title, "thread_id": key, "thread_kind": "group" if is_group else "user"}
    return chats


def _attachment_labels(db: sqlite3.Connection) -> dict[int, list[str]]:
    labels = defaultdict(list)
    for row in map(dict, db.execute(_ATTACHMENTS) if _tables(db) >= {"attachment", "message_attachment_join"} else ()):
        name, kind = text_in(row, "transfer_name"), text_in(row, "mime_type").partition("/")[0]
        if not name.endswith(".pluginPayloadAttachment"):  # The picture of a link's preview.
            known = {"image": "[photo]", "video": "[video]", "audio": "[voice]"}.get(kind)
            labels[row["message_id"]].append(
                known or ("[voice]" if name.endswith(".caf") else f"[file] {name}".strip())
            )
    return labels


def _moment(value: object) -> datetime:
    """Since 2001, in nanoseconds, or in seconds before macOS 10.13."""
    with contextlib.suppress(OverflowError):
        if isinstance(value, int | float) and value > 0:
            return _APPLE_EPOCH + timedelta(microseconds=value // 1000 if value > 1e11 else value * 10**6)
    raise LifelogError("it has no date")


def _message(row: Row, chat: dict[str, str] | None, labels: list[str]) -> Item:
    if row.get("associated_message_type") in _TAPBACKS:
        return Skipped("tapbacks")
    if row.get("item_type") or row.get("is_system_message"):
        return Skipped("notices")
    address, ts = text_in(row, "address"), _moment(row.get("date"))
    changed_at = max(
        (at for key in ("date_edited", "date_retracted") if isinstance(at := row.get(key), int)), default=0
    )
    text = _with_labels(_words(row), labels)
    if not text and changed_at <= 0:
        return Skipped("empty messages")
    where = chat or {"thread": address or "Messages", "thread_id": address, "thread_kind": "user"}
    # The handle of one's own message is its recipient.
    who = {"is_self": True} if row.get("is_from_me") else {"sender": address or "Unknown"}
    guid = text_in(row, "guid") or digest(row.get("date"), address)
    payload: dict[str, Any] = {**where, **who, "text": text, "msg_id": digest(guid)}
    if changed_at > 0:
        payload["edited"] = _moment(changed_at).isoformat()
    if parent := text_in(row, "thread_originator_guid"):
        payload["quote"] = {"msg_id": digest(parent)}
    return Message(Event(f"imessage:{digest(guid)}", "imessage", "message", ts, payload))


def _words(row: Row) -> str:
    """Since macOS 13, `text` is often empty. An edited message may be in its history alone."""
    if text := _archived_text(row.get("attributedBody")) or text_in(row, "text"):
        return text
    history: object = None
    with contextlib.suppress(Exception):  # The parser raises many kinds, and the history is optional.
        history = plistlib.loads(row.get("message_summary_info") or b"")
    parts, unsent = value_in(history, "ec"), {str(part) for part in list_in(history, "rp")}
    kept = [list_in(parts, part) for part in (parts if isinstance(parts, dict) else ()) if part not in unsent]
    if text := " ".join(_archived_text(value_in(edits[-1], "t")) for edits in kept if edits):
        return text
    if row.get("attributedBody") and not _STRING.search(_bytes(row["attributedBody"])):
        raise LifelogError("its text is archived in a form that lifelog does not read")
    return ""


def _bytes(value: object) -> bytes:
    return value if isinstance(value, bytes) else b""


def _archived_text(archive: object) -> str:
    """The string of an `NSAttributedString` in a typedstream: the first in it, after its length.

    A length under 128 is one byte. A longer one is two or four bytes, after the byte 0x81 or 0x82.
    """
    if not (found := _STRING.search(data := _bytes(archive))) or found.end() == len(data):
        return ""
    tag, at = data[found.end()], found.end() + 1
    width = {0x81: 2, 0x82: 4}.get(tag, 0)
    length = int.from_bytes(data[at : at + width], "little") if width else tag
    return data[at + width : at + width + length].decode(errors="replace")


def _with_labels(words: str, labels: list[str]) -> str:
    """An attachment stands in the text as the object replacement character."""
    rest = words.replace(_OBJECT, " ").replace("\ufffd", " ").strip()
    return " ".join(filter(None, [*(labels or ["[media]"] if _OBJECT in words else labels), rest]))
