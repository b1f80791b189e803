"""`conversations.json` of a Claude export."""

from collections.abc import Iterator
from pathlib import Path

from lifelog_core.days import parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_ingest.export_fields import conversations_in, is_json_with
from lifelog_ingest.importers import Item, Message, Options, Problem, Skipped

FORMAT = "Claude"
_LONGEST_ATTACHMENT = 100_000
_MOST_ATTACHED = 1_000_000


def recognises(path: Path, head: str) -> bool:
    return is_json_with(head, "chat_messages")


def read(path: Path, options: Options) -> Iterator[Item]:
    for number, conversation in enumerate(conversations_in(path, "chat_messages"), 1):
        thread = {"thread": text_in(conversation, "name") or "Claude", "thread_id": text_in(conversation, "uuid")[:100]}
        messages = list_in(conversation, "chat_messages")
        for order, message in enumerate(messages, 1):
            written, attached = _written(message), "\n\n".join(_attached(message))[:_MOST_ATTACHED]
            if not (text := f"{written}\n\n{attached}".strip()):
                yield Skipped("empty messages")
                continue
            who = {"is_self": True} if text_in(message, "sender") == "human" else {"sender": "Claude"}
            uid = f"claude:{text_in(message, 'uuid')[:100] or digest(thread['thread_id'], order, written or text)}"
            try:
                ts = parse_time(text_in(message, "created_at") or text_in(conversation, "created_at"), options.zone)
                event = Event(uid, "claude", "message", ts, {**thread, **who, "text": text, "order": order})
                beside = messages[order] if order < len(messages) else messages[order - 2]
                yield Message(event, "" if written else f"claude:{text_in(beside, 'uuid')[:100]}")
            except LifelogError as error:
                yield Problem(f"conversation {number}, message {order}", str(error))


def _written(message: object) -> str:
    """Where there are blocks, `text` also holds the model's thinking and its tools' output."""
    blocks = list_in(message, "content")
    texts = [text_in(block, "text") for block in blocks if text_in(block, "type") == "text"]
    return ("\n\n".join(texts) if blocks else text_in(message, "text")).strip()


def _attached(message: object) -> Iterator[str]:
    """What was spoken, pasted or attached, and the documents that Claude wrote beside its reply."""
    for block in list_in(message, "content"):
        if text_in(block, "type") == "voice_note":
            yield text_in(block, "text")
        elif text_in(block, "name") == "artifacts" and (content := text_in(block, "input", "content")):
            yield f"[artifact] {text_in(block, 'input', 'title')}\n{content[:_LONGEST_ATTACHMENT]}"
    for attachment in list_in(message, "attachments"):
        if content := text_in(attachment, "extracted_content").strip():
            name = text_in(attachment, "file_name")
            label = "[pasted]" if name == "" or name.startswith("paste") else f"[file] {name}"
            yield f"{label}\n{content[:_LONGEST_ATTACHMENT]}"
