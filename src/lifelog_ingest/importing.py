"""Taking in one file of any known format, and reporting what it held."""

import contextlib
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from lifelog_core.chunk_metadata import IMPORTED
from lifelog_core.days import day_of, shown
from lifelog_core.errors import LifelogError
from lifelog_core.masking import mask
from lifelog_core.records import Event
from lifelog_core.sources.chat import MESSAGE
from lifelog_core.sources.chat.attachments import PHOTO
from lifelog_core.sources.images import frames_uid
from lifelog_ingest.attachments import attachment_event, came_alone
from lifelog_ingest.chunks import accept_chunk
from lifelog_ingest.edits.recordings import mend_time
from lifelog_ingest.events import keep_events, prepared
from lifelog_ingest.import_order import in_import_order
from lifelog_ingest.importers import (
    Attachment,
    Companion,
    Item,
    Member,
    Options,
    Picture,
    Problem,
    Recording,
    Remark,
    SilentVideo,
    Skipped,
    UncountedEvent,
    UnknownFormatError,
    importer_for,
)
from lifelog_ingest.importers.recordings import sidecar_of
from lifelog_ingest.payloads import storable
from lifelog_ingest.versions import resolve_versions
from lifelog_ingest.video_frames import save_frames
from lifelog_resources.decisions.chats import BlockedChats
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import forgotten_in
from lifelog_resources.ledger.lookups import last_own_event
from lifelog_resources.storage.raw_files import sha256_of

UNFORESEEN = "lifelog's reader of this format broke on it"
_BATCH = 2000
_PROBLEMS_NAMED = 100


@dataclass
class ImportReport:
    format: str = ""
    read: int = 0
    new: int = 0
    too_old: int = 0
    blocked: int = 0
    forgotten: int = 0
    bad: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """What was left out on purpose, by kind."""
    missed: Counter[str] = field(default_factory=Counter)
    """That part of it which the owner may still want."""
    problems: list[str] = field(default_factory=list)
    """The first of the bad parts, each with its cause."""
    remarks: list[str] = field(default_factory=list)
    chunk_ids: list[str] = field(default_factory=list)
    started: str = ""
    """For a recording: when it began, and how that is known."""
    failure: str = ""
    """Why the file, or the rest of it, could not be read."""
    members: list[tuple[str, int]] = field(default_factory=list)
    """An archive's files, each with how much had been left behind when it began."""
    companions: set[Path] = field(default_factory=set)
    """Other files that this one accounts for, such as a chat's photos. They are not imported by themselves."""
    lost_attachments: int = 0
    """How many files did not go in because their messages could not be read."""

    def left_behind(self) -> int:
        return self.bad + self.missed.total() + bool(self.failure)

    def whole_members(self) -> set[str]:
        """The files of an archive of which nothing was left behind."""
        if self.lost_attachments:
            return set()
        whole: dict[str, bool] = {}
        for (name, before), (_, after) in pairwise([*self.members, ("", self.left_behind())]):
            whole[name] = whole.get(name, True) and before == after  # A zip may hold one name twice.
        return {name for name in whole if name and whole[name]}

    def add_problem(self, where: str, cause: str) -> None:
        self.bad += 1
        if len(self.problems) < _PROBLEMS_NAMED:
            self.problems.append(mask(storable(f"{where}: {cause}")))

    def __str__(self) -> str:
        known = self.read - self.new - self.too_old - self.blocked - self.forgotten
        counts = {"new": self.new, "already known": known, "before --since": self.too_old, "blocked": self.blocked}
        counts["forgotten"] = self.forgotten
        counts |= {"unreadable": self.bad, **{f"skipped ({what})": count for what, count in self.skipped.items()}}
        parts = [f"{self.read:,} read", *(f"{count:,} {what}" for what, count in counts.items() if count)]
        return f"{self.format}: {', '.join(parts)}" + (f"; began {self.started}" if self.started else "")


def files_in(path: Path, left_out: Iterable[Path] = ()) -> list[Path]:
    """A file itself, or those below a folder, without hidden ones and recordings' metadata."""
    if not path.is_dir():
        return [path]
    found, skipped = [], set(left_out)
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(folder, name) not in skipped]
        found += [file for name in names if not name.startswith(".") and (file := Path(folder, name)).is_file()]
    return in_import_order(sorted(set(found) - {sidecar_of(file) for file in found}))


def import_file(
    home: Home, path: Path, options: Options, progress: Callable[[int], object] | None = None
) -> ImportReport:
    """A fault of the file's is reported. One of the home's, such as a full disk, is raised."""
    report = ImportReport()
    options = replace(options, last_own_message=cache(partial(last_own_event, home.ledger, kind=MESSAGE.name)))
    take(home, _items(path, options, report), options, report, progress)
    if not report.read and not report.failure and (report.bad or not report.skipped):
        report.failure = "it holds nothing that can be read" + "".join(
            f" ({problem})" for problem in report.problems[:1]
        )
    return report


def _items(path: Path, options: Options, report: ImportReport) -> Iterator[Item]:
    try:
        importer = importer_for(path)
        report.format = importer.FORMAT
        yield from importer.read(path, options)
    except LifelogError as error:
        report.format = "" if isinstance(error, UnknownFormatError) else report.format
        report.failure = mask(storable(str(error)))
    except OSError as error:
        report.failure = error.strerror or type(error).__name__
    except Exception as error:  # Else one file would stop the inbox for good. The message could quote the file.
        report.failure = f"{UNFORESEEN} ({type(error).__name__})"


def take(
    home: Home,
    items: Iterable[Item],
    options: Options,
    report: ImportReport,
    progress: Callable[[int], object] | None = None,
) -> None:
    batch: list[Event] = []
    extras: list[Event] = []
    attachments: list[Attachment] = []
    refused: set[str] = set()
    blocked = BlockedChats(home)  # As it is now: an export brings blocks that it lifts again further on.

    def flush() -> None:
        kept = blocked.without(batch)
        report.blocked += len(batch) - len(kept)
        if options.dry_run:
            report.new += _absent(home, kept)
        else:
            keep_events(home, extras, blocked)
            report.new += (new := keep_events(home, kept, blocked))
            report.forgotten += _absent(home, kept) if new < len(kept) else 0
        extras.clear()
        batch.clear()
        if progress:
            progress(report.read)

    def take_attachments() -> None:
        """At the end of each file, when its messages are stored."""
        flush()
        for attachment in attachments:
            if attachment.message_uid in refused:
                report.add_problem(attachment.path.name, "its message could not be read")
                report.companions.discard(attachment.path)
                report.lost_attachments += 1
            else:
                _take_attachment(home, attachment, options, report, blocked)
        attachments.clear()

    for item in resolve_versions(home, items):
        if isinstance(item, Attachment | Companion):
            report.companions.add(item.path)
            if isinstance(item, Attachment):
                attachments.append(item)
            continue
        if isinstance(item, Member):
            if attachments:
                take_attachments()
            report.members.append((item.name, report.left_behind()))
            continue
        if isinstance(item, Problem):
            report.add_problem(item.where, item.cause)
            continue
        if isinstance(item, Remark):
            report.remarks.append(item.text)
            continue
        if isinstance(item, Skipped):
            report.skipped[item.what] += 1
            if item.wanted:
                report.missed[item.what] += 1
            continue
        if isinstance(item, UncountedEvent):
            with contextlib.suppress(LifelogError):  # The item that it goes with is reported.
                extras += [] if _too_old(event := prepared(item.event, home.zone), options) else [event]
            continue
        try:
            if isinstance(item, Recording):
                _take_recording(home, item, options, report)
            elif isinstance(item, SilentVideo):
                frames = _frames_event(item.path, item.started_at, sha256_of(item.path))
                if not _take_frames(home, item.path, frames, options, report):
                    raise LifelogError("it has no sound, and none of its frames can be decoded")
            elif isinstance(item, Picture):
                _take_picture(home, item, options, report)
            elif _too_old(event := prepared(item, home.zone), options):
                report.too_old += 1
            else:
                batch.append(event)
            report.read += 1
        except LifelogError as error:
            if isinstance(item, Event):
                refused.add(item.uid)
            report.add_problem(f"event {item.uid}" if isinstance(item, Event) else item.path.name, str(error))
        if len(batch) >= _BATCH:
            flush()
    take_attachments()


def _absent(home: Home, events: list[Event]) -> int:
    uids = list({event.uid for event in events})
    return len(uids) - len(home.ledger.events_by_uid(uids))


def _too_old(item: Event | Recording, options: Options) -> bool:
    moment = item.ts if isinstance(item, Event) else item.started_at
    return options.since is not None and day_of(moment, options.zone) < options.since


def _take_attachment(
    home: Home, attachment: Attachment, options: Options, report: ImportReport, blocked: BlockedChats
) -> None:
    """A file goes in only if its message has. So it is left out if that is blocked, forgotten or too old."""
    messages = blocked.without(home.ledger.events_by_uid([attachment.message_uid]))
    if not messages and not options.dry_run:
        report.skipped["files of messages that are not kept"] += 1
        return
    report.read += 1
    if not messages:
        report.new += 1
        return
    event = attachment_event(attachment, messages[0])
    if came_alone(home, event.text("sha256")):
        return
    is_silent_video = PHOTO.has(event) and event.payload.get("is_video")
    if not is_silent_video:
        _take_picture(home, Picture(attachment.path, event), options, report)
    if event.payload.get("is_video"):
        frames = replace(event, uid=f"{event.uid}:frames", type=PHOTO.name)
        _take_frames(home, attachment.path, frames, options, report if is_silent_video else ImportReport())


def _frames_event(video: Path, started_at: datetime, video_id: str, **fields: str) -> Event:
    return Event(frames_uid(video_id), "image", "image", started_at, {"name": video.name, "is_video": True, **fields})


def _take_frames(home: Home, video: Path, event: Event, options: Options, report: ImportReport) -> bool:
    """Store a few frames of a video as the picture of `event`. Gives whether it has any."""
    if home.ledger.events_by_uid([event.uid]):
        return True
    with home.raw.staging() as staged:
        if not save_frames(video, staged):
            return False
        framed = replace(event, payload=event.payload | {"sha256": sha256_of(staged)})
        _take_picture(home, Picture(staged, framed), options, report)
    return True


def _take_picture(home: Home, picture: Picture, options: Options, report: ImportReport) -> None:
    event = prepared(picture.event, home.zone)
    if _too_old(event, options):
        report.too_old += 1
    elif options.dry_run:
        report.new += not home.ledger.events_by_uid([event.uid])
    else:
        with home.lock("raw"):
            held = home.raw.path(sha256 := event.text("sha256")).exists()
            if not held:
                home.raw.add(picture.path)
            report.new += keep_events(home, [event])
            report.forgotten += (forgotten := _absent(home, [event]))
            if forgotten and not held:
                home.raw.remove(sha256)


def _take_recording(home: Home, recording: Recording, options: Options, report: ImportReport) -> None:
    report.started = f"{shown(recording.started_at, home.zone)}, by {recording.time_from}"
    if _too_old(recording, options):
        report.too_old += 1
    elif options.dry_run:
        report.new += not home.ledger.duplicate_of(sha256_of(recording.path), None)
    else:
        timing = {"started_at": recording.started_at.isoformat(), "time_from": recording.time_from}
        with home.raw.staging() as staged:
            shutil.copyfile(recording.path, staged)
            metadata = {"source": IMPORTED, **recording.metadata, **timing}
            chunk_id, new = accept_chunk(home, staged, sha256_of(staged), metadata, recording.seconds)
        report.chunk_ids.append(chunk_id)
        report.new += new
        stored = home.ledger.chunk(chunk_id)
        report.forgotten += not stored
        if stored and not new and stored.started_at != recording.started_at:
            before = shown(stored.started_at, home.zone)
            if mend_time(home, stored, recording, options.zone) is stored:
                report.started = f"{before}, as it was stored"
            else:
                report.remarks.append(f"{recording.path.name} is moved from {before}.")
        if recording.metadata.get("is_video") and (stored := home.ledger.chunk(chunk_id)):
            frames = _frames_event(recording.path, stored.started_at, chunk_id, chunk_id=chunk_id)
            if not forgotten_in(home.ledger, stored):
                _take_frames(home, recording.path, frames, options, ImportReport())
