"""A Slack export: a folder for each conversation with a file for each day, beside lists of users and channels."""

import contextlib
import functools
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in, value_in
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_ingest.export_fields import epoch_time, is_json_with, json_parts
from lifelog_ingest.importers import Item, Message, Options, Problem, Skipped

FORMAT = "Slack"
FIRST_RESORT = True
_USER_LISTS = ("users.json", "org_users.json")
_CONVERSATION_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_OTHER_LISTS = ("integration_logs", "canvases", "lists", "file_conversations", "huddle_transcripts", "content_flags")
_METADATA = {*_USER_LISTS, *_CONVERSATION_LISTS, *(f"{name}.json" for name in _OTHER_LISTS)}
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
_MARKUP = re.compile(r"<([^<>|\n]{1,2000})(?:\|([^<>]{0,2000}))?>")
_NOTICE = re.compile(r"(?:channel|group)_\w+|(?:un)?pinned_item|bot_(?:add|remove|enable|disable)|\w+_notification.*")


class _Conversation(NamedTuple):
    id: str
    name: str = ""
    members: tuple[str, ...] = ()
    is_direct: bool = False


@dataclass
class _Workspace:
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """Each user's names and address, by id. The first is the one shown."""
    by_folder: dict[str, _Conversation] = field(default_factory=dict)
    channels: dict[str, str] = field(default_factory=dict)

    def name(self, user: str) -> str:
        return next(iter(self.aliases.get(user, ())), "")

    def owners(self, options: Options) -> set[str]:
        """The users that `me` names; else the one who is in every direct chat, as in an export of one's own."""
        direct = [set(chat.members) for chat in self.by_folder.values() if chat.is_direct]
        if not options.me and direct and len(common := set.intersection(*direct) - {"USLACKBOT"}) == 1:
            return common
        options = options.with_earlier_me("slack")
        return {user for user, names in self.aliases.items() if options.me and any(map(options.own, [user, *names]))}


def _is_metadata(path: Path) -> bool:
    return path.name in _METADATA and all(
        any(path.with_name(name).exists() for name in names) for names in (_USER_LISTS, _CONVERSATION_LISTS)
    )


def recognises(path: Path, head: str) -> bool:
    if _is_metadata(path) or (head.split() in (["[]"], ["[", "]"]) and _DAY_FILE.fullmatch(path.name)):
        return True
    is_list = head.lstrip().startswith("[") and is_json_with(head, "user|subtype|bot_id")
    return is_list and bool(re.search(r'"ts"\s*:\s*"\d{9,10}\.\d{6}"', head) and re.search(r'"message"', head))


def _listed(path: Path) -> Iterator[Any]:
    try:
        yield from (record for _, record in json_parts(path, "item".__eq__))
    except LifelogError as error:
        raise LifelogError(f"the export's {path.name} cannot be read: {error}") from None


@functools.lru_cache(2)
def _workspace(lists: tuple[tuple[Path, int], ...]) -> _Workspace:
    """Each list comes with the time of its last change, which keeps the cache fresh."""
    workspace = _Workspace()
    for path, _ in lists:
        for record in _listed(path):
            key, name = text_in(record, "id"), text_in(record, "name")
            if path.name in _USER_LISTS:
                real, shown, email = (
                    text_in(record, "profile", part) for part in ("real_name", "display_name", "email")
                )
                workspace.aliases[key] = list(filter(None, [real, text_in(record, "real_name"), shown, name, email]))
                continue
            is_channel = path.name in ("channels.json", "groups.json")
            members = () if is_channel else tuple(map(text_in, list_in(record, "members")))
            conversation = _Conversation(key, f"#{name}" if is_channel else "", members, path.name == "dms.json")
            workspace.by_folder[name or key], workspace.channels[key] = conversation, name
    return workspace


def read(path: Path, options: Options) -> Iterator[Item]:
    if _is_metadata(path):
        yield Skipped("lists of users and channels")
        return
    folder = path.resolve().parent
    lists = (folder.with_name(name) for name in (*_USER_LISTS, *_CONVERSATION_LISTS) if folder.name)
    workspace = _workspace(tuple((file, file.stat().st_mtime_ns) for file in lists if file.is_file()))
    conversation = workspace.by_folder.get(folder.name) or _Conversation(digest(folder.name), f"#{folder.name}")
    owners = workspace.owners(options)
    others = ", ".join(workspace.name(user) or user for user in conversation.members if user not in owners)
    where = {"thread": conversation.name or others or "Notes to self", "thread_id": conversation.id}
    where["thread_kind"] = "user" if conversation.is_direct and owners & set(conversation.members) else "group"
    number = 0
    for number, (_, record) in enumerate(json_parts(path, "item".__eq__), 1):
        try:
            yield _message(record, where, workspace, owners, options)
        except LifelogError as error:
            yield Problem(f"message {number}", str(error))
    if not number:
        yield Skipped("empty days")


def _message(record: Any, where: dict[str, str], workspace: _Workspace, owners: set[str], options: Options) -> Item:
    subtype, edited = text_in(record, "subtype"), text_in(record, "edited", "ts")
    if _NOTICE.fullmatch(subtype):
        return Skipped("notices")
    message, sent = record, text_in(record, "ts")
    if subtype in ("message_changed", "message_deleted", "tombstone"):  # Its `ts` is then that of the change.
        message, edited = value_in(record, "message") or record, sent
        earlier = [("message", "ts"), ("original", "ts"), ("original_ts",), ("deleted_ts",), ("previous_message", "ts")]
        sent = next(filter(None, (text_in(record, *keys) for keys in earlier)), sent)
    is_deleted = subtype in ("message_deleted", "tombstone")
    text = "" if is_deleted else _text(message, workspace)
    if not text and not is_deleted:
        return Skipped("empty messages")
    user = text_in(message, "user") or text_in(record, "original", "user") or text_in(record, "comment", "user")
    names = [("user_profile", "real_name"), ("user_profile", "name"), ("username",), ("bot_profile", "name")]
    sender = workspace.name(user) or next(filter(None, (text_in(message, *keys) for keys in names)), user or "Bot")
    is_own = user in owners or (user not in workspace.aliases and (options.own(sender) or options.own(user)))
    payload: dict[str, Any] = {**where, "sender": sender, "text": text, "msg_id": sent}
    if is_own:
        payload["is_self"] = True
    if (parent := text_in(message, "thread_ts")) and parent != sent:
        payload["quote"] = {"msg_id": parent}
    with contextlib.suppress(LifelogError):
        payload["edited"] = epoch_time(edited).isoformat()
    return Message(Event(f"slack:{digest(where['thread_id'], sent)}", "slack", "message", epoch_time(sent), payload))


def _text(message: object, workspace: _Workspace) -> str:
    written = text_in(message, "text") or " ".join(_block_texts(list_in(message, "blocks")))
    attached = []
    for attachment in list_in(message, "attachments"):
        words = text_in(attachment, "text") or text_in(attachment, "fallback") or text_in(attachment, "title")
        if value_in(attachment, "is_share") or value_in(attachment, "is_msg_unfurl"):
            attached.append(f"[shared from {text_in(attachment, 'author_name') or 'someone'}] {words}")
        elif not text_in(attachment, "from_url") and not text_in(attachment, "original_url"):  # Else a link's preview.
            attached.append(words)
    files = [f"[file] {text_in(file, 'name')}".strip() for file in list_in(message, "files")]
    whole = "\n".join(filter(None, [written, *attached, *files]))
    plain = _MARKUP.sub(lambda found: _shown(found[1], found[2] or "", workspace), whole)
    return re.sub("&(?:amp|lt|gt);", lambda entity: html.unescape(entity[0]), plain).strip()


def _block_texts(node: object) -> Iterator[str]:
    """An app's message may be in blocks alone."""
    if isinstance(node, list):
        yield from (text for inner in node for text in _block_texts(inner))
    elif isinstance(node, dict):
        yield from filter(None, [text_in(node, "text")])
        yield from _block_texts([node.get(key) for key in ("text", "fields", "elements")])


def _shown(target: str, label: str, workspace: _Workspace) -> str:
    """A mention, a channel or a link, as Slack shows it."""
    if target.startswith("@"):
        return f"@{workspace.name(target[1:]) or label or target[1:]}"
    if target.startswith("#"):
        return f"#{workspace.channels.get(target[1:]) or label or target[1:]}"
    if target.startswith("!"):
        return label or f"@{target[1:].partition('^')[0]}"
    address = re.sub("^(?:mailto|tel):", "", target)
    return address if label in address else f"{label} ({address})"
