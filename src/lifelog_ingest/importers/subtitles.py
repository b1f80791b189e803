"""WebVTT and SubRip files, as Zoom, Teams, YouTube and Whisper write them."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_ingest.importers import Cue, Item, Options, Problem, Skipped, lines_of
from lifelog_ingest.recording_time import file_time
from lifelog_ingest.text_encodings import UTF_8, encoding_of

FORMAT = "subtitles"
_CLOCK = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?"
_TIMES = re.compile(rf"^[ \t]*{_CLOCK}[ \t]*-->[ \t]*{_CLOCK}", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,40})?\s([^<>]{1,80})>")
_TAG = re.compile(r"</?(?:[a-z]{1,4}\b|\d\d:)[^<>]{0,200}>|\{\\[^{}]{0,100}\}", re.IGNORECASE)
_NAMED = re.compile(r"\[?([^\W\d][\w .'()-]{0,40}?)\]?:\s+(?=\S)")
_LABELLED = re.compile(r"\[?([^\s:<][^:]{0,60}?)\]?:\s+(?=\S)")
_MOST_LINES = 1000


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def recognises(path: Path, head: str) -> bool:
    return "\0" not in head and (head.lstrip().startswith("WEBVTT") or bool(_TIMES.search(head[:1000])))


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _cues(path: Path, encoding: str) -> Iterator[_Cue | Problem]:
    """Read here, since the libraries for these formats neither stream nor say which line is bad."""
    cue: _Cue | None = None
    for number, line in chain(lines_of(path, encoding), [(0, "\n")]):
        times = _TIMES.match(line)
        if cue and (times or (not line.strip() and (cue.lines or not number))):
            if times and cue.lines and cue.lines[-1].isdecimal():  # The next cue's number, with no empty line above.
                cue.lines.pop()
            yield cue
            cue = None
        if times:
            cue = _Cue(_seconds(*times.groups()[:4]), _seconds(*times.groups()[4:]), [])
        elif cue and line.strip() and len(cue.lines) < _MOST_LINES:
            cue.lines.append(line.strip())
        elif not cue and "-->" in line:
            yield Problem(f"line {number}", "its times are not like 00:01:02,500 --> 00:01:04,000")


def _good(path: Path, encoding: str) -> Iterator[_Cue]:
    return (cue for cue in _cues(path, encoding) if isinstance(cue, _Cue))


def _plain(line: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", line)).split())


def _said(text: str, all_named: bool) -> tuple[str, str]:
    """Split speakers from their words. Unless every cue opens with a name, as Zoom's do, it must look like a name."""
    if named := (_LABELLED if all_named else _NAMED).match(text):
        words = named[1].split()
        if all_named or (len(words) <= 5 and words[0][0].isupper() and not words[-1][0].islower()):
            return named[1], text[named.end() :]
    return "", text


def _voices(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each speaker of a cue, with their lines."""
    unvoiced, *spans = _VOICE.split("\n".join(lines))
    parts = list(zip(spans[::2], spans[1::2], strict=True))
    if unvoiced or not parts:
        parts.insert(0, ("", unvoiced))
    for voice, text in parts:
        yield html.unescape(voice.strip()), list(filter(None, map(_plain, text.split("\n"))))


def read(path: Path, options: Options) -> Iterator[Item]:
    if (encoding := encoding_of(path)).startswith("utf"):
        yield from _items(path, encoding, options)
        return
    misread = {item.event.ts: item.event for item in _items(path, UTF_8, options) if isinstance(item, Cue)}
    for item in _items(path, encoding, options):
        yield replace(item, misread=misread.get(item.event.ts)) if isinstance(item, Cue) else item


def _items(path: Path, encoding: str, options: Options) -> Iterator[Item]:
    length, count, labelled = 0.0, 0, 0
    for scanned in _good(path, encoding):
        length, count = max(length, scanned.end), count + 1
        labelled += bool(scanned.lines and _LABELLED.match(scanned.lines[0]))
    began = options.at or options.moment(lambda zone: file_time(path, length, zone, options.date_order)[0])
    # It is known by how it opens, so a copy under another name, or a longer version, adds nothing twice.
    key = digest(*((cue.start, cue.end, _plain(" ".join(cue.lines))) for cue in islice(_good(path, encoding), 1)))
    before: list[str] = []
    before_end = 0.0
    for cue in _cues(path, encoding):
        if isinstance(cue, Problem):
            yield cue
            continue
        for order, (voice, lines) in enumerate(_voices(cue.lines)):
            # Live captions repeat their last line: above the next one, or alone for an instant.
            repeats = cue.start - before_end < 0.02 and lines[:1] == before[-1:]
            skips_first_line = repeats and (len(lines) > 1 or cue.end - cue.start < 0.05)
            text = " ".join(lines[1:] if skips_first_line else lines)
            speaker, text = (voice, text) if voice else _said(text, count > 2 and labelled > 0.9 * count)
            before, before_end = lines or before, cue.end
            if not text:
                yield Skipped("empty or repeated cues")
                continue
            payload = {"transcript": key, "title": path.stem, "sender": speaker, "text": text, **options.own(speaker)}
            uid = f"subtitles:{key}:{digest(cue.start, speaker, text)}"
            ts = began + timedelta(seconds=cue.start, microseconds=order)
            yield Cue(Event(uid, "subtitles", "cue", ts, payload), options.at)
