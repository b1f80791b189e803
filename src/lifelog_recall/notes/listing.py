"""One note with its links, or a list of them."""

import re
from collections.abc import Collection, Iterable
from datetime import date

from pydantic import BaseModel, Field

from lifelog_core.days import day_of, shown
from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import folder_name
from lifelog_core.file_notes import FileNote
from lifelog_core.markdown_tasks import tasks_in
from lifelog_core.markdown_text import shown_text
from lifelog_core.note_properties import aliases_of, properties_text
from lifelog_core.notes import Note, NoteContent
from lifelog_core.records import OWNER
from lifelog_core.words import plain
from lifelog_recall.arguments import period
from lifelog_recall.notes.similar import similar_to
from lifelog_recall.quotes import one_line
from lifelog_resources.decisions.notebook import Notebook
from lifelog_resources.home import Home

MOST_LISTED = 500
_NOT_LETTERS = re.compile(r"&(?:amp|lt|gt|quot|nbsp);|[\W_]")


class Neighbour(BaseModel):
    id: str
    title: str


class Link(Neighbour):
    relation: str
    outgoing: bool = Field(description="Whether it reads from this note to that one.")


class Task(BaseModel):
    text: str
    done: bool


class ListedNote(NoteContent):
    id: str = Field(description="Also its episode id.")
    version: int
    title: str
    by_agent: bool
    created_at: str
    updated_at: str
    deleted: bool
    can_undo: bool
    can_redo: bool
    tasks: list[Task] = Field(description="Its `- [ ]` lines.")
    read_only: bool = Field(description="Whether it is a Markdown file, which only its own editor changes.")
    path: str = Field(description="That file's, if it lies outside lifelog.")
    properties: dict[str, list[str]] = Field(description="That file's front matter.")
    aliases: list[str]

    def told(self, most: int | None = None) -> str:
        about = [self.type, self.created_at[:10], f"version {self.version}", f"importance {self.importance}"]
        about += [self.project, "pinned" if self.pinned else "", "deleted" if self.deleted else ""]
        about += [f"#{tag}" for tag in self.tags]
        if self.read_only:
            about += [one_line(f"read-only file “{self.title}”"), one_line(properties_text(self.properties))[:most]]
        lines = (f"{self.text[:most]} …" if most and len(self.text) > most else self.text).splitlines()
        return "\n".join([f"## [{self.id}] {', '.join(filter(None, about))}", *(f"> {line}" for line in lines)])


class ShownNote(ListedNote):
    links: list[Link]
    similar: list[Neighbour] = Field(description="Suggested links, most alike first.")
    masked: list[str] = Field(
        default=[], description="After a write, the fields that were stored with a mask in place of a secret."
    )

    def told(self, most: int | None = None) -> str:
        links = [
            f"This {link.relation} [{link.id}] {link.title}"
            if link.outgoing
            else f"[{link.id}] {link.title} {link.relation} this"
            for link in self.links
        ]
        return "\n".join(
            [
                super().told(most),
                *links,
                *(f"Similar: [{neighbour.id}] {neighbour.title}" for neighbour in self.similar),
            ]
        )


class NoteList(BaseModel):
    notes: list[ListedNote]
    total: int
    tags: list[str] = Field(description="Those of all the notes that match.")
    next_offset: int | None


def _listed(home: Home, note: Note) -> ListedNote:
    properties, path = (note.properties, note.path) if isinstance(note, FileNote) else ({}, "")
    return ListedNote(
        **dict(note.content),
        id=note.id,
        version=note.version,
        title=note.title,
        by_agent=note.speaker != OWNER,
        created_at=shown(note.created_at, home.zone),
        updated_at=shown(note.updated_at, home.zone),
        deleted=note.deleted,
        can_undo=len(note.states) > 1,
        can_redo=bool(note.undone_states),
        tasks=[Task(text=words, done=is_ticked) for _, words, is_ticked in tasks_in([note.content.text])],
        read_only=isinstance(note, FileNote),
        path=path,
        properties=properties,
        aliases=aliases_of(properties),
    )


def shown_note(home: Home, note_id: str, masked: Collection[str] = ()) -> ShownNote:
    notebook = home.shared(Notebook)
    note = notebook.with_files().get(note_id.strip().lower()) or notebook.get(note_id)
    others = {key: other for key, other in notebook.all().items() if not other.deleted and key != note.id}
    links = [(how, others[to], True) for how, to in note.links if to in others]
    links += [(how, other, False) for other in others.values() for how, to in other.links if to == note.id]
    linked = {other.id for _, other, _ in links}
    similar = similar_to(home, note, [other for key, other in others.items() if key not in linked])
    return ShownNote(
        **dict(_listed(home, note)),
        links=[Link(id=other.id, title=other.title, relation=how, outgoing=outgoing) for how, other, outgoing in links],
        similar=[Neighbour(id=other.id, title=other.title) for other in similar],
        masked=list(masked),
    )


def of_project(notes: Iterable[Note], project: str) -> list[Note]:
    return [listed for listed in notes if listed.content.project.casefold() == folder_name(project.strip()).casefold()]


def _holds_words(note: Note, words: Iterable[str]) -> bool:
    """Whether a note holds all of these words.

    In the text as it is shown, where `R&amp;D` is "R&D", or in its source, which has the links' addresses.
    """
    about = f"{note.title} {properties_text(note.properties)} " if isinstance(note, FileNote) else ""
    source = plain(about + note.content.text)
    missing = [word for word in words if word not in source]
    if not missing:
        return True
    # Parsing is slow, and taking marks out cannot bring in letters that the source lacks.
    letters = _NOT_LETTERS.sub("", source)
    if not all(_NOT_LETTERS.sub("", word) in letters for word in missing):
        return False
    visible = plain(shown_text(note.content.text))
    return all(word in visible for word in missing)


def list_notes(
    home: Home,
    *,
    tags: Collection[str] = (),
    type: str | None = None,
    project: str | None = None,
    words: str = "",
    since: str | date | None = None,
    until: str | date | None = None,
    deleted: bool = False,
    limit: int = 50,
    offset: int = 0,
) -> NoteList:
    """A page of notes, newest first. The dates are of when a note was first written."""
    if not 1 <= limit <= MOST_LISTED or offset < 0:
        raise LifelogError(f"limit must be from 1 to {MOST_LISTED}, and offset must not be negative")
    first, last = period(since, until, home.zone)
    wanted, typed = {plain(tag).lstrip("#").strip() for tag in tags} - {""}, plain(words[:200]).split()
    every = list(home.shared(Notebook).with_files().values())
    found = [
        note
        for note in reversed(of_project(every, project) if project else every)
        if note.deleted == deleted
        and type in (None, note.content.type)
        and (first or date.min) <= day_of(note.created_at, home.zone) <= (last or date.max)
        and wanted <= set(map(plain, note.content.tags))
        and (not typed or _holds_words(note, typed))
    ]
    return NoteList(
        notes=[_listed(home, note) for note in found[offset : offset + limit]],
        total=len(found),
        tags=sorted({tag for note in found for tag in note.content.tags}),
        next_offset=offset + limit if offset + limit < len(found) else None,
    )
