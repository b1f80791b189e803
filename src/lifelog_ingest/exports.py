"""What the readers of other programs' exports share."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TextIO

import ijson

from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_ingest.payloads import MAX_VALUES

MAX_LINE = 64 * 2**20
MAX_NESTING = 64
MAX_STRING = 32 * 2**20
_BLOCK = 2**19
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


def digest(*parts: object) -> str:
    """Part of a uid. It has no long run of digits, which masking could take for a card."""
    hashed = hashlib.blake2b("\x1f".join(map(str, parts)).encode(errors="replace"), digest_size=10).digest()
    return base64.b32encode(hashed).decode().lower()


def is_json_with(head: str, *keys: str) -> bool:
    """Whether it is JSON with all these keys, and is not lifelog's own events, whose payloads may hold any."""

    def holds(key: str) -> bool:
        return bool(re.search(rf'"(?:{key})"\s*:', head))

    return head.lstrip()[:1] in "{[" and all(map(holds, keys)) and not (holds("uid") and holds("payload"))


class _Mended:
    """JSON in which half an emoji is the replacement character, since the parser would stop at it."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.undigested = 0
        """What was read since the parser last gave a value. It reads a long string again for each block."""

    def read(self, size: int) -> bytes:
        if self.undigested > MAX_STRING + _BLOCK:
            raise TooLargeError(f"its JSON holds a text of over {MAX_STRING // 2**20} MB")
        size = size and max(size, min(self.undigested, 8 * _BLOCK))
        self.undigested += size
        pieces = [self._file.read(size)]
        while "\\" in pieces[-1][-12:]:  # No escape, and no pair of them, is cut in two.
            pieces.append(self._file.read(1024))
        return _ESCAPE.sub(lambda found: found[1] or "\ufffd", "".join(pieces)).encode()


def _events(file: TextIO) -> Iterator[tuple[str, str, Any]]:
    """As `ijson.parse`, which names a whole block's paths before any can be refused: gigabytes, if it is all `[`."""
    source, prefix = _Mended(file), ""
    outer: list[str] = []
    for event, value in ijson.basic_parse(source, buf_size=_BLOCK, use_float=True):
        source.undigested = 0
        if event == "map_key":
            yield outer[-1], event, value
            prefix = f"{outer[-1]}.{value}" if outer[-1] else value
            continue
        if event in ("end_map", "end_array"):
            prefix = outer.pop()
        yield prefix, event, value
        if event in ("start_map", "start_array"):
            outer.append(prefix)
            prefix = f"{prefix}.item" if prefix else "item"


def json_parts(path: Path, wanted: Callable[[str], object]) -> Iterator[tuple[str, Any]]:
    """Each value whose path is wanted, such as `messages.item`. Only one is in memory at a time."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        builder, depth, opened_at, size, count = None, 0, 0, 0, 0
        try:
            for prefix, event, value in _events(file):
                opens, closes = event[:5] == "start", event[:3] == "end"
                if builder is None and not closes and event != "map_key" and wanted(prefix):
                    builder, opened_at, size = ijson.ObjectBuilder(), depth, 0
                depth += opens - closes
                if depth > MAX_NESTING or size > MAX_VALUES:
                    raise TooLargeError(f"its JSON is nested over {MAX_NESTING} deep, or has too large a record")
                if builder is not None:
                    builder.event(event, value)
                    size += 1
                    if depth == opened_at:
                        yield prefix, builder.value
                        builder, count = None, count + 1
        except (ijson.JSONError, UnicodeDecodeError):
            raise LifelogError(f"its JSON is cut off or malformed after {count:,} values, which were read") from None


def text_in(record: object, *path: str) -> str:
    found = value_in(record, *path)
    return str(found) if isinstance(found, str | int | float) and not isinstance(found, bool) else ""


def value_in(record: object, *path: str) -> Any:
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def list_in(record: object, *path: str) -> list[Any]:
    return found if isinstance(found := value_in(record, *path), list) else []


def epoch_time(value: object) -> datetime:
    """In seconds or milliseconds. No day that lifelog holds can be read both ways."""
    try:
        number = float(str(value))
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    except (ValueError, OverflowError, OSError):
        raise LifelogError(f"{str(value)[:40]!r} is not a time since 1970") from None
