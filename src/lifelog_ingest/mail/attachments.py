"""A mail's attachments, as documents."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import Any

from lifelog_core.errors import LifelogError
from lifelog_core.records import Event
from lifelog_core.sources.mail import ATTACHMENT, MAIL_SOURCE
from lifelog_ingest.document_text import DocumentText
from lifelog_ingest.importers import (
    Picture,
    PlainItem,
    Problem,
    Skipped,
    UncountedEvent,
    pdf,
    plain_text,
    tables,
    web_pages,
    word,
)
from lifelog_ingest.mail.parsing import attached_mail_text


def _attached_mail(path: Path) -> DocumentText:
    subject, text = attached_mail_text(path.read_bytes())
    return DocumentText(text, subject)


_READERS: dict[str, Callable[[Path], DocumentText]] = {
    ".pdf": pdf.text_of,
    ".docx": word.text_of,
    ".txt": plain_text.text_of,
    ".md": plain_text.text_of,
    ".csv": tables.text_of,
    ".tsv": tables.text_of,
    ".html": web_pages.text_of,
    ".htm": web_pages.text_of,
    ".eml": _attached_mail,
}
_SUFFIXES = {
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "text/plain": ".txt",
    "text/csv": ".csv",
    "text/html": ".html",
    "message/rfc822": ".eml",
}


def is_decoration(part: Any) -> bool:
    """Whether it is a logo in the body, a digital signature or the like, which no one sent as a file."""
    is_shown_in_body = part.content_id and part.disposition != "attachment" and part.encoded_size < 50_000
    is_machinery = "signature" in part.mimetype or not (part.filename or part.mimetype in _SUFFIXES)
    return bool(is_machinery or (is_shown_in_body and part.mimetype.startswith("image/")))


def attachment_items(mail: Event, number: int, part: Any) -> Iterator[PlainItem]:
    import fast_mail_parser

    suffix = PurePath(part.filename).suffix.lower()
    if (suffix := suffix if suffix in _READERS else _SUFFIXES.get(part.mimetype, "")) not in _READERS:
        yield Skipped("attachments that are not documents", wanted=True)
        return
    name = part.filename or f"attachment{suffix}"
    with tempfile.TemporaryDirectory(prefix="lifelog-") as folder:
        try:
            (path := Path(folder, f"attachment{suffix}")).write_bytes(part.content)
            read = _READERS[suffix](path)
        except (LifelogError, fast_mail_parser.ParseError) as error:
            cause = str(error) if isinstance(error, LifelogError) else "it is damaged or cut off"
            yield Problem(f"{name} in the mail of {mail.ts:%Y-%m-%d %H:%M}", cause)
            return
        if read.is_empty():
            yield Skipped("documents with no text", wanted=bool(part.content.strip()))
            return
        payload = read.payload(path, name) | {"mail_id": mail.uid.partition(":")[2]}
        event = Event(f"{mail.uid}:attachment:{number}", MAIL_SOURCE, ATTACHMENT.name, mail.ts, payload)
        yield Picture(path, event) if read.scanned_pages else UncountedEvent(event)
