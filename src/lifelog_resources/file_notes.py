"""The imported Markdown files as they now stand, read from the ledger."""

import threading

from lifelog_core.file_notes import FileNote
from lifelog_core.records import Event
from lifelog_core.sources.documents import ANCHOR, DOCUMENT, MARKDOWN_SOURCE, is_withdrawn
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import FORGOTTEN
from lifelog_resources.ledger.lookups import revisions_of


class FileNotes:
    """It keeps the notes, and reads only what has changed."""

    def __init__(self, home: Home) -> None:
        self._ledger, self._lock = home.ledger, threading.Lock()
        self._position = 0
        self._notes: dict[str, FileNote] = {}

    def all(self) -> dict[str, FileNote]:
        """By id, without those whose file was deleted."""
        with self._lock:
            if (position := self._ledger.position()) != self._position:
                if self._ledger.decisions(FORGOTTEN, after=self._position):
                    self._position, self._notes = 0, {}
                self._notes, self._position = self._with_changes(), position
            return self._notes

    def _with_changes(self) -> dict[str, FileNote]:
        new = self._ledger.events_of_type(MARKDOWN_SOURCE, [ANCHOR.name, DOCUMENT.name], after=self._position)
        uids = list({event.text("revises") or event.uid for event in new})
        versions = new if not self._position else revisions_of(self._ledger, uids, DOCUMENT.name)
        histories: dict[str, tuple[Event, list[Event]]] = {
            anchor.uid: (anchor, []) for anchor in self._ledger.events_by_uid(uids)
        }
        for version in sorted(filter(DOCUMENT.has, versions), key=lambda version: version.position):
            if history := histories.get(version.text("revises")):
                history[1].append(version)
        notes = dict(self._notes) if histories else self._notes
        for anchor, own in histories.values():
            if own and not is_withdrawn(own[-1]):
                notes[anchor.id] = FileNote.of(anchor, own)
            else:
                notes.pop(anchor.id, None)
        return notes
