"""The bytes of one mail, as an item."""

import contextlib
import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

import ftfy

from lifelog_core.days import checked
from lifelog_core.errors import LifelogError
from lifelog_core.records import Event
from lifelog_core.sources.mail import MAIL, MAIL_SOURCE, mail_uid
from lifelog_ingest.importers import Item, Options, Problem, Skipped, Version
from lifelog_ingest.mail.bodies import Body, parted

MAX_MAIL = 64 * 2**20
TOO_LARGE = "a mail has at most 64 MB"
MOST_REFERENCES = 30
_MOST_RECIPIENTS = 30
_STUB_CHARACTERS = 300
"""A plain part this short may only say that the mail is in HTML."""
_ID = re.compile(r"<([^<>]+)>")
_PREFIXES = re.compile(r"(?i)^(?:\s*(?:re|fwd?|aw|wg|tr|trả lời|chuyển tiếp|về việc)\s*(?:\[\d+\])?\s*:)+")
_FORWARD = re.compile(r"(?i)\s*(?:fwd?|wg|tr|chuyển tiếp)\s*:")
_ROBOT = re.compile(
    r"(?:.*[-_.+])?(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|mailer-daemon|notifications?|newsletters?)(?:[-_.+].*)?@"
)
LEFT_OUT_FOLDERS = frozenset({"spam", "junk", "trash", "bin", "draft", "drafts", "thư rác", "thùng rác", "thư nháp"})
SENT_FOLDERS = frozenset({"sent", "sent items", "sent mail", "sent messages", "đã gửi", "thư đã gửi"})
_BULK_LABELS = frozenset({"category promotions", "danh mục quảng cáo"})
_EXPUNGED = 0x0008
_CHARSET = re.compile(rb"charset ?=", re.IGNORECASE)


@dataclass(frozen=True)
class Mail(Version):
    """A mail whose `text` is still to be settled, since that depends on which of its quotations are stored."""

    body: Body
    attachments: Sequence[Any]
    """As the parser gives them, not yet decoded."""
    is_forward: bool
    is_dated: bool
    """Whether its own `Date` gives its time."""
    size: int
    BLOCK_SIZE: ClassVar[int] = 1000


def id_of(*parts: object) -> str:
    """A digest in hex, which masking passes over in a field of ids."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def time_in(written: str, zone: ZoneInfo) -> datetime | None:
    with contextlib.suppress(ValueError, OverflowError, LifelogError):
        moment = parsedate_to_datetime(written)
        return checked(moment.replace(tzinfo=UTC) if "-0000" in written else moment, zone)
    return None


def mail_items(
    raw: bytes, where: str, options: Options, arrived_at: datetime | None = None, is_sent: bool = False
) -> Iterator[Item]:
    import fast_mail_parser

    try:
        parsed = fast_mail_parser.parse_email(raw, mode="lazy")
    except fast_mail_parser.ParseError as error:
        yield Problem(where, f"the mail is damaged ({type(error).__name__})")
        return
    headers = {name.lower(): values[0] for name, values in parsed.headers.items()}
    labels = {label.strip(' "').lower() for label in headers.get("x-gmail-labels", "").split(",")}
    if labels & LEFT_OUT_FOLDERS or _is_expunged(headers):
        yield Skipped("spam, trash and drafts")
        return
    sent_at = time_in(headers.get("date", ""), options.zone)
    ts = sent_at or time_in(headers.get("received", "").rpartition(";")[2], options.zone) or arrived_at or options.at
    if not ts:
        yield Problem(where, "the mail has no date from the year 2000 on")
        return
    name, address = _mailbox(parsed.from_) if parsed.from_ else (" ".join(headers.get("from", "").split())[:100], "")
    subject, text = " ".join(parsed.subject.split()), _text_of(parsed, raw)
    own_id = id_of(*(_ids_in(headers.get("message-id", ""))[:1] or (address, ts.timestamp(), subject, text.split())))
    answered = [*_ids_in(headers.get("references", "")), *_ID.findall(headers.get("in-reply-to", ""))[:1]]
    references = [reference for reference in dict.fromkeys(map(id_of, answered)) if reference != own_id]
    payload: dict[str, Any] = {
        "sender": name,
        "from_id": address,
        "thread": _PREFIXES.sub("", subject[:500]).strip()[:200] or "(no subject)",
        "thread_id": references[0] if references else own_id,
        "reference_ids": references[-MOST_REFERENCES:],
        "to": [_mailbox(to)[0] for to in (*parsed.to, *parsed.cc)[:_MOST_RECIPIENTS]],
    }
    if is_sent or labels & SENT_FOLDERS or options.own(address) or options.own(name):
        payload["is_self"] = True
    elif labels & _BULK_LABELS or _is_bulk(headers, address):
        payload["bulk"] = True
    body = Body(text, "", (), ()) if "bulk" in payload else parted(text)
    event = Event(mail_uid(own_id), MAIL_SOURCE, MAIL.name, ts, payload)
    yield Mail(event, body, parsed.attachments, bool(_FORWARD.match(subject)), bool(sent_at), len(raw))


def _ids_in(header: str) -> list[str]:
    return ["".join(found.split()) for found in _ID.findall(header)] or header.split()


def _mailbox(parsed: Any) -> tuple[str, str]:
    """A name to show, which is the address if there is no other, and the address."""
    address = parsed.address.strip().lower()[:320]
    name = " ".join((parsed.display_name or "").split()).strip("'\"")[:100]
    return name if name and name.lower() != address else address, address


def _is_expunged(headers: dict[str, str]) -> bool:
    """Thunderbird leaves a deleted mail in its mbox, with a flag."""
    status = headers.get("x-mozilla-status", "").strip()
    return bool(status and re.fullmatch("[0-9a-fA-F]{4}", status) and int(status, 16) & _EXPUNGED)


def _is_bulk(headers: dict[str, str], address: str) -> bool:
    """Whether a program sent it. A list that its readers can post to is people talking."""
    if _ROBOT.match(address) or not headers.get("auto-submitted", "no").strip().lower().startswith("no"):
        return True
    if "mailto:" in headers.get("list-post", ""):
        return False
    is_listed = "list-unsubscribe" in headers or "list-id" in headers
    return is_listed or headers.get("precedence", "").strip().lower() in ("bulk", "junk", "list")


def _text_of(parsed: Any, raw: bytes) -> str:
    text, html = "\n\n".join(parsed.text_plain).strip(), "\n".join(parsed.text_html)
    if html and len(text) < _STUB_CHARACTERS and len(html) > 4 * len(text):
        from lifelog_ingest.html_text import html_text

        rendered = html_text(html)
        text = rendered if len(rendered) > 1.5 * len(text) else text
    # The parser reads a mail that names no charset as Windows-1252, though nearly all such are UTF-8.
    return text if _CHARSET.search(raw) else ftfy.fix_encoding(text)


def attached_mail_text(raw: bytes) -> tuple[str, str]:
    """The subject of a mail that was forwarded as a file, and its text under its main headers."""
    import fast_mail_parser

    parsed = fast_mail_parser.parse_email(raw, mode="lazy")
    shown = (name for name in parsed.headers if name.lower() in ("from", "to", "date", "subject"))
    return parsed.subject, "".join(
        f"{name}: {parsed.headers[name][0]}\n" for name in shown
    ) + f"\n{_text_of(parsed, raw)}"
