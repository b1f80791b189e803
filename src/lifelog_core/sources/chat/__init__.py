"""Chat messages of any service: one episode for each thread and day."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on, newest_texts, sent_order
from lifelog_core.event_payloads import is_direct, sender_of, thread_of, value_in
from lifelog_core.fingerprints import normalized
from lifelog_core.records import OWNER, Event
from lifelog_core.routing import Lane, Route, revised_uid
from lifelog_core.source_declarations import EpisodeKind, EventType, FindForgotten, JournalSection, Source, StoredEvents
from lifelog_core.sources.chat import whatsapp
from lifelog_core.sources.chat.attachments import PHOTO, VOICE_NOTE, with_attachments
from lifelog_core.sources.chat.labels import is_own_words

ASSISTANT_SOURCES = ("chatgpt", "claude")
"""The other party of their chats is a program, which waits for no reply."""


def recalled_uid(undo: Event) -> str | None:
    parts = [undo.text(field) for field in ("thread_kind", "thread_id", "msg_id")]
    return ":".join([undo.source, "msg", *parts]) if all(parts) else None


def _route_message(message: Event) -> Route:
    return Route((Lane.TEXT,), about=revised_uid(message), provisional=message.payload.get("skipped") is True)


def _quote_fingerprint(message: Event, quoted: object) -> str:
    """How a message of this one's thread is known, by the `msg_id` in its payload or in a reply's `quote`."""
    message_id = value_in(quoted, "msg_id")
    return f"quoted {message.source} {thread_of(message)} {message_id}" if message_id else ""


def _tombstones(messages: Sequence[Event], stored: StoredEvents) -> Iterator[str]:
    for message in messages:
        yield from whatsapp.fingerprints(message, whatsapp.ZONE_STEPS)
        yield from filter(None, [_quote_fingerprint(message, message.payload), whatsapp.nameless_fingerprint(message)])


def _without_forgotten(messages: Sequence[Event], find_forgotten: FindForgotten) -> Iterator[Event | None]:
    """A reply loses its quote of a forgotten message, and a forgotten message under a new name is dropped."""
    renamed = whatsapp.forgotten_under_other_name(messages, find_forgotten)
    quotes = [_quote_fingerprint(message, message.payload.get("quote")) for message in messages]
    forgotten = find_forgotten(filter(None, quotes))
    for message, quote in zip(messages, quotes, strict=True):
        if message.uid in renamed:
            yield None
        elif quote in forgotten:
            yield replace(message, payload={key: value for key, value in message.payload.items() if key != "quote"})
        else:
            yield message


def _whole_thread(own: Sequence[Event], same_days: Sequence[Event], stored: StoredEvents) -> list[Event]:
    """All of the thread's messages on those days, even those with no turn, such as recalled ones."""
    threads = {(message.source, thread_of(message)) for message in filter(MESSAGE.has, own)}
    return [message for message in filter(MESSAGE.has, same_days) if (message.source, thread_of(message)) in threads]


MESSAGE = EventType(
    "message",
    ("thread", "thread_id", "thread_kind", "sender", "from_name", "from_id", "is_self", "text", "msg_id", "quote"),
    _route_message,
    is_message=True,
    fingerprints=whatsapp.fingerprints,
    tombstones=_tombstones,
    without_forgotten=_without_forgotten,
)
CONTACT = EventType(
    "contact",
    ("thread_id", "thread_kind", "name"),
    names_thread=True,
    fingerprints=lambda contact: [f"contact {contact.source} {thread_of(contact)} {normalized(contact.text('name'))}"],
)
RECALL = EventType(
    "undo",
    ("thread_id", "thread_kind", "msg_id"),
    lambda undo: Route((Lane.TEXT,), about=recalled_uid(undo)),
    hides_older=True,
)
CHAT = EpisodeKind(
    "chat",
    JournalSection("Chats", "chat", 30, ("Tin nhắn", "cuộc nhắn tin"), total="messages"),
    taking_part="chatted",
    threaded=True,
    names_in_title=whatsapp.senders_in_title,
    is_own_words=is_own_words,
    divisible=True,
    also_forgotten=_whole_thread,
)


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    recalls = {uid: undo for undo in filter(RECALL.has, events) if (uid := recalled_uid(undo))}
    threads: dict[tuple[str, str], list[Event]] = defaultdict(list)
    for message in sorted(events_on(events, day, zone, MESSAGE), key=sent_order):
        threads[message.source, thread_of(message)].append(message)
    files: dict[str, list[Event]] = defaultdict(list)
    for file in sorted(events_on(events, day, zone, PHOTO, VOICE_NOTE), key=lambda file: file.position):
        files[file.text("message")].append(file)
    for (_, thread), sent in threads.items():
        texts = newest_texts(sent)
        shown = [message for message in sent if texts.get(message.uid, "").strip() and message.uid not in recalls]
        own_recalls = [recalls[message.uid] for message in sent if message.uid in recalls]
        if shown or own_recalls:
            turns = (DraftTurn(message, sender_of(message), texts[message.uid]) for message in shown)
            said = [part for turn in turns for part in with_attachments(turn, files.get(turn.event.uid, ()))]
            unsaid = [*sent, *own_recalls, *(file for message in sent for file in files.get(message.uid, ()))]
            yield EpisodeDraft(CHAT.name, _title(sent) or thread, said, {"thread": thread}, unsaid=unsaid)


def _title(sent: Sequence[Event]) -> str:
    """A direct chat that has only an id is named for the other person."""
    received = (message for message in reversed(sent) if is_direct(message) and sender_of(message) != OWNER)
    return sent[-1].text("thread") or next((message.text("from_name") for message in received), "")


SOURCE = Source((MESSAGE, CONTACT, RECALL, PHOTO, VOICE_NOTE), (CHAT,), drafts)
