"""What of a mail is new. The same mail from two ways in is one, and what it quotes is kept only if no other has it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from lifelog_core.event_payloads import list_in
from lifelog_core.records import Event
from lifelog_core.source_declarations import EventType
from lifelog_core.sources.mail import ADDRESS, MAIL_SOURCE, QUOTATION, SIGNATURE, mail_uid
from lifelog_ingest.document_text import MAX_TEXT
from lifelog_ingest.importers import PlainItem, UncountedEvent
from lifelog_ingest.mail.bodies import KnownText, is_frame, unwrapped
from lifelog_ingest.mail.parsing import MOST_REFERENCES, Mail, id_of
from lifelog_resources.decisions.chats import BlockedChats
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import forgotten_uids, revisions_of

_RECENT_MAILS = 2500
"""More than an import holds back before it writes to the ledger."""


def _id_of(mail: Event) -> str:
    return mail.uid.removeprefix(mail_uid(""))


def _quotation_uid(uid: str) -> str:
    return f"{uid}:quotation"


def _signature_uid(mail: Event) -> str:
    return mail_uid(f"signature:{mail.text('signature_id')}")


def _own_address_uid(address: str) -> str:
    return mail_uid(f"own:{id_of(address)}")


def _ancestors(mail: Event) -> list[str]:
    return [mail_uid(str(reference)) for reference in list_in(mail.payload, "reference_ids")]


class MailResolver:
    """For the mails of one file or one reading of an account, oldest first.

    An event is looked for by its uid in three places. `_recent` and `_older` hold what this import has made, which may
    not be in the ledger yet; when the first is full it takes the second's place. `_stored` holds what was loaded from
    the ledger for the current block of mails, and None for what is not there.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._recent: dict[str, Event] = {}
        self._older: dict[str, Event] = {}
        self._mails_in_recent = 0
        self._stored: dict[str, Event | None] = {}
        self._forgotten: set[str] = set()

    def resolve(self, mails: Sequence[Mail]) -> Iterator[PlainItem]:
        home = self._home
        if self._mails_in_recent >= _RECENT_MAILS:
            self._older, self._recent, self._mails_in_recent = self._recent, {}, 0
        self._mails_in_recent += len(mails)
        mails = self._with_stored(sorted(mails, key=lambda mail: mail.event.ts))  # A server may list a reply first.
        allowed = {event.uid for event in BlockedChats(home).without(mail.event for mail in mails)}
        own = {mail.event.text("from_id") for mail in mails if mail.event.payload.get("is_self")}
        own |= {address.lower() for address in (*home.settings.mail_addresses, home.settings.imap_user or "")}
        for mail in mails:
            event = mail.event
            if event.uid in self._forgotten or event.uid not in allowed:
                yield event  # It is counted, and dropped.
            elif known := self._known(event.uid):
                yield known
            else:
                address = event.text("from_id")
                is_own = address and (address in own or self._known(_own_address_uid(address)))
                yield from self._new(replace(mail, event=_as_own(event)) if is_own else mail)
        yield from self._found_quotations(mails)

    def _with_stored(self, mails: Sequence[Mail]) -> list[Mail]:
        """Load what is stored of these mails and their ancestors. A mail that reuses another's id gets its own."""
        self._stored = {}
        self._load({uid for mail in mails for uid in (mail.event.uid, *_ancestors(mail.event))})
        first_times = {mail.event.uid: (self._known(mail.event.uid) or mail.event).ts for mail in reversed(mails)}
        settled = []
        for mail in mails:
            event = mail.event
            # A time that is not the mail's own differs with the way in.
            if mail.is_dated and event.ts != first_times[event.uid]:
                mail = replace(mail, event=replace(event, uid=mail_uid(id_of(event.uid, event.ts.timestamp()))))
            settled.append(mail)
        answered = [known for mail in mails for uid in _ancestors(mail.event) if (known := self._known(uid))]
        self._load({*(mail.event.uid for mail in settled), *(uid for known in answered for uid in _ancestors(known))})
        ancestors = [event for event in self._stored.values() if event]
        self._load({uid for event in ancestors for uid in (_quotation_uid(event.uid), _signature_uid(event))})
        self._load({_own_address_uid(address) for address in {mail.event.text("from_id") for mail in mails}})
        self._forgotten = forgotten_uids(self._home.ledger, self._stored)
        return settled

    def _load(self, uids: Collection[str]) -> None:
        wanted = [uid for uid in uids if uid not in self._stored and not self._known(uid)]
        self._stored |= dict.fromkeys(wanted) | {event.uid: event for event in self._home.ledger.events_by_uid(wanted)}

    def _known(self, uid: str) -> Event | None:
        return self._recent.get(uid) or self._older.get(uid) or self._stored.get(uid)

    def _new(self, mail: Mail) -> Iterator[PlainItem]:
        event, body = self._in_its_thread(mail.event), mail.body
        answers, quoted = self._not_stored(event, mail) if body.quoted or body.below else ("", "")
        files = []
        if mail.attachments:
            from lifelog_ingest.mail.attachments import attachment_items, is_decoration

            files = [part for part in mail.attachments if not is_decoration(part)]
            for number, part in enumerate(files, 1):
                yield from attachment_items(event, number, part)
        names = "\n".join(f"[attachment] {part.filename[:200]}".strip() for part in files)
        text = "\n\n".join(filter(None, (body.own, answers, names))) or event.text("thread")
        payload = event.payload | {"text": text}
        if body.signature:
            payload["signature_id"] = id_of(event.text("from_id"), body.signature.split())
        event = self._recent[event.uid] = replace(event, payload=payload)
        if body.signature:
            yield from self._once(_signature_uid(event), SIGNATURE, event, {"text": body.signature})
        if quoted:
            about = {
                field: value
                for field, value in payload.items()
                if field in ("sender", "from_id", "is_self", "thread_id")
            }
            if payload["reference_ids"] and not self._known(mail_uid(parent := payload["reference_ids"][-1])):
                about["quoted_id"] = parent
            # An uncounted event that is too long would be dropped unseen. As a plain event, it is reported.
            for item in self._once(_quotation_uid(event.uid), QUOTATION, event, about | {"text": quoted}):
                yield item.event if len(quoted) > MAX_TEXT else item
        yield from self._addresses(event)
        yield event

    def _in_its_thread(self, mail: Event) -> Event:
        """Some programs name only the mail that is answered, and not the rest of its thread."""
        references = mail.payload["reference_ids"]
        if not references or not (parent := self._known(mail_uid(references[-1]))):
            return mail
        references = list(dict.fromkeys([*list_in(parent.payload, "reference_ids"), *references]))
        thread = {"thread_id": parent.text("thread_id"), "reference_ids": references[-MOST_REFERENCES:]}
        return replace(mail, payload=mail.payload | thread)

    def _not_stored(self, event: Event, mail: Mail) -> tuple[str, str]:
        """The answers that the sender wrote into a quotation, and the quoted text that no stored mail has."""
        if not self._forgotten.isdisjoint(_ancestors(event)):  # What was forgotten cannot be told from the rest.
            return "", ""
        known_text = self._text_of(_ancestors(event))
        quoted, _ = known_text.without(mail.body.quoted)
        below, is_answered = known_text.without(mail.body.below)
        if is_answered and not mail.is_forward and self._known(_ancestors(event)[-1]):
            return unwrapped(line for line in below if not is_frame(line)), unwrapped(quoted)
        return "", unwrapped([*quoted, "", *below])

    def _text_of(self, uids: Sequence[str]) -> KnownText:
        mails = filter(None, map(self._known, uids))
        parts = (uid for mail in mails for uid in (mail.uid, _signature_uid(mail), _quotation_uid(mail.uid)))
        return KnownText(part.text("text") for uid in dict.fromkeys(parts) if (part := self._known(uid)))

    def _addresses(self, mail: Event) -> Iterator[UncountedEvent]:
        name, address = mail.text("sender"), mail.text("from_id")
        if mail.payload.get("is_self") and address:
            yield from self._once(_own_address_uid(address), ADDRESS, mail, {"address": address, "is_self": True})
        elif address and name != address and not mail.payload.get("bulk"):
            # One for each year, since it is forgotten with the mail that brought it.
            uid = mail_uid(f"address:{id_of(name, address, mail.ts.year)}")
            yield from self._once(uid, ADDRESS, mail, {"name": name, "address": address})

    def _once(self, uid: str, kind: EventType, mail: Event, payload: dict[str, object]) -> Iterator[UncountedEvent]:
        is_new = uid not in self._recent and uid not in self._older
        self._recent[uid] = Event(uid, MAIL_SOURCE, kind.name, mail.ts, payload | {"mail_id": _id_of(mail)})
        if is_new:
            yield UncountedEvent(self._recent[uid])

    def _found_quotations(self, mails: Sequence[Mail]) -> Iterator[UncountedEvent]:
        """A quotation that was kept for lack of its mail is no longer shown once that mail has come, and has it all."""
        uids = [mail.event.uid for mail in mails if mail.event.uid in self._recent]
        for quotation in revisions_of(self._home.ledger, uids, QUOTATION.name):
            original = self._recent[mail_uid(quotation.text("quoted_id") or quotation.text("mail_id"))]
            if not quotation.text("quoted_id") or not quotation.text("text"):
                continue
            known_text = self._text_of([original.uid, *_ancestors(original)])
            if not any(known_text.without(quotation.text("text").split("\n"))[0]):
                payload = {field: value for field, value in quotation.payload.items() if field != "text"}
                yield UncountedEvent(
                    replace(quotation, uid=f"{quotation.uid}:found", payload=payload | {"found": True})
                )


def _as_own(mail: Event) -> Event:
    return replace(mail, payload=mail.payload | {"is_self": True})
