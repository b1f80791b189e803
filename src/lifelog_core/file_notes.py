"""Markdown files among the notes. lifelog lists them, and only their own editor changes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from lifelog_core.event_payloads import folder_name
from lifelog_core.note_properties import Properties, project_of, stored_properties, tags_in
from lifelog_core.notes import LONGEST, Note, NoteContent, NoteType
from lifelog_core.records import Event

_TYPES = get_args(get_args(NoteType)[0])
_MOST_TAGS = 50


@dataclass
class FileNote(Note):
    """Its events are its anchor and its newest version."""

    @classmethod
    def of(cls, anchor: Event, versions: Sequence[Event]) -> "FileNote":
        newest = versions[-1]
        properties, text = stored_properties(newest), newest.text("text")
        written_type = next(iter(properties.get("type", ())), "").lower()
        content = NoteContent(
            text=text[:LONGEST],
            type=written_type if written_type in _TYPES else "context",  # type: ignore[arg-type]
            tags=tags_in(text)[:_MOST_TAGS],
            project=folder_name(project_of(properties))[:500],
            pinned=[value.lower() for value in properties.get("pinned", ())] == ["true"],
        )
        return cls([anchor, newest], [content], len(versions))

    @property
    def title(self) -> str:
        return self.events[-1].text("title")

    @property
    def updated_at(self) -> datetime:
        return max(event.ts for event in self.events)

    @property
    def properties(self) -> Properties:
        return stored_properties(self.events[-1])

    @property
    def path(self) -> str:
        """Empty if it came through the inbox or in an archive."""
        return self.events[-1].text("path")
