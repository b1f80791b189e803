"""Address books. Each card is an episode of one turn, which is searched and cited, but is no part of any day."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on
from lifelog_core.event_payloads import sender_of
from lifelog_core.fingerprints import normalized
from lifelog_core.records import Event
from lifelog_core.source_declarations import EpisodeKind, EventType, Source

CONTACTS_SOURCE = "contacts"
LABELS = {"address": "Address", "birthday": "Birthday", "phone": "Phone", "email": "E-mail", "employer": "Employer"}
"""How a card's line for each kind of detail begins."""
_KINDS = {label: kind for kind, label in LABELS.items()}
_LINE = re.compile(rf"^({'|'.join(_KINDS)})(?: \([^)\n]*\))?: (.+)$", re.MULTILINE)


def details_in(card: str) -> Iterator[tuple[str, str, str]]:
    """Each detail in a card's text: its kind, its value and its line."""
    return ((_KINDS[line[1]], line[2], line[0]) for line in _LINE.finditer(card))


def _fingerprints(card: Event) -> list[str]:
    """A forgotten card stays out of a later export in which some of it has changed."""
    reached_by = (value for kind, value, _ in details_in(card.text("text")) if kind in ("phone", "email"))
    keys = [value.lower() if "@" in value else re.sub(r"\D", "", value)[-8:] for value in reached_by]
    return [f"vcard {normalized(card.text('sender'))} {key}" for key in keys or [""]]


CARD = EventType("vcard", ("sender", "text"), is_message=True, label="contact", fingerprints=_fingerprints)
CONTACT = EpisodeKind("contact", None, names_people=False, stated_facts=False, lists_details=True)


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    for card in events_on(events, day, zone, CARD, holding="text"):
        # All in one turn, so that a second number does not replace the first.
        yield EpisodeDraft(CONTACT.name, card.text("sender"), [DraftTurn(card, sender_of(card), card.text("text"))])


SOURCE = Source((CARD,), (CONTACT,), drafts)
