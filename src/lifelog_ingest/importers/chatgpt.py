"""`conversations.json` of a ChatGPT export."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in, value_in
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_ingest.chatgpt_markers import without_markers
from lifelog_ingest.export_fields import conversations_in, epoch_time, is_json_with
from lifelog_ingest.importers import Item, Message, Options, Problem, Skipped
from lifelog_ingest.payloads import parse_json

FORMAT = "ChatGPT"


def recognises(path: Path, head: str) -> bool:
    return is_json_with(head, "mapping", "author|current_node")


def read(path: Path, options: Options) -> Iterator[Item]:
    for number, conversation in enumerate(conversations_in(path, "mapping"), 1):
        if not isinstance(nodes := value_in(conversation, "mapping"), dict):
            yield Problem(f"conversation {number}", "it has no `mapping`")
            continue
        thread_id = text_in(conversation, "conversation_id") or text_in(conversation, "id")
        thread = {"thread": text_in(conversation, "title") or "ChatGPT", "thread_id": thread_id[:100]}
        shown, when = _shown(nodes, text_in(conversation, "current_node")), value_in(conversation, "create_time")
        yield from [Skipped("replaced by an edit")] * (len(nodes) - len(shown))
        before = ""
        for order, node in enumerate(shown):
            if not (message := value_in(nodes[node], "message")):
                continue
            when, role = value_in(message, "create_time") or when, text_in(message, "author", "role")
            if role not in ("user", "assistant") or not (text := _text(message)):
                yield Skipped("tool and system messages")
                continue
            who = {"is_self": True} if role == "user" else {"sender": "ChatGPT"}
            try:
                payload = {**thread, **who, "text": text, "order": order}
                event = Event(f"chatgpt:{digest(node, when)}", "chatgpt", "message", epoch_time(when), payload)
                # Some kinds were once passed over, and so have no tombstone of their own.
                yield Message(event, "" if _has_parts(message) else before)
                before = event.uid if _has_parts(message) else before
            except LifelogError as error:
                yield Problem(f"conversation {number}, message {order}", str(error))


def _shown(nodes: dict[str, Any], last: str) -> list[str]:
    """A conversation is a tree. This is the branch that was left on the screen."""
    branch: dict[str, None] = {}
    while last in nodes and last not in branch:
        branch[last], last = None, text_in(nodes[last], "parent")
    return list(reversed(branch)) or list(nodes)


def _has_parts(message: object) -> bool:
    return text_in(message, "recipient") in ("", "all") and bool(list_in(message, "content", "parts"))


def _text(message: object) -> str:
    if value_in(message, "metadata", "is_visually_hidden_from_conversation"):
        return ""
    parts = (text_in(part) or text_in(part, "text") for part in list_in(message, "content", "parts"))
    text, recipient = "\n".join(parts) or text_in(message, "content", "text"), text_in(message, "recipient")
    if recipient == "canmore.create_textdoc":
        return _canvas(text)
    is_said = _has_parts(message) or text_in(message, "content", "content_type") == "text"
    return without_markers(text).strip() if is_said and recipient in ("", "all") else ""


def _canvas(call: str) -> str:
    """A document that was written beside the chat. The reply itself then holds none of it."""
    with contextlib.suppress(LifelogError):
        if content := text_in(document := parse_json(call), "content"):
            return without_markers(f"[canvas] {text_in(document, 'name')}\n{content}").strip()
    return ""
