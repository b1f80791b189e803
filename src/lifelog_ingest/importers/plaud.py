"""Plaud's transcripts as text, with timestamps. Otter's, and those that Omi's app shares, are laid out alike."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lifelog_core.ids import digest
from lifelog_ingest.importers import Item, Options, Skipped, whole_text
from lifelog_ingest.recording_time import file_time
from lifelog_ingest.utterances import Utterance, cues_of

FORMAT = "Plaud"
MAX_CHARACTERS = 20_000_000
_CLOCK = r"(?:\d\d?:)?\d{1,3}:[0-5]\d"
_TIME = rf"[\[(]?(?P<clock>{_CLOCK})(?:[.,]\d{{1,3}})?(?:\s?[-–]\s?{_CLOCK}(?:[.,]\d{{1,3}})?)?[\])]?"
_NAME = r"(?P<name>[^\W\d_][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,3})"
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        rf"{_TIME}\s{{1,4}}{_NAME}[:：]\s*(?P<text>\S.*)",
        rf"{_TIME}\s{{1,4}}{_NAME}[:：]?",
        rf"{_NAME}\s{{1,4}}{_TIME}[:：]?",
        _TIME,
    )
]
_NUMBERED = re.compile(r"speaker ?\d+", re.IGNORECASE)
_MOST_TITLE_LINES = 4
_LATEST_OPENING = 300


class _Turn(NamedTuple):
    seconds: int
    speaker: str
    lines: list[str]


def _lines(text: str) -> list[str]:
    return [stripped for line in text.split("\n") if (stripped := line.replace("**", "").strip())]


def _header(layout: re.Pattern[str], line: str) -> re.Match[str] | None:
    """A line such as "Meet at 10:30" names nobody."""
    header = layout.fullmatch(line)
    name = header.groupdict().get("name") if header else None
    return None if name and name.split()[-1][0].islower() else header


def _layout(lines: list[str]) -> tuple[int, re.Pattern[str]] | None:
    """The first line that opens a turn, and how it does so."""
    opening = enumerate(lines[: _MOST_TITLE_LINES + 1])
    found = [(at, layout) for at, line in opening for layout in _LAYOUTS if _header(layout, line)]
    return max(found, key=lambda start: sum(bool(_header(start[1], line)) for line in lines[:200]), default=None)


def _turns(lines: Iterable[str], layout: re.Pattern[str]) -> list[_Turn]:
    turns: list[_Turn] = []
    for line in lines:
        if header := _header(layout, line):
            fields = header.groupdict()
            seconds = sum(int(part) * 60**place for place, part in enumerate(fields["clock"].split(":")[::-1]))
            turns.append(_Turn(seconds, fields.get("name", ""), [fields["text"]] if "text" in fields else []))
        else:
            turns[-1].lines.append(line)
    return turns


def recognises(path: Path, head: str) -> bool:
    """A timetable or a log has clocks too. A transcript's start near zero, run forward, and each has words."""
    if "\0" in head or "-->" in head[:1000] or not (start := _layout(lines := _lines(head))):
        return False
    turns = _turns(lines[start[0] :], start[1])
    if not turns[0].lines or not all(turn.lines for turn in turns[:-1]):
        return False
    if _NUMBERED.fullmatch(turns[0].speaker):
        return True
    runs_forward = all(turn.seconds <= following.seconds for turn, following in pairwise(turns))
    opens_at_zero = bool(re.search(r"(?<![\d:])00?:\d\d", lines[start[0]]))
    return len(turns) > 1 and runs_forward and opens_at_zero and turns[0].seconds < _LATEST_OPENING


def read(path: Path, options: Options) -> Iterator[Item]:
    lines = _lines(whole_text(path, MAX_CHARACTERS))
    if not (start := _layout(lines)):
        return
    turns = _turns(lines[start[0] :], start[1])
    began = options.at or options.moment(
        lambda zone: file_time(path, max(turn.seconds for turn in turns), zone, options.date_order)[0]
    )
    said = [Utterance(began + timedelta(seconds=turn.seconds), turn.speaker, " ".join(turn.lines)) for turn in turns]
    yield from [Skipped("lines above the transcript")] * start[0]
    # As a subtitle file is, it is known by how it opens.
    key = digest("plaud", turns[0].seconds, said[0].text)
    yield from cues_of("plaud", key, path.stem.removesuffix("-transcript"), began, said, options, is_dated=False)
