"""Imported files: Markdown as notes, and the rest as documents.

Each is an episode on the day of its anchor, with the text of its newest version.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import PurePath
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on
from lifelog_core.fingerprints import DISTINCTIVE_LENGTH, normalized
from lifelog_core.note_properties import properties_text, stored_properties
from lifelog_core.paragraphs import paragraphs_of
from lifelog_core.records import OWNER, Event
from lifelog_core.source_declarations import EpisodeKind, EventType, FindForgotten, JournalSection, Source, StoredEvents
from lifelog_core.sources.notes import NOTE, task_days

MARKDOWN_SOURCE, DOCUMENT_SOURCE = FILE_SOURCES = ("markdown", "document")
PAGE_BREAK = "\f"
"""Ends each page in the `text` of a document that has pages."""


def is_withdrawn(version: Event) -> bool:
    """Whether this version says that its file was deleted."""
    return version.payload.get("deleted") is True


def scan_of(document: Event) -> str:
    """The hash of its file, if some of its pages are pictures, whose text the pipeline reads."""
    sha256 = document.text("sha256") if document.payload.get("scanned_pages") else ""
    return sha256 if sha256 and re.fullmatch("[0-9a-f]{64}", sha256) else ""


def _fingerprints(document: Event) -> list[str]:
    if is_withdrawn(document):
        return []
    if scan := scan_of(document):
        return [f"scan {scan}"]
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
    ("revises", "title", "text", "deleted", "sha256", "scanned_pages"),
    raw_file_source=DOCUMENT_SOURCE,
    label="the whole note",
    fingerprints=_fingerprints,
    tombstones=_tombstones,
    without_forgotten=_without_forgotten_lines,
)
DOCUMENT_KIND = EpisodeKind(
    "document",
    JournalSection("Documents", "document", 65, ("Tài liệu", "tài liệu"), counts_turns=False),
    only_read=True,
    read_by_model=True,
    summarized_by_ends=True,
)


def document_turns(first: Event, version: Event) -> list[DraftTurn]:
    """A document's name, then its paragraphs. The page stands where a speaker would, so that a citation says it."""
    text = version.text("text")
    turns = [DraftTurn(first, "", f"[document] {version.text('name') or version.text('title')}")]
    for number, page in enumerate(text.split(PAGE_BREAK), 1):
        label = f"page {number}" if PAGE_BREAK in text else ""
        turns += [DraftTurn(first, label, paragraph) for paragraph in paragraphs_of(page)]
    return turns


def _about_note(version: Event) -> str:
    """Its properties. In a vault a note goes by its file's name, so that is added if its title is another."""
    name = PurePath(version.text("path")).stem
    named = {} if len(name) < 3 or name.lower() in version.text("title").lower() else {"file": [name]}
    return properties_text(stored_properties(version) | named)


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    by_anchor: dict[str, list[Event]] = defaultdict(list)
    for version in sorted(filter(DOCUMENT.has, events), key=lambda event: event.position):
        by_anchor[version.text("revises")].append(version)
    for anchor in events_on(events, day, zone, ANCHOR):
        if not (versions := by_anchor.get(anchor.uid)):
            continue
        newest, unsaid = versions[-1], [anchor, *versions]
        kind = DOCUMENT_KIND if anchor.source == DOCUMENT_SOURCE else NOTE
        if is_withdrawn(newest):
            yield EpisodeDraft(kind.name, "", [], unsaid=unsaid)
        elif kind is DOCUMENT_KIND:
            yield EpisodeDraft(kind.name, newest.text("title"), document_turns(anchor, newest), unsaid=unsaid)
        else:
            texts = [*paragraphs_of(newest.text("text")), *paragraphs_of(_about_note(newest))]
            said = [DraftTurn(anchor, OWNER, text) for text in texts]
            details = task_days((version for version in versions if not is_withdrawn(version)), zone)
            yield EpisodeDraft(kind.name, newest.text("title"), said, details, unsaid=unsaid)


SOURCE = Source((ANCHOR, DOCUMENT), (NOTE, DOCUMENT_KIND), drafts)
