"""CSV and TSV files. Each row is a turn, with its columns' names, so that it can be found and quoted alone."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from lifelog_core.errors import LifelogError
from lifelog_ingest.document_text import MAX_TEXT, DocumentText, document_items
from lifelog_ingest.importers import Item, Options, whole_text

FORMAT = "CSV"
LAST_RESORT = True
_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_ROWS_JUDGED = 200


def recognises(path: Path, head: str) -> bool:
    return "\0" not in head and path.suffix.lower() in (".csv", ".tsv")


def read(path: Path, options: Options) -> Iterator[Item]:
    return document_items(path, options, text_of(path))


def text_of(path: Path) -> DocumentText:
    text = whole_text(path, MAX_TEXT)
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    try:
        separator = declared[1] if declared else max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
        rows = list(_rows(text, separator))
    except csv.Error as error:
        raise LifelogError(
            f"the table cannot be read, perhaps for a quotation mark that is left open: {error}"
        ) from None
    at = _header_index(rows)
    header, above = ([], []) if at is None else (rows[at], rows[:at])
    lines = [_line([], row) for row in above] + [_line(header, row) for row in rows[0 if at is None else at + 1 :]]
    return DocumentText("\n\n".join(lines))


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return filter(any, ([" ".join(cell.split()) for cell in row] for row in rows))


def _fit(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts into one number of columns."""
    widths = Counter(len(row) for row in islice(_rows(text[: 2**16], separator), _ROWS_JUDGED) if len(row) > 1)
    return max(widths.values(), default=0)


def _header_index(rows: list[list[str]]) -> int | None:
    """The first row that is about as full as the others, unless it holds numbers. Those above it are a title."""
    filled = [sum(map(bool, row)) for row in rows[:_ROWS_JUDGED]]
    for at, count in enumerate(filled[:-1]):
        if count > max(filled) * 2 / 3:
            named = sum(any(map(str.isalpha, cell)) for cell in rows[at])
            return at if named == count > 1 else None
    return None


def _line(header: list[str], row: list[str]) -> str:
    cells = zip_longest(header[: len(row)], row, fillvalue="")
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)
