"""What the readers of PDF, Word, HTML, CSV and plain text share: a file's text, and the item that it becomes."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar

from lifelog_core.days import checked
from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_core.sources.documents import DOCUMENT, DOCUMENT_SOURCE
from lifelog_ingest.importers import Document, Item, Options, Skipped
from lifelog_ingest.payloads import MAX_CHARACTERS, TOO_LONG
from lifelog_ingest.recording_time import file_time
from lifelog_resources.storage.raw_files import sha256_of

MAX_TEXT = MAX_CHARACTERS - 10_000
"""The rest of an event's room is for the file's name and path."""


@dataclass(frozen=True)
class DocumentText:
    text: str
    title: str = ""
    saved_at: datetime | None = None
    """When the file says that it was made."""
    scanned_pages: tuple[int, ...] = ()
    """The pages that are pictures of text, counted from 1."""
    has_layout: bool = False
    """Whether the file holds more than its text, such as figures or a signature."""

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT:
            raise TooLargeError(TOO_LONG)

    def is_empty(self) -> bool:
        return not self.text.strip() and not self.scanned_pages

    def payload(self, path: Path, name: str) -> dict[str, Any]:
        title = " ".join(self.title.split()) or Path(name).stem
        scan = {"sha256": sha256_of(path), "scanned_pages": list(self.scanned_pages)} if self.scanned_pages else {}
        return {"name": name[:300], "title": title[:200], "text": self.text, **scan}


@dataclass(frozen=True)
class KeptDocument(Document):
    """A document whose file is kept in `raw/`."""

    file: Path
    BLOCK_SIZE: ClassVar[int] = 1  # A file from an archive is gone once the next item is asked for.


def document_items(path: Path, options: Options, read: DocumentText) -> Iterator[Item]:
    if read.is_empty():
        yield Skipped("documents with no text", wanted=True)
        return
    payload = read.payload(path, path.name)
    content = payload.get("sha256") or read.text.split()
    place = ["inbox", path.name, content] if options.from_inbox else [options.place_of(path)]
    payload["place"] = f"{DOCUMENT_SOURCE}:{digest(*place)}"
    lasting_path = None if options.from_inbox or options.root else path.resolve()
    if lasting_path:
        payload["path"] = str(lasting_path)
    if options.from_inbox and read.has_layout:  # The inbox removes the file.
        payload["sha256"] = sha256_of(path)
    ts, dated = _time_of(path, options, read.saved_at)
    event = Event(f"{DOCUMENT_SOURCE}:{digest(path.name, content)}", DOCUMENT_SOURCE, DOCUMENT.name, ts, payload)
    yield (
        KeptDocument(event, lasting_path, dated, path) if "sha256" in payload else Document(event, lasting_path, dated)
    )


def _time_of(path: Path, options: Options, saved_at: datetime | None) -> tuple[datetime, bool]:
    """Its time, and whether the owner or its name gives that. Its maker's offset says nothing of the owner."""
    if options.at:
        return options.at, True
    stated = None
    with contextlib.suppress(LifelogError):  # A scanner with no clock writes 1970.
        stated = checked(saved_at, options.zone).astimezone(UTC) if saved_at else None
    try:
        ts, time_from = file_time(path, 0, options.zone, options.date_order)
    except LifelogError:
        if not stated:
            raise
        return stated, False
    return (ts, True) if time_from.startswith("its name") else (stated or ts, False)
