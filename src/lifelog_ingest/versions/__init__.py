"""Telling whether an imported item is new, already known, or a newer version of a stored one.

Stored events never change. A newer version is one more event, whose `revises` names the item's first event, so that it
reaches that event's day and is forgotten with it. An item that is already known is passed on as its stored event, which
the ledger then ignores.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from lifelog_ingest.document_text import KeptDocument
from lifelog_ingest.importers import (
    CalendarSeries,
    Cue,
    Document,
    Item,
    Member,
    Message,
    Occurrence,
    PlainItem,
    SessionTurn,
    Version,
    WhatsAppMessage,
)
from lifelog_ingest.mail.parsing import Mail
from lifelog_ingest.versions import calendar_series, calendars, cues, documents, messages, session_turns, whatsapp
from lifelog_ingest.versions.mail import MailResolver
from lifelog_resources.home import Home

_BLOCK_CHARACTERS = 20_000_000
_Resolver = Callable[[Home, Sequence[Any]], Iterable[PlainItem]]
_RESOLVERS: dict[type, _Resolver] = {
    CalendarSeries: calendar_series.resolve,
    Cue: cues.resolve,
    Document: documents.resolve,
    KeptDocument: documents.resolve_kept,
    Message: messages.resolve,
    Occurrence: calendars.resolve,
    SessionTurn: session_turns.resolve,
    WhatsAppMessage: whatsapp.resolve,
}


def resolve_versions(home: Home, items: Iterable[Item]) -> Iterator[PlainItem]:
    """The items of one file, with each `Version` turned into the events that it calls for."""
    block: list[Version] = []
    characters = 0
    mail = MailResolver(home)  # It remembers earlier blocks.
    resolvers: dict[type, _Resolver] = {**_RESOLVERS, Mail: lambda _, mails: mail.resolve(mails)}

    def resolved(block: Sequence[Version]) -> Iterable[PlainItem]:
        return resolvers[type(block[0])](home, block) if block else ()

    for item in items:
        is_other_kind = isinstance(item, Version) and block and type(item) is not type(block[0])
        if is_other_kind or isinstance(item, Member):  # Each file of an archive is judged, and reported, alone.
            yield from resolved(block)
            block, characters = [], 0
        if not isinstance(item, Version):
            yield item
            continue
        block.append(item)
        characters += item.size if isinstance(item, Mail) else len(item.event.text("text"))
        if len(block) >= item.BLOCK_SIZE or characters >= _BLOCK_CHARACTERS:
            yield from resolved(block)
            block, characters = [], 0
    yield from resolved(block)
