"""Markdown files, as notes. A file that has changed replaces its earlier text."""

import contextlib
import re
import tomllib
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any

from lifelog_core.event_payloads import text_in
from lifelog_core.ids import digest
from lifelog_core.note_properties import properties_from, properties_text
from lifelog_core.questions import QuestionError, date_order_question
from lifelog_core.records import Event
from lifelog_ingest.export_fields import epoch_time
from lifelog_ingest.importers import Document, Item, Options, Skipped, whole_text
from lifelog_ingest.payloads import MAX_CHARACTERS
from lifelog_ingest.recording_time import file_time

FORMAT = "Markdown"
SOURCE = "markdown"
_TOML = re.compile(r"\+\+\+\n(.{0,20000}?)\n\+\+\+\s*", re.DOTALL)
_HEADING = re.compile(r"# +(\S.*)")


def recognises(path: Path, head: str) -> bool:
    """Whether the file is Markdown.

    Any text is Markdown, so here the name has to say so, unless it opens with front matter.
    """
    return "\0" not in head and (path.suffix.lower() in (".md", ".markdown") or bool(re.match(r"---\n\w+: ", head)))


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    # As plain strings, so that a date is read by the same rules as any other, and no alias is ever expanded.
    handler = YAMLHandler()
    with contextlib.suppress(ValueError, RecursionError):
        if toml := _TOML.match(text):
            read = tomllib.loads(toml[1]).items()
            return {key.lower(): str(value) if isinstance(value, date) else value for key, value in read}, text[
                toml.end() :
            ]
    with contextlib.suppress(yaml.YAMLError, ValueError, RecursionError):
        if handler.detect(text):
            top, body = handler.split(text)
            if len(top) < 20_000 and isinstance(fields := yaml.load(top, yaml.BaseLoader), dict):
                return {str(key).lower(): value for key, value in fields.items()}, body.strip()
    return {}, text


def _written_at(fields: dict[str, Any], options: Options) -> datetime | None:
    """The time that the front matter gives, if it gives one."""
    from dateutil import parser

    if not (written := (text_in(fields, "created") or text_in(fields, "date")).strip()[:60]):
        return None
    if written.isdecimal() and len(written) in (10, 13):
        return epoch_time(written)
    noon = datetime(1900, 1, 1, 12, tzinfo=options.zone)
    order = "ymd" if re.match(r"\d{4}", written) else options.date_order
    try:
        read = [
            parser.parse(written, default=noon, dayfirst=date_order == "dmy", yearfirst=date_order == "ymd")
            for date_order in ([order] if order else ["dmy", "mdy"])
        ]
    except (ValueError, ArithmeticError):  # Such as a template's {{date}}.
        return None
    if len(set(read)) > 1:
        raise QuestionError(
            f"the date order is ambiguous in {written}: give --date-order dmy or --date-order mdy",
            date_order_question(written, *read),
        )
    return read.pop()


def place_uid(*place: object) -> str:
    """The uid of the anchor of a note that was first read at this place."""
    return f"{SOURCE}:{digest(*place)}"


def read(path: Path, options: Options) -> Iterator[Item]:
    fields, body = _front_matter(text := whole_text(path, MAX_CHARACTERS).strip())
    properties = properties_from(fields)
    if not body and not properties_text(properties) and not properties.get("tags"):
        yield Skipped("empty files", wanted=bool(fields))
        return
    heading = _HEADING.match(body)
    title = text_in(fields, "title") or (heading[1] if heading else path.stem)
    listed = tags if isinstance(tags := fields.get("tags"), list) else text_in(fields, "tags").split(",")
    tagged = " ".join(f"#{tag}" for entry in listed[:50] if (tag := text_in(entry).strip(" #")))
    place = ["inbox", path.name, (body or text).split()] if options.from_inbox else [options.place_of(path)]
    ts, dated = _written_at(fields, options) or options.at, True
    if not ts:
        ts, time_from = file_time(path, 0, options.zone, options.date_order)
        dated = time_from.startswith("its name")
    payload: dict[str, Any] = {
        "place": place_uid(*place),
        "title": title.strip()[:200],
        "text": f"{body}\n\n{tagged}".strip(),
    }
    payload["front_matter"] = text.removesuffix(body).strip()  # It is not shown, but the inbox keeps no other copy.
    if not body:  # Two such notes must not pass for one file under two names.
        payload["text"] = f"# {payload['title']}\n\n{tagged}".strip()
    if properties_text(properties):
        payload["properties"] = properties
    lasting_path = None if options.from_inbox or options.root else path.resolve()
    if lasting_path:
        payload["path"] = str(lasting_path)
    event = Event(f"{SOURCE}:{digest(path.name, payload['text'].split())}", SOURCE, "document", ts, payload)
    yield Document(event, lasting_path, dated)
