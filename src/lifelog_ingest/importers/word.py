"""Word's `.docx` files: paragraphs, tables, text boxes, headers and footnotes, with tracked changes accepted."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_ingest.document_text import DocumentText, document_items
from lifelog_ingest.importers import Item, Options

FORMAT = "Word"
FIRST_RESORT = True
MAX_UNPACKED = 256 * 2**20
MAX_XML = 64 * 2**20
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LEFT_OUT = (
    f"{_W}del",
    f"{_W}moveFrom",
    f"{_W}pPr",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_SIGNS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_SIDE_PARTS = ("header", "footer", "footnotes", "endnotes", "comments")
_OLE = b"\xd0\xcf\x11\xe0"


def recognises(path: Path, head: str) -> bool:
    with path.open("rb") as file:
        opening = file.read(2**14)
    if path.suffix.lower() == ".docx":
        return opening.startswith((b"PK\x03\x04", _OLE))
    return opening.startswith(b"PK\x03\x04") and b"[Content_Types].xml" in opening and b"word/document" in opening


def read(path: Path, options: Options) -> Iterator[Item]:
    return document_items(path, options, text_of(path))


def text_of(path: Path) -> DocumentText:
    import docx
    from docx.opc.exceptions import OpcError
    from docx.oxml import parse_xml

    try:
        _check(path)
        document = docx.Document(str(path))
        related = sorted(document.part.rels.values(), key=lambda relation: relation.target_ref)
        sides = [
            parse_xml(relation.target_part.blob)
            for relation in related
            if not relation.is_external and relation.reltype.rpartition("/")[2] in _SIDE_PARTS
        ]
        side_texts = dict.fromkeys(_text_in(side).strip() for side in sides)
        text = "\n\n".join([_text_in(document.element).strip(), *side_texts]).strip()
        has_properties = any(rel.reltype.endswith("core-properties") for rel in document.part.package.rels.values())
        saved_at = document.core_properties.modified if has_properties else None
    except (OpcError, zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, EOFError, RecursionError):
        raise LifelogError("the Word file is damaged or cut off") from None
    return DocumentText(text, saved_at=saved_at, has_layout=True)


def _check(path: Path) -> None:
    from lifelog_ingest.importers.archives import opened

    with path.open("rb") as file:
        if file.read(4) == _OLE:
            raise LifelogError("the Word file has a password, or is in the old format: save it as .docx without one")
    with opened(path) as archive:
        members = archive.infolist()
    markup = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if sum(member.file_size for member in members) > MAX_UNPACKED or markup > MAX_XML:
        raise TooLargeError("a Word file unpacks to at most 256 MB, of which 64 MB may be text")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise LifelogError("the Word file is not packed as Word packs it")


def _text_in(element: Any) -> str:
    """The library's own `text` passes over tracked insertions, content controls and text boxes."""
    if element.tag == f"{_W}t":
        return element.text or ""
    if element.tag in _LEFT_OUT or element.tag in _SIGNS:
        return _SIGNS.get(element.tag, "")
    parts = [_text_in(child) for child in element]
    if element.tag == f"{_W}tr":
        return " | ".join(" ".join(cell.split()) for cell in parts if cell.strip()) + "\n"
    text = "".join(parts)
    return f"{text}\n\n" if element.tag in (f"{_W}p", f"{_W}tbl") and text.strip() else text
