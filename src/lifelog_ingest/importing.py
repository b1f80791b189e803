"""Taking in one file of any known format, and reporting what it held."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from lifelog_core.errors import LifelogError
from lifelog_core.masking import mask
from lifelog_core.questions import question_in
from lifelog_core.records import Event
from lifelog_core.sources.chat import MESSAGE
from lifelog_ingest.events import keep_events, prepared
from lifelog_ingest.import_order import in_import_order
from lifelog_ingest.import_report import ImportReport as ImportReport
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
from lifelog_ingest.media_import import (
    count_absent,
    is_too_old,
    take_attachment,
    take_picture,
    take_recording,
    take_silent_video,
)
from lifelog_ingest.payloads import storable
from lifelog_ingest.versions import resolve_versions
from lifelog_resources.decisions.chats import BlockedChats
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import last_own_event
from lifelog_resources.owner_clock import OwnerClock

UNFORESEEN = "lifelog's reader of this format broke on it"
_BATCH = 2000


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
    is_zone_given = options.zone != home.zone
    if not is_zone_given:
        options = replace(options, read_clock=OwnerClock(home).read_clock)
    take(home, _items(path, options, report), options, report, progress)
    if is_zone_given and report.new < report.read and not report.chunk_ids:
        report.remarks.append("What was already known keeps the time that it first had.")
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
        report.failure, report.question = mask(storable(str(error))), question_in(error)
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
            report.new += count_absent(home, kept)
        else:
            keep_events(home, extras, blocked)
            report.new += (new := keep_events(home, kept, blocked))
            report.forgotten += count_absent(home, kept) if new < len(kept) else 0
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
                take_attachment(home, attachment, options, report, blocked)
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
            report.question = report.question or item.question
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
                extras += [] if is_too_old(event := prepared(item.event, home.zone), options) else [event]
            continue
        try:
            if isinstance(item, Recording):
                take_recording(home, item, options, report)
            elif isinstance(item, SilentVideo):
                take_silent_video(home, item, options, report)
            elif isinstance(item, Picture):
                take_picture(home, item, options, report)
                report.note_event(prepared(item.event, home.zone))
            elif is_too_old(event := prepared(item, home.zone), options):
                report.too_old += 1
            else:
                batch.append(event)
                report.note_event(event)
            report.read += 1
        except LifelogError as error:
            if isinstance(item, Event):
                refused.add(item.uid)
            report.add_problem(f"event {item.uid}" if isinstance(item, Event) else item.path.name, str(error))
        if len(batch) >= _BATCH:
            flush()
    take_attachments()
