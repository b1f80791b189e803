"""Mail in files: one `.eml`, or an mbox as Gmail's Takeout, Apple Mail and Thunderbird write it."""

import re
from array import array
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO
from zoneinfo import ZoneInfo

from lifelog_core.errors import TooLargeError
from lifelog_ingest.importers import Item, Options, Problem
from lifelog_ingest.mail.parsing import MAX_MAIL, SENT_FOLDERS, TOO_LARGE, mail_items, time_in

FORMAT = "mail"
FIRST_RESORT = True
"""A mail may hold a calendar or a chat."""
_BOM = b"\xef\xbb\xbf"
# A body's line that begins with "From " is not always escaped, so a separator needs a time, and a header under it.
_SEPARATOR = rb"From (?:[^\n]{0,200}\d:\d\d[^\n]{0,40}|-? ?\r?)\n(?=[!-9;-~]{1,100}:)"
_FIRST, _NEXT = re.compile(_SEPARATOR), re.compile(b"\n" + _SEPARATOR)
_ESCAPED = re.compile(rb"\n>(>*From )")
_DATE = re.compile(rb"\n(?:Date|date|DATE):[ \t]*([^\r\n]{1,100})")
_HEADER = re.compile(r"^([!-9;-~]+):", re.MULTILINE)
_ONLY_IN_MAIL = frozenset({"message-id", "received", "mime-version", "return-path", "delivered-to"})
_READ_BYTES, _OVERLAP, _HEADER_BYTES = 2**22, 512, 2**15


def recognises(path: Path, head: str) -> bool:
    head = head.lstrip()
    if _FIRST.match(head[:_OVERLAP].encode(errors="replace")):
        return True
    names = {name.lower() for name in _HEADER.findall(head.partition("\n\n")[0])} if _HEADER.match(head) else set()
    if path.suffix.lower() == ".eml":
        return not names.isdisjoint({"from", "date", *_ONLY_IN_MAIL})
    return "from" in names and not names.isdisjoint(_ONLY_IN_MAIL) and path.suffix.lower() not in (".mht", ".mhtml")


def read(path: Path, options: Options) -> Iterator[Item]:
    with path.open("rb") as file:
        opening = file.read(2**16)
        first = len(opening) - len(opening.removeprefix(_BOM).lstrip())
        if _FIRST.match(opening, first):
            # Apple Mail exports `Sent Messages.mbox/mbox`.
            folder = path.parent.stem if path.name == "mbox" else path.stem
            yield from _mbox_items(file, first, options, folder.lower() in SENT_FOLDERS)
        elif path.stat().st_size > MAX_MAIL:
            raise TooLargeError(TOO_LARGE)
        else:
            yield from mail_items(opening[first:] + file.read(), "the mail", options)


def _mbox_items(file: BinaryIO, first: int, options: Options, is_sent: bool) -> Iterator[Item]:
    """Oldest first, whatever the file's order, so that a reply is read after the mail that it quotes."""
    import numpy as np

    starts = array("q", _starts(file, first))
    times = array("d", (_time_at(file, start, options.zone) for start in starts))
    starts.append(file.seek(0, 2))
    for index in np.argsort(times, kind="stable"):
        where, size = f"mail {index + 1}", starts[index + 1] - starts[index]
        if size > MAX_MAIL:
            yield Problem(where, TOO_LARGE)
            continue
        file.seek(starts[index])
        raw = _ESCAPED.sub(rb"\n\1", file.read(size - len(file.readline())))
        yield from mail_items(
            raw, where, options, datetime.fromtimestamp(times[index], UTC) if times[index] else None, is_sent
        )


def _starts(file: BinaryIO, first: int) -> Iterator[int]:
    yield first
    offset = file.seek(first)
    while block := file.read(_READ_BYTES + _OVERLAP):
        yield from (offset + found.start() + 1 for found in _NEXT.finditer(block) if found.start() < _READ_BYTES)
        offset = file.seek(offset + _READ_BYTES)


def _time_at(file: BinaryIO, start: int, zone: ZoneInfo) -> float:
    """The time of the mail that starts there: its own, or its separator's, or 0."""
    file.seek(start)
    head = file.read(_HEADER_BYTES)
    found = _DATE.search(head)
    is_header = found and b"\n\n" not in (above := head[: found.start() + 1]) and b"\n\r\n" not in above
    if not (moment := time_in(found[1].decode("latin-1"), zone) if found and is_header else None):
        words = head.partition(b"\n")[0].decode("latin-1").split()[2:]
        # Takeout puts the offset before the year.
        moment = time_in(" ".join(sorted(words, key=lambda word: word[0] in "+-")), zone)
    return moment.timestamp() if moment else 0
