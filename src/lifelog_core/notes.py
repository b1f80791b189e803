"""Notes. Each is one decision, and its edits, deletion and links are later decisions about that one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from lifelog_core.markdown_text import title_of
from lifelog_core.paragraphs import paragraphs_of
from lifelog_core.records import OWNER, OWNER_SOURCE, Event

WRITTEN, EDITED, DELETED, UNDONE, LINKED = "note_written", "note_edited", "note_deleted", "note_undone", "note_linked"
TYPES = (WRITTEN, EDITED, DELETED, UNDONE, LINKED)
AGENT = "Agent"
LONGEST = 100_000


def _as_key(typed: object) -> object:
    return re.sub("[ -]+", "_", typed.strip().lower()) if isinstance(typed, str) else typed


def _as_tags(typed: object) -> object:
    listed = typed.split(",") if isinstance(typed, str) else typed
    if not isinstance(listed, list) or not all(isinstance(tag, str) for tag in listed):
        return listed
    return list(dict.fromkeys(filter(None, (" ".join(tag.lower().lstrip(" #").split()) for tag in listed))))


NoteType = Annotated[
    Literal["decision", "pattern", "preference", "style", "habit", "insight", "context"], BeforeValidator(_as_key)
]
Relation = Annotated[
    Literal[
        "relates_to",
        "leads_to",
        "occurred_before",
        "prefers_over",
        "exemplifies",
        "contradicts",
        "reinforces",
        "invalidated_by",
        "evolved_into",
        "derived_from",
        "part_of",
    ],
    BeforeValidator(_as_key),
]
Text = Annotated[str, Field(max_length=LONGEST, description="Markdown. Its first line is its title.")]
Tags = Annotated[list[Annotated[str, Field(max_length=80)]], Field(max_length=50), BeforeValidator(_as_tags)]
Importance = Annotated[float, Field(ge=0, le=1, description="From 0 to 1.")]
Project = Annotated[str, Field(max_length=500, description="The name of the project's folder. Empty if personal.")]


class Attachment(BaseModel):
    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    name: str = Field(max_length=255)
    size: int


class NoteContent(BaseModel):
    text: Text
    type: NoteType = "context"
    tags: Tags = []
    importance: Importance = 0.5
    project: Project = ""
    pinned: bool = False
    attachments: list[Attachment] = Field(default=[], max_length=100)


@dataclass
class Note:
    events: list[Event]
    """The one that wrote it, then all that changed it."""
    states: list[NoteContent | None]
    """What an undo goes back through. None is deleted."""
    version: int = 1
    links: list[tuple[str, str]] = field(default_factory=list)
    """Each relation, with the id of the note that it leads to."""
    undone_states: list[NoteContent | None] = field(default_factory=list)
    """What a redo goes forward through, the next one last. Any other change empties it."""

    @property
    def id(self) -> str:
        return self.events[0].id

    @property
    def created_at(self) -> datetime:
        return self.events[0].ts

    @property
    def updated_at(self) -> datetime:
        return next(event.ts for event in reversed(self.events) if event.type != LINKED)

    @property
    def deleted(self) -> bool:
        return self.states[-1] is None

    @property
    def content(self) -> NoteContent:
        """Its current content, or the last that it had if it is deleted."""
        return next(state for state in reversed(self.states) if state)

    @property
    def title(self) -> str:
        return title_of(self.content.text)

    @property
    def speaker(self) -> str:
        """The speaker key of its turns. What an agent wrote must not pass for the owner's own words."""
        return AGENT if self.events[0].payload.get("by_agent") else OWNER

    def state_at(self, position: int) -> NoteContent | None:
        """What it held at a position of the ledger. None if it was deleted then, or not yet written."""
        then = notes_in(event for event in self.events if event.position <= position)
        return then[0].states[-1] if then else None

    def has_request(self, key: str | None) -> bool:
        """Whether a write with this idempotency key has been stored."""
        return bool(key) and any(event.text("request") == key for event in self.events)

    def paragraphs(self) -> list[str]:
        labels = [
            *(f"#{tag}" for tag in self.content.tags),
            *(attachment.name for attachment in self.content.attachments),
        ]
        return [*paragraphs_of(self.content.text), *([" ".join(labels)] if labels else [])]

    def undone(self) -> Iterator[tuple[Event, Event]]:
        """Each edit or deletion that was taken back, with its undo."""
        changes = []
        for event in self.events:
            if event.type in (EDITED, DELETED):
                changes.append(event)
            elif event.type == UNDONE and changes:
                yield changes.pop(), event

    def apply(self, change: Event) -> None:
        self.events.append(change)
        if change.type == LINKED:
            link = change.text("relation"), change.text("to")
            self.links = [other for other in self.links if other != link]
            if not change.payload.get("removed"):
                self.links.append(link)
            return
        self.version += 1
        if change.type != UNDONE:
            self.states.append(NoteContent(**change.payload) if change.type == EDITED else None)
            self.undone_states = self.undone_states[:-1] if change.payload.get("redo") else []
        elif len(self.states) > 1:
            self.undone_states.append(self.states.pop())


def notes_in(events: Iterable[Event]) -> list[Note]:
    """The notes that these events make, oldest first. Deleted notes are included."""
    by_uid: dict[str, Note] = {}
    decisions = (event for event in events if event.source == OWNER_SOURCE and event.type in TYPES)
    for event in sorted(decisions, key=lambda event: event.position):
        if event.type == WRITTEN:
            by_uid[event.uid] = Note([event], [NoteContent(**event.payload)])
        elif note := by_uid.get(event.text("about")):
            note.apply(event)
    return list(by_uid.values())
