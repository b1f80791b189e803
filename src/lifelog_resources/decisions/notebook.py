"""All notes as they now stand, read from the ledger, so that a write shows at once."""

from lifelog_core.errors import ConflictError, NotFoundError
from lifelog_core.notes import TYPES, Note, notes_in
from lifelog_resources.file_notes import FileNotes
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import FORGOTTEN


class Notebook:
    """All notes as they now stand. Get it with `home.shared`, which keeps it between calls."""

    def __init__(self, home: Home) -> None:
        self._ledger, self._files = home.ledger, FileNotes(home)
        self._kept: tuple[int, dict[str, Note]] = 0, {}

    def all(self) -> dict[str, Note]:
        """Every note by id, oldest first, deleted ones too."""
        seen, notes = self._kept
        position = self._ledger.position()
        if self._ledger.decisions(*TYPES, FORGOTTEN, after=seen):
            notes = {note.id: note for note in notes_in(self._ledger.decisions(*TYPES))}
        self._kept = position, notes
        return notes

    def with_files(self) -> dict[str, Note]:
        """As `all`, with the imported Markdown files, which cannot be changed here."""
        notes = [*self.all().values(), *self._files.all().values()]
        return {note.id: note for note in sorted(notes, key=lambda note: note.created_at)}

    def get(self, note_id: str) -> Note:
        """One that was written in lifelog."""
        if note := self.all().get(note_id.strip().lower()):
            return note
        if in_file := self._files.all().get(note_id.strip().lower()):
            raise ConflictError(
                f"Note {in_file.id} is read-only here: it follows its file, {in_file.path or in_file.title}"
            )
        raise NotFoundError(f"There is no note {note_id[:40]!r}")
