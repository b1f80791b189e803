"""Imported Markdown files. Each is a note on the day of its anchor, with the text of its newest version."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on
from lifelog_core.fingerprints import DISTINCTIVE_LENGTH, normalized
from lifelog_core.paragraphs import paragraphs_of
from lifelog_core.records import OWNER, Event
from lifelog_core.source_declarations import EventType, FindForgotten, Source, StoredEvents
from lifelog_core.sources.notes import NOTE, task_days

MARKDOWN_SOURCE, DOCUMENT_SOURCE = FILE_SOURCES = ("markdown", "document")


def is_withdrawn(version: Event) -> bool:
    """Whether this version says that its file was deleted."""
    return version.payload.get("deleted") is True


def _fingerprints(document: Event) -> list[str]:
    if is_withdrawn(document):
        return []
    return [f"document {normalized(document.text('title'))} {normalized(document.text('text'))}"]


def _line_fingerprints(document: Event) -> dict[str, str]:
    """A fingerprint for each long line, so that it can be cut from another document of the same title."""
    title, lines = normalized(document.text("title")), document.text("text").split("\n")
    return {line: f"line {title} {text}" for line in lines if len(text := normalized(line)) >= DISTINCTIVE_LENGTH}


def _tombstones(documents: Sequence[Event], stored: StoredEvents) -> Iterator[str]:
    for document in documents:
        yield from _fingerprints(document)
        yield from _line_fingerprints(document).values()


def _without_forgotten_lines(documents: Sequence[Event], find_forgotten: FindForgotten) -> Iterator[Event]:
    for document in documents:
        by_line = _line_fingerprints(document)
        if forgotten := find_forgotten(by_line.values()):
            kept = (line for line in document.text("text").split("\n") if by_line.get(line) not in forgotten)
            yield replace(document, payload=document.payload | {"text": "\n".join(kept)})
        else:
            yield document


ANCHOR = EventType("anchor", ("revises",), label="the whole note", is_anchor=True)
DOCUMENT = EventType(
    "document",
    ("revises", "title", "text"),
    label="the whole note",
    fingerprints=_fingerprints,
    tombstones=_tombstones,
    without_forgotten=_without_forgotten_lines,
)


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    by_anchor: dict[str, list[Event]] = defaultdict(list)
    for version in sorted(filter(DOCUMENT.has, events), key=lambda event: event.position):
        by_anchor[version.text("revises")].append(version)
    for anchor in events_on(events, day, zone, ANCHOR):
        if versions := by_anchor.get(anchor.uid):
            if is_withdrawn(versions[-1]):
                yield EpisodeDraft(NOTE.name, "", [], unsaid=[anchor, *versions])
                continue
            said = [DraftTurn(anchor, OWNER, text) for text in paragraphs_of(versions[-1].text("text"))]
            title, details = versions[-1].text("title"), task_days(versions, zone)
            yield EpisodeDraft(NOTE.name, title, said, details, unsaid=[anchor, *versions])


SOURCE = Source((ANCHOR, DOCUMENT), (NOTE,), drafts)
