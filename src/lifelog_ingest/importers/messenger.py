"""Messenger and Instagram threads as Meta exports them in JSON, and Messenger's download of encrypted chats."""

import contextlib
import functools
import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in, value_in
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_ingest.attachments import attachment_in
from lifelog_ingest.export_fields import epoch_time, is_json_with, json_parts
from lifelog_ingest.importers import Item, Message, Options, Problem, Skipped

FORMAT = "Messenger or Instagram"
_HEADER = {"participants", "title", "thread_path", "threadName"}
_MEDIA = {"photos": "photo", "videos": "video", "audio_files": "voice", "gifs": "gif", "files": "file"}
_MEDIA |= {"sticker": "sticker", "media": "media"}
_NOTICE_TYPES = ("Subscribe", "Unsubscribe")
_REACTION = re.compile(r"(?:.{1,80} )?(?:[Rr]eacted \W{1,12} to your message|[Ll]iked a message)\.?")
_ATTACHED = re.compile(r".{1,80} sent (?:an attachment|a link|a photo|a video|a voice message|a sticker)\.")
_EDITED = " (edited)"
_THREADS_ASKED = 30


class _Thread(NamedTuple):
    id: str
    title: str
    people: tuple[str, ...]

    @property
    def owner(self) -> str:
        """A direct chat is titled with the other person's name."""
        others = [name for name in self.people if name != self.title]
        return others[0] if len(self.people) == 2 and len(others) == 1 else ""


def recognises(path: Path, head: str) -> bool:
    exported = is_json_with(head, "participants", "sender_name", "timestamp_ms")
    return exported or is_json_with(head, "participants", "threadName") or _is_empty_thread(head)


def _is_empty_thread(head: str) -> bool:
    return is_json_with(head, "participants", "messages", "thread_path")


def _mended(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own. Text that it did not treat so is left alone."""
    with contextlib.suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _thread(path: Path) -> _Thread:
    header: dict[str, Any] = {}
    with contextlib.suppress(LifelogError):  # A file that is cut off is reported when its messages are read.
        header.update(json_parts(path, _HEADER.__contains__))
    people = tuple(_mended(text_in(person) or text_in(person, "name")) for person in list_in(header, "participants"))
    if name := text_in(header, "threadName"):
        title = re.sub(r"_\d+$", "", _mended(name))  # Its number differs from one download to the next.
        return _Thread(digest(title, *sorted(people) if len(people) == 2 else ()), title, people)
    # `inbox/lantran_1234`: the folder and the name can change, and the number cannot.
    place = (text_in(header, "thread_path") or path.resolve().parent.name).rpartition("/")[2]
    number = place.rpartition("_")[2]
    title = _mended(text_in(header, "title")) or ", ".join(people[:-1]) or "Deleted account"
    return _Thread(number.lower() if number.isdecimal() else digest(place.lower()), title, people)


@functools.lru_cache(8)
def _owners_in(folder: Path, pattern: str, changed_at: int) -> tuple[str, ...]:
    """The owner's name in the first direct chat of this folder. `changed_at` keeps the cache fresh."""
    with contextlib.suppress(OSError):
        for path in islice(folder.glob(pattern), _THREADS_ASKED):
            if owner := _thread(path).owner:
                return (owner,)
    return ()


def _owners(path: Path, thread: _Thread) -> tuple[str, ...]:
    """A group does not show who the owner is, but a direct chat beside it does."""
    if thread.owner:
        return (thread.owner,)
    is_in_folder = re.fullmatch(r"message(_\d+)?\.json", path.name)
    folder, pattern = (path.resolve().parent.parent, "*/message_1.json") if is_in_folder else (path.parent, "*_*.json")
    return _owners_in(folder, pattern, folder.stat().st_mtime_ns)


def read(path: Path, options: Options) -> Iterator[Item]:
    thread = _thread(path)
    source = "instagram" if "instagram" in "/".join(path.resolve().parts[-6:-2]).lower() else "messenger"
    owners = _owners(path, thread)
    options = options if owners else options.with_earlier_me(source)
    where = {"thread": thread.title, "thread_id": thread.id, "thread_kind": "user" if thread.owner else "group"}
    in_millisecond: Counter[str] = Counter()
    for number, (_, message) in enumerate(json_parts(path, "messages.item".__eq__), 1):
        sent = text_in(message, "timestamp_ms") or text_in(message, "timestamp")
        repeat = in_millisecond[sent]
        in_millisecond = Counter({sent: repeat + 1})
        try:
            ts = epoch_time(sent)
        except LifelogError as error:
            yield Problem(f"message {number}", str(error))
            continue
        sender = _mended(text_in(message, "sender_name") or text_in(message, "senderName")) or "Deleted account"
        payload = {**where, "sender": sender, **({"is_self": True} if sender in owners else options.own(sender))}
        # Meta gives no time for an edit or an unsending. They only have to come in this order.
        if value_in(message, "is_unsent") is True or value_in(message, "isUnsent") is True:
            payload |= {"text": "", "edited": (ts + timedelta(seconds=1)).isoformat()}
        elif text := _text(message):
            payload |= {"text": text.removesuffix(_EDITED)}
            payload |= {"edited": ts.isoformat()} if text.endswith(_EDITED) else {}
        else:
            yield Skipped("notices and reactions")
            continue
        # Without the source, which a file that was moved out of its folder no longer shows.
        uid = f"meta:{digest(thread.id, sent, repeat)}"
        yield Message(Event(uid, source, "message", ts, payload))
        yield from filter(None, (attachment_in(path.parent, name, uid) for name in _file_names(message)))
    if not in_millisecond:
        yield Skipped("empty chats")


def _file_names(message: object) -> Iterator[str]:
    """Each `uri` starts at the top of the export. Its last two parts lead there from the thread's file."""
    for field in ("photos", "videos", "audio_files", "media"):
        yield from ("/".join(text_in(file, "uri").split("/")[-2:]) for file in list_in(message, field))


def _text(message: object) -> str:
    words = _mended(text_in(message, "content") or text_in(message, "text")).strip()
    if text_in(message, "type") in _NOTICE_TYPES or _REACTION.fullmatch(words):
        return ""
    if seconds := text_in(message, "call_duration"):
        return "[missed call]" if value_in(message, "missed") is True or seconds == "0" else f"[call, {seconds} s]"
    labels = [f"[{label}]" for field, label in _MEDIA.items() if value_in(message, field)]
    link, caption = (_mended(text_in(message, "share", field)) for field in ("link", "share_text"))
    if _ATTACHED.fullmatch(words):
        words = "" if labels or link or caption else "[media]"
    shared = [] if link in words and not caption else ["[link]", "" if link in words else link]
    return " ".join(filter(None, [*labels, words, *shared, caption]))
