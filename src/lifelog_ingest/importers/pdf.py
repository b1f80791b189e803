"""PDF files, by page. A scan is kept, and its text is read when its day is made."""

import contextlib
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from lifelog_core.errors import TooLargeError
from lifelog_core.sources.documents import PAGE_BREAK
from lifelog_ingest.document_text import MAX_TEXT, DocumentText, document_items
from lifelog_ingest.importers import Item, Options
from lifelog_ingest.payloads import TOO_LONG

FORMAT = "PDF"
FIRST_RESORT = True
MAX_PAGES = 5000
_STAMP_CHARACTERS = 200
"""A scanner may write this much on a page that is a picture."""
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?(?:([+-]\d\d)'?(\d\d)?)?")
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")


def recognises(path: Path, head: str) -> bool:
    with path.open("rb") as file:
        opening = file.read(1024)
    return opening.lstrip().startswith(b"%PDF-") or (path.suffix.lower() == ".pdf" and b"%PDF-" in opening)


def read(path: Path, options: Options) -> Iterator[Item]:
    return document_items(path, options, text_of(path))


def text_of(path: Path) -> DocumentText:
    from lifelog_resources.models.scanned_pages import opened_pdf

    pages, scanned, size = [], [], 0
    with opened_pdf(path) as pdf:
        if len(pdf) > MAX_PAGES:
            raise TooLargeError(f"a PDF has at most {MAX_PAGES:,} pages")
        for index in range(len(pdf)):
            if pdf.formenv:  # What was filled in becomes part of the page, in memory alone.
                with contextlib.closing(pdf[index]) as page:
                    page.flatten()
            with contextlib.closing(pdf[index]) as page:
                text = _LINE_END_HYPHEN.sub("", page.get_textpage().get_text_range())
                pages.append("\n".join(text.splitlines()).strip())
                if _is_scanned(page, pages[-1]):
                    scanned.append(index + 1)
            if (size := size + len(text)) > MAX_TEXT:
                raise TooLargeError(TOO_LONG)
        made_at = _time_in(pdf.get_metadata_value("CreationDate"))
    # The title in a PDF's metadata is as often its template's, so the file's name stands.
    text = "".join(f"{page}\n{PAGE_BREAK}\n" for page in pages)
    return DocumentText(text, saved_at=made_at, scanned_pages=tuple(scanned), has_layout=True)


def _is_scanned(page: Any, text: str) -> bool:
    """Whether the page shows something but has no text, or has little and is mostly a picture."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    if len(text) > _STAMP_CHARACTERS:
        return False
    if not text:
        return any(True for _ in page.get_objects())
    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    pictured = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(pictured > page.get_width() * page.get_height() / 3)


def _time_in(written: str) -> datetime | None:
    if found := _DATE.match(written):
        year, month, day, hour, minute, second, hours, minutes = found.groups("00")
        offset = f"{hours}:{minutes}" if found[7] else "Z" if "Z" in written else ""
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(f"{year}-{month}-{day}T{hour}:{minute}:{second}{offset}")
    return None
