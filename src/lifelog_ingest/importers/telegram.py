"""Telegram Desktop's JSON export, of one chat or of the whole account."""

import contextlib
import functools
import re
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path
from typing import Any

from lifelog_core.days import checked, parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in, value_in
from lifelog_core.records import Event
from lifelog_core.sources.chat.labels import forward_label
from lifelog_ingest.attachments import attachment_in, file_in
from lifelog_ingest.export_fields import epoch_time, is_json_with, json_parts
from lifelog_ingest.importers import Companion, Item, Message, Options, Problem, Skipped

FORMAT = "Telegram"
_CHAT = r"(?:(?:left_)?chats\.list\.item\.)?"
_PART = functools.lru_cache(1000)(
    re.compile(rf"{_CHAT}(name|type|id|messages\.item)|personal_information\.(user_id)").fullmatch
)
_OWNER = "user_id"
_DIRECT = ("personal_chat", "bot_chat")


def recognises(path: Path, head: str) -> bool:
    whole = is_json_with(head, "about", "personal_information|chats") and "telegram" in head.lower()
    return whole or is_json_with(head, "messages", "date|date_unixtime", "from|actor|text_entities", "id")


def _field(prefix: str) -> str:
    return (found[1] or found[2]) if (found := _PART(prefix)) else ""


def read(path: Path, options: Options) -> Iterator[Item]:
    chat: dict[str, Any] = {}
    owner, number, in_messages = "", 0, False
    as_earlier = options.with_earlier_me("telegram")
    for prefix, value in json_parts(path, _PART):
        if (field := _field(prefix)) == _OWNER:
            owner = f"user{value}"
        elif field in ("name", "type", "id"):
            # A chat with no messages is followed at once by the next.
            chat = {} if in_messages or field in chat else chat
            chat[field], in_messages = value, False
        else:
            if prefix == "messages.item" and not in_messages and not chat.keys() >= {"name", "id"}:  # Reordered keys.
                chat = dict(json_parts(path, {"name", "type", "id"}.__contains__))
            number, in_messages = number + 1, True
            try:
                # Elsewhere the export itself shows who the owner is, and a namesake must not be taken for them.
                is_owner_shown = owner or chat.get("type") in _DIRECT
                yield (item := _message(value, chat, owner, options if is_owner_shown else as_earlier))
                if isinstance(item, Message):
                    yield from _files(value, path.parent, item.event.uid)
            except LifelogError as error:
                yield Problem(f"message {number}", str(error))


def _message(message: object, chat: dict[str, Any], owner: str, options: Options) -> Item:
    if text_in(message, "type") == "service":
        return Skipped("notices")
    if not text_in(message, "id"):
        raise LifelogError("it has no id")
    # `date` is in the zone of whichever computer made the export.
    unix = value_in(message, "date_unixtime")
    ts = epoch_time(unix) if unix else parse_time(text_in(message, "date"), options.zone)
    pieces = (part if isinstance(part, str) else text_in(part, "text") for part in list_in(message, "text"))
    text = text_in(message, "text") or "".join(pieces)
    if not (text := f"{_label(message)} {text}".strip()):
        return Skipped("empty messages")
    # What is added here goes around the text, so that importing again mends a message that was stored without it.
    text = "\n".join([text, *_not_in_text(message)])
    if isinstance(message, dict) and "forwarded_from" in message:  # It is null if the author's account is deleted.
        text = f"{forward_label(text_in(message, 'forwarded_from'))} {text}"
    sender, thread_id = text_in(message, "from") or "Deleted account", text_in(chat, "id")
    kind, from_id = text_in(chat, "type"), text_in(message, "from_id")
    unnamed = "Saved messages" if kind == "saved_messages" else "Deleted account"
    payload = {"thread": text_in(chat, "name") or unnamed, "thread_id": thread_id, "sender": sender}
    # An export of one chat does not say who the owner is, but a direct chat has the other person's id.
    other = kind in _DIRECT and not owner and from_id.startswith("user") and from_id != f"user{thread_id}"
    is_own = (owner and from_id == owner) or (other and thread_id) or (kind == "saved_messages" and not owner)
    own = {"is_self": True} if is_own else options.own(sender)
    uid = f"telegram:{thread_id or payload['thread'][:100]}:{text_in(message, 'id')[:40]}"
    return Message(Event(uid, "telegram", "message", ts, {**payload, "text": text, **own, **_edit(message, options)}))


def _not_in_text(message: object) -> Iterator[str]:
    """What a message shows besides its text: a poll's answers, a checklist, a contact, a place and links' addresses."""
    for answer in (*list_in(message, "poll", "answers"), *list_in(message, "todo_list", "answers")):
        yield f"- {text_in(answer, 'text')}"
    contact = (text_in(message, "contact_information", key) for key in ("first_name", "last_name", "phone_number"))
    point = (text_in(message, "location_information", key) for key in ("latitude", "longitude"))
    place = (text_in(message, "place_name"), text_in(message, "address"), *point)
    yield from filter(None, (" ".join(filter(None, contact)), ", ".join(filter(None, place))))
    yield from dict.fromkeys(filter(None, (text_in(part, "href") for part in list_in(message, "text"))))


def _files(message: object, folder: Path, uid: str) -> Iterator[Item]:
    """A file that was not exported has a sentence for its name, and is not found."""
    name = text_in(message, "photo") or text_in(message, "file")
    if text_in(message, "media_type") in ("sticker", "animation"):
        if sticker := file_in(folder, name):
            yield from (Companion(sticker), Skipped("stickers"))
    elif name and (attachment := attachment_in(folder, name, uid)):
        yield attachment
    if thumbnail := file_in(folder, text_in(message, "thumbnail")):
        yield Companion(thumbnail)


def _edit(message: object, options: Options) -> dict[str, str]:
    """The time of its last edit. Old exports write 1970 for a message that was never edited."""
    with contextlib.suppress(LifelogError):
        unix = value_in(message, "edited_unixtime")
        if unix or text_in(message, "edited"):
            edited = epoch_time(unix) if unix else parse_time(text_in(message, "edited"), options.zone)
            return {"edited": checked(edited, options.zone).astimezone(UTC).isoformat()}
    return {}


def _label(message: object) -> str:
    if question := text_in(message, "poll", "question"):
        return f"[poll] {question}"
    if title := text_in(message, "todo_list", "title"):
        return f"[checklist] {title}"
    kinds = (key for key in ("photo", "file", "location_information", "contact_information") if value_in(message, key))
    kind = (text_in(message, "media_type") or next(kinds, "")).partition("_")[0]
    return f"[{kind}] {text_in(message, 'sticker_emoji') or text_in(message, 'file_name')}".strip() if kind else ""
