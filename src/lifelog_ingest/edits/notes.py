"""Writing notes. Each write is one masked decision, and is on the disk when it returns."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from lifelog_core import notes
from lifelog_core.errors import ConflictError, LifelogError, NotFoundError
from lifelog_core.event_payloads import folder_name
from lifelog_core.masking import mask
from lifelog_core.notes import Attachment, Importance, Note, NoteContent, NoteType, Project, Relation, Tags, Text
from lifelog_core.records import Event
from lifelog_ingest.payloads import cleaned, storable
from lifelog_resources.decisions.notebook import Notebook
from lifelog_resources.home import Home
from lifelog_resources.storage.raw_files import sha256_of

MAX_ATTACHMENT = 100 * 2**20


class NoteEdit(BaseModel):
    """A change to a note. Fields that are left out stay as they are."""

    version: int = Field(description="The version that was read. If the note has changed since, the edit is refused.")
    text: Text | None = None
    type: NoteType | None = None
    tags: Tags | None = None
    importance: Importance | None = None
    project: Project | None = None
    pinned: bool | None = None
    attachments: list[Attachment] | None = Field(default=None, description="Those of its attachments that stay.")
    restore: bool = Field(default=False, description="If the note is deleted, bring it back with this edit.")


def masked_fields(written: NoteContent | NoteEdit) -> list[str]:
    """The names of the fields that are stored with a mask in place of a secret."""
    texts = {"text": [written.text or ""], "tags": written.tags or [], "project": [folder_name(written.project or "")]}
    return [name for name, values in texts.items() if any(mask(text) != text for text in map(storable, values))]


def _request_field(key: str | None) -> dict[str, str]:
    return {"request": key} if key else {}


def _payload(fields: dict[str, Any]) -> dict[str, Any]:
    payload = cleaned(fields | {"project": folder_name(fields["project"].strip())})
    try:  # Masking can lengthen a text, and what is stored must always be readable.
        content = NoteContent(**payload)
    except ValidationError as error:
        raise LifelogError(f"The note's {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None
    if not content.text.strip():
        raise LifelogError("A note needs some text")
    return payload


def write_note(home: Home, content: NoteContent, *, by_agent: bool = False, key: str | None = None) -> str:
    """Returns the note's id. A repeat with the same idempotency `key` writes nothing, and returns the same id."""
    if content.attachments:
        raise LifelogError("Files are attached once the note is written")
    payload = _payload(content.model_dump())
    with home.lock("notes"):
        for note in home.shared(Notebook).all().values() if key else ():
            if note.events[0].text("request") == key:
                return note.id
        return home.decide(notes.WRITTEN, **payload, by_agent=by_agent, **_request_field(key)).id


def write_once(home: Home, content: NoteContent, *, by_agent: bool = False) -> tuple[str, bool]:
    """Write a note, unless its project has one of the same words. Returns the note's id, and whether it is new."""
    payload = _payload(content.model_dump())
    wanted = _wording(payload["text"]), payload["project"].casefold()
    with home.lock("notes"):
        for note in home.shared(Notebook).all().values():
            if not note.deleted and (_wording(note.content.text), note.content.project.casefold()) == wanted:
                return note.id, False
        return home.decide(notes.WRITTEN, **payload, by_agent=by_agent).id, True


def _wording(text: str) -> str:
    """Case, spacing and a last full stop do not make another note. Marks and signs do: "-5" is not "5"."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).rstrip(".!")


def _current(home: Home, note_id: str, version: int | None, *, deleted_too: bool = False) -> Note:
    note = home.shared(Notebook).get(note_id)
    if note.deleted and not deleted_too:
        raise ConflictError(f"Note {note.id} is deleted. An undo brings it back.")
    if version not in (None, note.version):
        raise ConflictError(f"Note {note.id} is now at version {note.version}, not {version}: read it again")
    return note


def _replace(home: Home, note: Note, changes: dict[str, Any], key: str | None = None) -> None:
    payload = _payload(note.content.model_dump() | changes)
    if note.deleted or payload != note.content.model_dump():
        home.decide(notes.EDITED, **payload, about=note.events[0].uid, **_request_field(key))


def edit_note(home: Home, note_id: str, edit: NoteEdit, key: str | None = None) -> None:
    """A repeat with the same idempotency `key` changes nothing, and is no conflict."""
    with home.lock("notes"):
        if home.shared(Notebook).get(note_id).has_request(key):
            return
        note = _current(home, note_id, edit.version, deleted_too=edit.restore)
        if not {attachment.sha256 for attachment in edit.attachments or ()} <= {
            attachment.sha256 for attachment in note.content.attachments
        }:
            raise LifelogError("An edit can keep or drop attachments. A new one is uploaded.")
        _replace(home, note, edit.model_dump(exclude_none=True, exclude={"version", "restore"}), key)


def delete_note(home: Home, note_id: str, version: int | None = None) -> None:
    with home.lock("notes"):
        home.decide(notes.DELETED, about=_current(home, note_id, version).events[0].uid)


def undo_change(home: Home, note_id: str, version: int | None = None) -> None:
    """Take back the last edit or the deletion. Again takes back the one before."""
    with home.lock("notes"):
        note = _current(home, note_id, version, deleted_too=True)
        if len(note.states) == 1:
            raise LifelogError(f"Note {note.id} is as it was first written, so there is nothing to undo")
        home.decide(notes.UNDONE, about=note.events[0].uid)


def redo_change(home: Home, note_id: str, version: int | None = None) -> None:
    """Make again the edit or the deletion that the last undo took back."""
    with home.lock("notes"):
        note = _current(home, note_id, version, deleted_too=True)
        if not note.undone_states:
            raise LifelogError(f"The last change to note {note.id} was not an undo, so there is nothing to redo")
        if content := note.undone_states[-1]:
            home.decide(notes.EDITED, **content.model_dump(), about=note.events[0].uid, redo=True)
        else:
            home.decide(notes.DELETED, about=note.events[0].uid, redo=True)


def reverse_changes(home: Home, changes: Sequence[Event]) -> None:
    """Change back what these decisions in a row did to one note. What later ones did to its other fields stays."""
    first, last = changes[0], changes[-1]
    with home.lock("notes"):
        uid = first.text("about") or first.uid
        if not (note := next((own for own in home.shared(Notebook).all().values() if own.events[0].uid == uid), None)):
            raise NotFoundError("That note was forgotten.")
        if first.type == notes.LINKED:
            home.decide(notes.LINKED, **first.payload | {"removed": not first.payload.get("removed")})
            return
        before, after = note.state_at(first.position - 1), note.state_at(last.position)
        if before is None:
            if not note.deleted:
                home.decide(notes.DELETED, about=uid)
        elif after is None:
            _replace(home, note, {})
        else:
            _replace(home, note, _fields_as_before(note, before, after))


def _fields_as_before(note: Note, before: NoteContent, after: NoteContent) -> dict[str, Any]:
    old, new, current = before.model_dump(), after.model_dump(), note.content.model_dump()
    edited = [name for name in old if old[name] != new[name]]
    if note.deleted or any(current[name] not in (old[name], new[name]) for name in edited):
        raise ConflictError("The note was changed again since. Undo the later change first.")
    return {name: old[name] for name in edited}


def link_notes(home: Home, note_id: str, relation: Relation, other_id: str, *, removed: bool = False) -> None:
    with home.lock("notes"):
        note, other = _current(home, note_id, None), _current(home, other_id, None, deleted_too=removed)
        if note.id == other.id:
            raise LifelogError("A note cannot be linked to itself")
        if ((relation, other.id) in note.links) == removed:
            home.decide(notes.LINKED, about=note.events[0].uid, relation=relation, to=other.id, removed=removed)


def attach(home: Home, note_id: str, staged: Path, name: str, version: int | None = None) -> None:
    added = {"sha256": (sha256 := sha256_of(staged)), "size": staged.stat().st_size}
    added["name"] = "".join(filter(str.isprintable, folder_name(name)))[-200:].strip() or "file"
    with home.lock("notes"), home.lock("raw"):
        note = _current(home, note_id, version)
        kept = [attachment.model_dump() for attachment in note.content.attachments if attachment.sha256 != sha256]
        _payload(note.content.model_dump() | {"attachments": [*kept, added]})  # Refused before the file is kept.
        home.raw.keep(staged, sha256)
        _replace(home, note, {"attachments": [*kept, added]})
