"""What the readers of other programs' exports share."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import ijson

from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_ingest.payloads import MAX_VALUES
from lifelog_ingest.text_encodings import open_text

MAX_LINE = 64 * 2**20
MAX_NESTING = 64
MAX_STRING = 32 * 2**20
_BLOCK = 2**19
_TOO_DEEP = f"its JSON is nested over {MAX_NESTING} deep"
_DEEPER = defaultdict(int, start_map=1, start_array=1, end_map=-1, end_array=-1)
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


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
        pieces = [self._more(size and max(size, min(self.undigested, 8 * _BLOCK)))]
        while "\\" in pieces[-1][-12:]:  # No escape, and no pair of them, is cut in two.
            pieces.append(self._more(1024))
        return _ESCAPE.sub(lambda found: found[1] or "\ufffd", "".join(pieces)).encode()

    def _more(self, size: int) -> str:
        if self.undigested > MAX_STRING + _BLOCK:
            raise TooLargeError(f"its JSON holds a text of over {MAX_STRING // 2**20} MB")
        self.undigested += size
        return self._file.read(size)


def json_parts(path: Path, wanted: Callable[[str], object]) -> Iterator[tuple[str, Any]]:
    """Each value whose path is wanted, such as `messages.item`. Only one is in memory at a time.

    The file is measured first, so one that is past a limit gives nothing. One that is cut off gives what it holds.
    """
    try:
        deque(_tokens_of_parts(path, wanted), maxlen=0)
    except TooLargeError:
        raise
    except LifelogError:
        pass
    for prefix, tokens in _tokens_of_parts(path, wanted):
        builder = ijson.ObjectBuilder()
        for token, value in tokens:
            builder.event(token, value)
        yield prefix, builder.value


def conversations_in(path: Path, key: str) -> Iterator[Any]:
    """The records of a file that holds a list of them, alone or under `conversations`, or just one that has `key`."""
    is_empty = True
    for _, conversation in json_parts(path, {"item", "conversations.item"}.__contains__):
        is_empty = False
        yield conversation
    if is_empty:
        yield from (whole for _, whole in json_parts(path, "".__eq__) if isinstance(whole, dict) and key in whole)


def _tokens_of_parts(path: Path, wanted: Callable[[str], object]) -> Iterator[tuple[str, Iterator[tuple[str, Any]]]]:
    # Not `ijson.parse`, which names a whole block's paths before any can be refused: gigabytes, if it is all `[`.
    with open_text(path) as file:
        source, prefix, count = _Mended(file), "", 0
        tokens = ijson.basic_parse(source, buf_size=_BLOCK, use_float=True)
        outer: list[str] = []
        try:
            for token, value in tokens:
                source.undigested = 0
                if token == "map_key":
                    prefix = f"{outer[-1]}.{value}" if outer[-1] else value
                elif _DEEPER[token] < 0:
                    prefix = outer.pop()
                elif wanted(prefix):
                    yield prefix, _measured(chain([(token, value)], tokens), source, MAX_NESTING - len(outer))
                    count += 1
                elif _DEEPER[token]:
                    outer.append(prefix)
                    prefix = f"{prefix}.item" if prefix else "item"
                    if len(outer) > MAX_NESTING:
                        raise TooLargeError(_TOO_DEEP)
        except (ijson.JSONError, UnicodeDecodeError):
            raise LifelogError(f"its JSON is cut off or malformed after {count:,} values, which were read") from None


def _measured(tokens: Iterator[tuple[str, Any]], source: _Mended, deepest: int) -> Iterator[tuple[str, Any]]:
    """The tokens of the next value, if it is within the limits. Building it takes ten times as long."""
    names, values, depth = [], [], 0
    for token, value in islice(tokens, MAX_VALUES):
        source.undigested = 0
        names.append(token)
        values.append(value)
        if not (depth := depth + _DEEPER[token]):
            break
        if depth > deepest:
            raise TooLargeError(_TOO_DEEP)
    else:
        raise TooLargeError(f"its JSON has a record of over {MAX_VALUES:,} values")
    return zip(names, values, strict=True)


def epoch_time(value: object) -> datetime:
    """The moment of a Unix timestamp in seconds or milliseconds. No day that lifelog holds fits both."""
    try:
        number = float(str(value))
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    except (ValueError, OverflowError, OSError):
        raise LifelogError(f"{str(value)[:40]!r} is not a time since 1970") from None
