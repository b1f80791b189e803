"""Limitless lifelogs: the Markdown that its app exports, and the JSON or Markdown that its API gives."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from lifelog_core.days import checked, parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in
from lifelog_core.ids import digest
from lifelog_ingest.export_fields import epoch_time, is_json_with, json_parts
from lifelog_ingest.importers import Item, Options, Problem, Skipped, lines_of
from lifelog_ingest.utterances import Utterance, cues_of

FORMAT = "Limitless"
FIRST_RESORT = True
_LINKED = re.compile(r">\s*\[([^\]]{0,100})\]\(#startMs=(\d{1,16})&(?:amp;)?endMs=\d{1,16}\):(.*)")
_LISTED = re.compile(r"[->]\s+(.{1,100}?) \((\d\d?/\d\d?/\d\d),? (\d\d?:\d\d)\s([AP]M)\):(.*)")
_LIFELOGS = {"item", "lifelogs.item", "data.lifelogs.item", "data.lifelog"}
_OWNER = "You"


def recognises(path: Path, head: str) -> bool:
    """A note that only quotes a lifelog stays a note."""
    lines = [line.strip() for line in head.split("\n") if line.strip() and not line.startswith("#")]
    return _is_json(head) or sum(bool(_LINKED.match(line) or _LISTED.match(line)) for line in lines) > 0.8 * len(lines)


def _is_json(head: str) -> bool:
    return is_json_with(head, "contents", "startTime", "speakerName|speakerIdentifier")


def read(path: Path, options: Options) -> Iterator[Item]:
    opening = next((line.strip() for _, line in lines_of(path) if line.strip()), "")
    return _from_json(path, options) if opening.startswith(("[", "{")) else _from_markdown(path, options)


def _lifelog(title: str, said: list[Utterance], options: Options) -> Iterator[Item]:
    """Only the JSON has ids, so a lifelog is known by its first second."""
    if said:
        began = said[0].ts.replace(microsecond=0)
        key = digest("limitless", began.timestamp(), " ".join(said[0].text.split()[:1]))
        yield from cues_of("limitless", key, title or "Limitless", began, said, options)


def _from_markdown(path: Path, options: Options) -> Iterator[Item]:
    title, said = "", list[Utterance]()
    for number, raw in lines_of(path):
        if (line := raw.strip()).startswith("# "):  # A day's file holds one lifelog under each such heading.
            yield from _lifelog(title, said, options)
            title, said = line[2:].strip(), []
        elif line and not line.startswith(("#", "---")):
            try:
                if utterance := _utterance(line, options):
                    said.append(utterance)
                elif said and not line.startswith((">", "- ")):
                    said[-1] = said[-1]._replace(text=f"{said[-1].text} {line}")
                else:
                    yield Skipped("lines that nobody said", wanted=True)
            except (LifelogError, ValueError):
                yield Problem(f"line {number}", "its time cannot be read")
    yield from _lifelog(title, said, options)


def _utterance(line: str, options: Options) -> Utterance | None:
    if linked := _LINKED.match(line):
        return Utterance(checked(epoch_time(linked[2]), options.zone), linked[1], linked[3], linked[1] == _OWNER)
    if listed := _LISTED.match(line):  # The API writes the month first, whoever asks.
        clock = datetime.strptime(" ".join(listed.groups()[1:4]), "%m/%d/%y %I:%M %p")  # noqa: DTZ007
        return Utterance(options.moment(lambda zone: checked(clock, zone)), listed[1], listed[5], listed[1] == _OWNER)
    return None


def _from_json(path: Path, options: Options) -> Iterator[Item]:
    number = 0
    for number, (_, lifelog) in enumerate(json_parts(path, _LIFELOGS.__contains__), 1):
        yield from _from_record(number, lifelog, options)
    if not number:
        for _, lifelog in json_parts(path, "".__eq__):
            yield from _from_record(1, lifelog, options)


def _from_record(number: int, lifelog: object, options: Options) -> Iterator[Item]:
    try:
        said = list(_quotes(list_in(lifelog, "contents"), text_in(lifelog, "startTime"), options))
    except LifelogError as error:
        yield Problem(f"lifelog {number}", str(error))
    else:
        yield from _lifelog(text_in(lifelog, "title"), said, options)


def _quotes(nodes: Iterable[object], began: str, options: Options) -> Iterator[Utterance]:
    for node in nodes:
        began = text_in(node, "startTime") or began
        if text_in(node, "type") == "blockquote":
            speaker = text_in(node, "speakerName")
            is_own = text_in(node, "speakerIdentifier") == "user" or speaker == _OWNER
            yield Utterance(parse_time(began, options.zone), speaker, text_in(node, "content"), is_own)
        yield from _quotes(list_in(node, "children"), began, options)
