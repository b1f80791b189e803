"""Saved HTML pages, as text. Nothing that they link to is fetched."""

import re
from collections.abc import Iterator
from pathlib import Path

from lifelog_ingest.document_text import DocumentText, document_items
from lifelog_ingest.importers import Item, Options, whole_text

FORMAT = "HTML"
MAX_MARKUP = 32_000_000
_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype\s+html|html)\b", re.IGNORECASE)


def recognises(path: Path, head: str) -> bool:
    """A page under another name, such as `.php` or `.json`, is source code, or a download that failed."""
    suffix = path.suffix.lower()
    return "\0" not in head and (suffix in (".html", ".htm", ".xhtml") or (not suffix and bool(_OPENING.match(head))))


def read(path: Path, options: Options) -> Iterator[Item]:
    return document_items(path, options, text_of(path))


def text_of(path: Path) -> DocumentText:
    from lifelog_ingest.html_text import html_text, html_title

    html = whole_text(path, MAX_MARKUP)
    return DocumentText(html_text(html), html_title(html))
