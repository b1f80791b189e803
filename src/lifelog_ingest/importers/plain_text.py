"""Plain text files that are in no other format."""

import re
from collections.abc import Iterator
from pathlib import Path

from lifelog_ingest.document_text import MAX_TEXT, DocumentText, document_items
from lifelog_ingest.importers import Item, Options, whole_text

FORMAT = "text"
LAST_RESORT = True
_OTHER_NAME = re.compile(
    r"(?i)_chat|.*whatsapp.*|cmake(?:lists|cache)|(?:dev-)?(?:requirements|constraints)(?:-\w+)?|robots"
)
_OTHER_OPENING = re.compile(r'\s*(?:#!/|\{\s*"|\[\s*\{|<\?|<!DOCTYPE|WEBVTT|BEGIN:V|-----BEGIN )', re.IGNORECASE)
_EXPORT_LINE = re.compile(
    r"\W{0,3}\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}.{0,12}?\d[:.]\d\d.{0,20}?(?:\s[-–]|\])\s[^:]{1,60}:\s"
    r"|.{0,14}\d\s*-->\s*\d"
)
_CODE_LINE = re.compile(
    r"\s*(?:(?:import [\w.]+|from [\w.]+ import .*|def \w+\(.*|#include.*|[})\]]+[;,]?)$|.*(?:\{|\);)$)"
)


def recognises(path: Path, head: str) -> bool:
    """Any file is text, so here the name has to say so.

    Source code and what looks like a damaged export are left unknown, so that the import names them.
    """
    if "\0" in head or path.suffix.lower() not in (".txt", ".text"):
        return False
    if _OTHER_NAME.fullmatch(path.stem) or _OTHER_OPENING.match(head):
        return False
    lines = [line[:300].rstrip() for line in head.splitlines() if line.strip()]
    return sum(bool(_EXPORT_LINE.match(line) or _CODE_LINE.match(line)) for line in lines) < len(lines) / 4


def read(path: Path, options: Options) -> Iterator[Item]:
    return document_items(path, options, text_of(path))


def text_of(path: Path) -> DocumentText:
    return DocumentText(whole_text(path, MAX_TEXT).strip())
