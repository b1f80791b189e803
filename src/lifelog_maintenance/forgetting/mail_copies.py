"""Copies of erased mail in other mails: a forward's text, and a file that was sent on."""

from collections.abc import Collection, Iterator
from datetime import datetime

from lifelog_core.fingerprints import DISTINCTIVE_LENGTH, normalized
from lifelog_core.records import Event
from lifelog_core.sources.documents import scan_of
from lifelog_core.sources.mail import ATTACHMENT, MAIL, MAIL_SOURCE, QUOTATION, SIGNATURE
from lifelog_resources.ledger import Ledger


def later_copies(ledger: Ledger, erased: Collection[Event]) -> Iterator[Event]:
    """The quotations and attachments that stay, and repeat what an earlier one of these mails held."""
    first_seen: dict[str, datetime] = {}
    for event in sorted(erased, key=lambda event: event.ts, reverse=True):
        if MAIL.has(event) or SIGNATURE.has(event) or ATTACHMENT.has(event):
            first_seen |= dict.fromkeys(_contents(event), event.ts)
    uids = {event.uid for event in erased}
    for other in ledger.events_of_type(MAIL_SOURCE, [QUOTATION.name, ATTACHMENT.name]) if first_seen else ():
        if other.uid not in uids and any(first_seen.get(key, other.ts) < other.ts for key in _contents(other)):
            yield other


def _contents(event: Event) -> list[str]:
    """A file as a whole, and a mail by each of its long lines."""
    if ATTACHMENT.has(event):
        return [f"file {scan_of(event) or normalized(event.text('text'))}"]
    lines = map(normalized, event.text("text").split("\n"))
    return [f"line {line}" for line in lines if len(line) >= DISTINCTIVE_LENGTH]
