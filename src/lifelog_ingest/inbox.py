"""The inbox: files dropped in a folder are taken in once they are whole."""

import contextlib
import time
from itertools import groupby
from pathlib import Path

import psutil

from lifelog_core.errors import LifelogError
from lifelog_ingest.import_order import is_media
from lifelog_ingest.importers import Options, archives, recordings
from lifelog_ingest.importers.recordings import sidecar_of
from lifelog_ingest.importing import ImportReport, files_in, import_file
from lifelog_ingest.repacking import repack
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import CUT
from lifelog_resources.storage.atomic_files import write_text
from lifelog_resources.storage.failed_files import cause_file, failed_folder, free_name, set_aside_file

QUIET_SECONDS = 5
_LONGEST_FOLDER_WAIT = 600
"""Seconds that a finished file waits for the rest of its folder. A recorder may never stop writing there."""
RECEIPT = ".receipt.txt"
UNFINISHED_SUFFIXES = (".part", ".partial", ".crdownload", ".download", ".tmp", ".filepart", "~")


def processed_folder(home: Home) -> Path:
    return home.inbox / "processed"


def waiting(home: Home) -> list[Path]:
    home.inbox.mkdir(exist_ok=True)
    found = files_in(home.inbox, left_out=(processed_folder(home), failed_folder(home)))
    return [path for path in found if not path.name.lower().endswith(UNFINISHED_SUFFIXES)]


def finished(home: Home) -> list[Path]:
    """Files that have not changed for a while, and that no program is writing."""
    ages = {}
    for path in waiting(home):
        # A copy can keep its source's modification time, but not its change time.
        with contextlib.suppress(FileNotFoundError):
            ages[path] = abs(time.time() - path.stat().st_ctime)
    quiet = [path for path, age in ages.items() if age >= QUIET_SECONDS]
    busy = _being_written(home.inbox.resolve()) if quiet else set()
    whole = [path for path in quiet if str(path.resolve()) not in busy]
    # An export's files belong together: a chat that is read too early lacks its photos.
    arriving = {_top_entry(home, path) for path in ages.keys() - set(whole)}
    return [path for path in whole if _top_entry(home, path) not in arriving or ages[path] >= _LONGEST_FOLDER_WAIT]


def _top_entry(home: Home, path: Path) -> str:
    """The name of the file or folder that was dropped in the inbox."""
    return path.relative_to(home.inbox).parts[0]


def _being_written(inbox: Path) -> set[str]:
    """The names of the inbox's files that a process has open.

    A copy over a slow link can stall for longer than any quiet time.
    """
    return {
        file.path
        for process in psutil.process_iter(["open_files"], ad_value=())
        for file in process.info["open_files"] or ()
        if file.path.startswith(str(inbox)) and getattr(file, "mode", "w") != "r"
    }


def drain(home: Home) -> dict[Path, ImportReport]:
    with home.lock("inbox"):
        reports: dict[Path, ImportReport] = {}
        # A folder's text files stay in place until all are read, since one may need another.
        for _, group in groupby(finished(home), lambda path: path if is_media(path) else _top_entry(home, path)):
            read: dict[Path, ImportReport] = {}
            claimed: set[Path] = set()
            for path in group:
                if path not in claimed and path.exists():
                    read[path] = import_file(home, path, Options(home.zone, from_inbox=True))
                    claimed |= read[path].companions
            for path, report in read.items():
                if path not in claimed:
                    reports[path] = _put_away(home, path, report)
        return reports


def _left_behind(path: Path, report: ImportReport) -> str:
    """Why the file is still the only copy of something, if it is."""
    if report.failure or report.bad:
        return report.failure or f"some parts could not be read (unreadable: {report.bad:,}, taken in: {report.read:,})"
    if report.missed:
        left = ", ".join(f"{what}: {count:,}" for what, count in report.missed.items())
        unpack = "unpack it and import what you want, then " if report.format == archives.FORMAT else ""
        return f"{report.read:,} parts went in, and some were left ({left}): {unpack}move it away or delete it"
    if not report.read:  # Its format may have changed.
        return f"nothing in it was taken in ({report})"
    if not is_media(path) and archives.is_misread_text(path):
        return f"{report.read:,} parts went in, but some letters are not UTF-8 and were read as \ufffd"
    return ""


def _put_away(home: Home, path: Path, report: ImportReport) -> ImportReport:
    """Move or remove a file that was read, and remove the files that went in with it."""
    sidecar = sidecar_of(path)
    for companion in report.companions:
        if companion.is_relative_to(home.inbox) and not companion.is_relative_to(processed_folder(home)):
            companion.unlink(missing_ok=True)
    if not path.exists():
        return report
    if cause := _left_behind(path, report):
        if whole := report.whole_members():  # As with a text file, what went in is not kept a second time, unmasked.
            with contextlib.suppress(LifelogError):
                repack(path, without=whole)
        kept = set_aside_file(home, path, "\n".join([cause, *report.problems]), report.question)
    elif (
        report.format == recordings.FORMAT
        and report.chunk_ids
        and all(chunk and CUT not in chunk.metadata for chunk in map(home.ledger.chunk, report.chunk_ids))
    ):
        kept = free_name(processed_folder(home), path.name)
        write_text(
            kept.with_name(kept.name + RECEIPT),
            f"{report}\n" + "".join(f"{chunk_id}\n" for chunk_id in report.chunk_ids),
        )
        path.rename(kept)
    else:
        # Text is kept only as its masked events, since the file itself may hold secrets. Nor is forgotten sound kept.
        name = "forgotten" if report.forgotten else path.name  # A name can say who or what it was.
        write_text(free_name(processed_folder(home), name + RECEIPT), f"{report}\n")
        for taken in filter(None, (path, sidecar)):
            taken.unlink()
        return report
    if sidecar:
        sidecar.rename(kept.with_name(kept.name + ".json"))
    return report


def take_again(home: Home, path: Path, options: Options | None = None) -> ImportReport:
    """Try a file in `failed/` once more, with what the owner has since said of it in `options`."""
    with home.lock("inbox"):
        returned = free_name(home.inbox, path.name)
        if sidecar := sidecar_of(path):
            sidecar.rename(returned.with_name(returned.name + ".json"))
        path.rename(returned)
        cause_file(path).unlink(missing_ok=True)
        return _put_away(home, returned, import_file(home, returned, options or Options(home.zone, from_inbox=True)))
