"""Versions of Markdown notes and other documents. Each follows its file through edits, and a rename with no edit."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lifelog_core.days import day_of
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_core.sources.documents import FILE_SOURCES, is_withdrawn, scan_of
from lifelog_ingest.document_text import KeptDocument
from lifelog_ingest.events import keep_events
from lifelog_ingest.importers import Document, Picture, PlainItem, UncountedEvent
from lifelog_ingest.payloads import cleaned
from lifelog_ingest.versions.history import History, as_stored, histories, normal_text
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import FORGOTTEN
from lifelog_resources.ledger.lookups import revisions_of


class NoteIndex:
    """Which notes each place and each text ever belonged to. It spares a folder's import a scan for every file."""

    def __init__(self, home: Home) -> None:
        self._ledger = home.ledger
        self._lock = threading.Lock()
        self._position = 0
        self._anchors: dict[str, set[str]] = defaultdict(set)

    def notes(self, key: str) -> list[History]:
        """The notes of which some version had this place, or this content."""
        with self._lock:
            position = self._ledger.position()
            if self._ledger.decisions(FORGOTTEN, after=self._position):
                self._position = 0
                self._anchors.clear()
            for source in FILE_SOURCES:
                for version in self._ledger.events_of_type(source, ["document"], after=self._position):
                    for known_by in (_place(version), _content(version, normal_text(version.text("text")))):
                        self._anchors[known_by].add(version.text("revises"))
            self._position = position
            anchors = list(self._anchors.get(key, ()))
        return list(histories(revisions_of(self._ledger, anchors, "document")).values())


def resolve(home: Home, documents: Sequence[Document]) -> Iterator[PlainItem]:
    for document in documents:
        yield from _resolve(home, home.shared(NoteIndex), document)


def resolve_kept(home: Home, documents: Sequence[KeptDocument]) -> Iterator[PlainItem]:
    """As `resolve`, with the file beside the version that names it."""
    for document in documents:
        items = list(resolve(home, [document]))
        for item in items:
            if not isinstance(item, Event) or item.text("sha256") != document.event.text("sha256"):
                yield item
                continue
            # Such a version is stored at once, and its anchor with the next batch, which a kill may have cut off.
            if len(items) == 1 and not home.ledger.events_by_uid([item.text("revises")]):
                yield UncountedEvent(Event(item.text("revises"), item.source, "anchor", item.ts))
            yield Picture(document.file, item)


def withdraw(home: Home, path: Path) -> int:
    """Take the note or document that was last read at this path out of search and journals, and count it.

    Its earlier versions stay in the ledger, and it comes back if its file is imported again, under any name.
    """
    withdrawals = []
    for source in FILE_SOURCES:
        place = _place_uid(source, path)
        for *_, current in home.shared(NoteIndex).notes(place):
            if _place(current) == place and not is_withdrawn(current):
                payload = {"revises": current.text("revises"), "place": place, "deleted": True}
                uid = f"{source}:deleted:{digest(current.uid)}"
                withdrawals.append(Event(uid, source, "document", current.ts, payload))
    return keep_events(home, withdrawals)


def _resolve(home: Home, index: NoteIndex, document: Document) -> Iterator[PlainItem]:
    """The events for one file, by the first of these that it is.

    1. At the place (the digest of a path) of a stored note: that note, or its next version.
    2. With the text of a note whose file is gone: that note, renamed.
    3. With the name and text of a note whose file is still there: a copy, which is not stored. A version's uid begins
       with the digest of its name and text.
    4. A new note, with the anchor event that all its versions will revise.
    """
    event, place = document.event, _place(document.event)
    once_here = index.notes(place)
    if history := next((history for history in once_here if _place(history[-1]) == place), None):
        yield history[-1] if _unchanged(history[-1], event) else _version(home, event, history[-1])
        return
    content = _content(event, as_stored(event.text("text")))
    alike = [
        (history[-1], read)
        for history in index.notes(content)
        if _content(read := _last_read(history), normal_text(read.text("text"))) == content
    ]
    for current, read in alike:
        if _is_same_day(home, read, document) and (is_withdrawn(current) or _is_gone(current, document)):
            # The anchor of the new place is forgotten with the note, and then keeps out later edits of the file.
            yield UncountedEvent(Event(place, event.source, "anchor", read.ts, {"revises": read.text("revises")}))
            version = _version(home, event, current)
            if is_withdrawn(current):
                yield version
            else:
                yield UncountedEvent(version)
                yield current
            return
    if copied := next((current for current, _ in alike if current.uid.startswith(event.uid)), None):
        yield copied
        return
    anchor = place
    if once_here:  # Another file has taken the name of one that was renamed.
        anchor = f"{place}:{digest(*(history[-1].uid for history in once_here))}"
    yield UncountedEvent(Event(anchor, event.source, "anchor", event.ts))
    first = replace(event, payload=event.payload | {"revises": anchor})
    # The same name and text may be an earlier version of a note. From the inbox or an archive, it is an old copy.
    taken = document.path and home.ledger.events_by_uid([event.uid])
    yield replace(first, uid=f"{event.uid}:{digest(anchor)}") if taken else first


def _place(version: Event) -> str:
    return version.text("place") or version.text("revises")


def _place_uid(source: str, path: Path) -> str:
    return f"{source}:{digest(path.resolve())}"


def _content(version: Event, text: str) -> str:
    """What tells a file under any name: its normal text, or the bytes of a scan, whose text is read later."""
    return digest(version.source, scan_of(version) or text)


def _last_read(history: History) -> Event:
    return next((version for version in reversed(history) if not is_withdrawn(version)), history[-1])


def _unchanged(current: Event, incoming: Event) -> bool:
    same_title = normal_text(current.text("title")) == as_stored(incoming.text("title"))
    properties = cleaned({"properties": incoming.payload.get("properties") or {}})["properties"]
    same_properties = (current.payload.get("properties") or {}) == properties
    return current.uid.startswith(incoming.uid) and same_title and same_properties


def _version(home: Home, event: Event, current: Event) -> Event:
    uid = f"{event.uid}:{digest(current.uid)}" if home.ledger.events_by_uid([event.uid]) else event.uid
    return replace(event, uid=uid, payload=event.payload | {"revises": current.text("revises")})


def _is_same_day(home: Home, stored: Event, document: Document) -> bool:
    """Notes with one text that are dated on different days are two."""
    if not document.dated or day_of(stored.ts, home.zone) == day_of(document.event.ts, home.zone):
        return True
    # The same front matter gives another day only if the owner's zone has changed.
    front_matter = normal_text(stored.text("front_matter"))
    return bool(front_matter) and front_matter == as_stored(document.event.text("front_matter"))


def _is_gone(current: Event, document: Document) -> bool:
    """Whether the file of a stored note is gone, so that this document may be that file under a new name."""
    if not document.path:
        return False
    if current.text("path"):
        return not Path(current.text("path")).exists()
    # Format 1 kept only a digest of the path, so the file can be looked for only in this folder.
    return all(_place_uid(current.source, sibling) != _place(current) for sibling in document.path.parent.iterdir())
