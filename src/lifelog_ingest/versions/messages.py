"""Versions of messages that have an id: those of Telegram, Slack, ChatGPT and the like."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lifelog_core.records import Event
from lifelog_ingest.importers import Message, PlainItem, Skipped
from lifelog_ingest.versions.history import as_stored, histories, normal_text, revision, same_text
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import forgotten_uids, revisions_of

_READER = 2
"""Stored with each message. Raise it when an importer reads texts better: the next import then mends them."""
_OPENS_MARKER = re.compile(r"\s*(?:[\ue200-\ue20f【]|:contentReference)")


def resolve(home: Home, messages: Sequence[Message]) -> Iterator[PlainItem]:
    originals = home.ledger.events_by_uid([message.event.uid for message in messages])
    stored = histories([*originals, *revisions_of(home.ledger, [event.uid for event in originals], "message")])
    forgotten = forgotten_uids(home.ledger, [message.beside for message in messages if message.beside])
    for message in messages:
        event = replace(message.event, payload=message.event.payload | {"reader": _READER})
        history = stored.get(event.uid)
        if history and _is_newer(event, history[-1]):
            newer = revision(history, event)
            history.append(replace(newer, payload=newer.payload | {"reader": _READER}))
            yield history[-1]
        elif history:
            yield event
        elif message.beside in forgotten:
            yield Skipped("part of a forgotten chat")
        elif event.text("edited") and not event.text("text"):
            yield Skipped("deleted messages")
        else:
            stored[event.uid] = [event]  # A file may hold a message and its edits.
            yield event


def _is_newer(incoming: Event, current: Event) -> bool:
    """The later edit wins. Without one, a reply wins over its own beginning, exported while it was being written.

    So does any other reading of a message that was stored by an earlier reader.
    """
    if incoming.text("edited") < current.text("edited"):
        return False
    if incoming.text("edited") > current.text("edited") > "":
        return True
    if incoming.text("text") == current.text("text"):
        return False
    new, old = as_stored(incoming.text("text")), normal_text(current.text("text"))
    if new == old:
        return False
    if incoming.text("edited") > current.text("edited") or new.startswith(old):
        return True
    is_cut_off = old.startswith(new) and not _OPENS_MARKER.match(old, len(new))
    return current.payload.get("reader") != _READER and not is_cut_off and not same_text(old, new)
