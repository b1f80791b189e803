"""Mail: one episode for each thread and day, one for each newsletter, and a document for each attachment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on, sent_order
from lifelog_core.event_payloads import list_in, sender_of, speaker_handle, text_in
from lifelog_core.paragraphs import paragraphs_of
from lifelog_core.records import OWNER, Episode, Event
from lifelog_core.routing import Lane, Route
from lifelog_core.source_declarations import EpisodeKind, EventType, JournalSection, Source, StoredEvents
from lifelog_core.sources.documents import DOCUMENT_KIND, document_turns

MAIL_SOURCE = "mail"
NOT_STATED = "not_stated"
"""In an episode's details: the uids of turns that are only passed on, so that no commitment or fact is read in them."""


def mail_uid(mail_id: str) -> str:
    return f"{MAIL_SOURCE}:{mail_id}"


def _route_by(field: str, event: Event, lane: Lane = Lane.TEXT) -> Route:
    """The route of an event that is forgotten with the mail whose id is in this field."""
    return Route((lane,), about=mail_uid(event.text(field)[:100]) if event.text(field) else None)


MAIL = EventType(
    "mail",
    ("sender", "from_id", "is_self", "thread", "thread_id", "reference_ids", "to", "text", "bulk", "signature_id"),
    is_message=True,
    word_fields=("text", "thread"),
)
QUOTATION = EventType(
    "mail_quotation",
    ("mail_id", "quoted_id", "sender", "from_id", "text", "found"),
    lambda quotation: _route_by("quoted_id" if quotation.text("quoted_id") else "mail_id", quotation),
    is_message=True,
    label="quoted mail",
)
"""What a mail quotes or forwards, and no stored mail holds. A second one with `found` says that one does now."""
SIGNATURE = EventType(
    "mail_signature", ("mail_id", "text"), lambda event: _route_by("mail_id", event), label="signature"
)
"""Stored once, with the first mail that has it."""
ADDRESS = EventType(
    "mail_address", ("mail_id", "name", "address", "is_self"), lambda event: _route_by("mail_id", event, Lane.OTHER)
)
"""An address that a name has written from. Contacts are joined to senders by these."""
ATTACHMENT = EventType(
    "mail_attachment",
    ("mail_id", "name", "title", "text", "sha256", "scanned_pages"),
    lambda event: _route_by("mail_id", event),
    raw_file_source=MAIL_SOURCE,
    label="attachment",
)


def _correspondents(thread: Episode) -> list[str]:
    return list(thread.details.get("with") or ())


def _attachments(own: Sequence[Event], same_days: Sequence[Event], stored: StoredEvents) -> list[Event]:
    uids = {event.uid for event in own}
    return [event for event in filter(ATTACHMENT.has, same_days) if mail_uid(event.text("mail_id")) in uids]


THREAD = EpisodeKind(
    "mail",
    JournalSection("Mail", "mail thread", 35, ("Thư", "chuỗi thư"), counts_turns=False),
    taking_part="chatted",
    threaded=True,
    names_in_title=_correspondents,
    divisible=True,
    also_forgotten=_attachments,
)
NEWSLETTER = EpisodeKind(
    "newsletter",
    JournalSection("Newsletters", "newsletter", 55, ("Bản tin", "bản tin"), counts_turns=False),
    only_read=True,
    summarized_by_ends=True,
    also_forgotten=_attachments,
)


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    mails = sorted(events_on(events, day, zone, MAIL), key=sent_order)
    parts: dict[str, list[Event]] = defaultdict(list)
    for part in events_on(events, day, zone, QUOTATION, SIGNATURE):
        parts[mail_uid(part.text("mail_id"))].append(part)
    threads: dict[tuple[str, str], list[Event]] = defaultdict(list)
    thread_of: dict[str, str] = {}
    for mail in mails:
        if mail.payload.get("bulk") is True:
            said = [DraftTurn(mail, sender_of(mail), text) for text in paragraphs_of(mail.text("text"))]
            yield from [EpisodeDraft(NEWSLETTER.name, mail.text("thread"), said)] if said else ()
            continue
        # A reply that names only its parent, and came in before it, has another id for the same thread.
        ancestors = (mail_uid(text_in(reference)) for reference in list_in(mail.payload, "reference_ids"))
        thread_of[mail.uid] = next((thread_of[uid] for uid in ancestors if uid in thread_of), mail.text("thread_id"))
        threads[mail.source, thread_of[mail.uid]].append(mail)
    for (_, thread), sent in threads.items():
        yield _thread_draft(thread, sent, parts)
    for attachment in events_on(events, day, zone, ATTACHMENT):
        yield EpisodeDraft(DOCUMENT_KIND.name, attachment.text("title"), document_turns(attachment, attachment))


def _thread_draft(thread: str, sent: Sequence[Event], parts: dict[str, list[Event]]) -> EpisodeDraft:
    said, all_parts = [], []
    for mail in sent:
        all_parts += (its_parts := parts.get(mail.uid, []))
        said.append(DraftTurn(mail, sender_of(mail), mail.text("text") or "[mail]"))
        said += [DraftTurn(part, sender_of(mail), part.text("text")) for part in filter(SIGNATURE.has, its_parts)]
        if not any(part.payload.get("found") for part in its_parts):
            said += [DraftTurn(part, "", f"[quoted] {part.text('text')}") for part in filter(QUOTATION.has, its_parts)]
    others = _others_in(sent)
    details = {"thread": thread, "with": others, NOT_STATED: [part.uid for part in all_parts]}
    if len(others) == 1 and all(len(list_in(mail.payload, "to")) == 1 for mail in sent):
        details["addressed"] = [OWNER, *others]  # A promise is owed to the other one, who may not have written yet.
    return EpisodeDraft(THREAD.name, sent[0].text("thread"), said, details, unsaid=all_parts)


def _others_in(sent: Sequence[Event]) -> list[str]:
    """Who wrote, and whom the owner wrote to."""
    names = {mail.text("from_id"): sender_of(mail) for mail in sent}
    addressed = (text_in(to) for mail in sent if sender_of(mail) == OWNER for to in list_in(mail.payload, "to"))
    others = {*names.values(), *(names.get(name) or speaker_handle(name) for name in addressed)}
    return sorted(others - {OWNER, ""})


SOURCE = Source((MAIL, QUOTATION, SIGNATURE, ADDRESS, ATTACHMENT), (THREAD, NEWSLETTER), drafts)
