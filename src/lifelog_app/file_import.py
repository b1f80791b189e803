"""Importing the paths named on a command line, with progress and a line for each file."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from rich.console import Console
from rich.text import Text

from lifelog_app.output import note
from lifelog_core.errors import LifelogError
from lifelog_ingest.import_order import in_import_order
from lifelog_ingest.importers import Options
from lifelog_ingest.importing import ImportReport, files_in, import_file
from lifelog_maintenance import backup
from lifelog_maintenance.export import MANIFEST
from lifelog_maintenance.export_import import import_export
from lifelog_resources.home import Home


def import_paths(home: Home, paths: Sequence[Path], options: Options) -> list[ImportReport]:
    """A folder may hold files that are not for lifelog. They are named, and fail it only if it holds no other."""
    reports = []
    claimed: set[Path] = set()
    for path in in_import_order(paths):
        if (path / MANIFEST).is_file():
            reports.append(_told(path, import_export(home, path, options), options))
            continue
        if (path / backup.MANIFEST).is_file():  # Its raw files would pass for recordings made on the day of the copy.
            raise LifelogError(f"{path} is a backup: `lifelog restore` reads it into an empty home")
        found = []
        files = files_in(path, left_out=[home.root])
        for file in files:
            if file in claimed:
                continue
            found.append(report := _import(home, file, options, in_folder=path.is_dir()))
            claimed |= report.companions
            if options.at:
                seconds = sum(chunk.seconds for chunk in map(home.ledger.chunk, report.chunk_ids) if chunk)
                options = replace(options, at=options.at + timedelta(seconds=seconds))
        if not files:
            raise LifelogError(f"{path} holds no files")
        some = path.is_dir() and any(report.read for report in found)
        reports += [report for report in found if report.format or not some]
    return reports


def _import(home: Home, file: Path, options: Options, in_folder: bool) -> ImportReport:
    with Console(stderr=True).status(Text(f"Reading {file.name}")) as status:
        report = import_file(home, file, options, lambda read: status.update(Text(f"Reading {file.name}: {read:,}")))
    if in_folder and not report.format:
        note(f"Skipped {file}: {report.failure}")
        return report
    return _told(file, report, options)


def _told(file: Path, report: ImportReport, options: Options) -> ImportReport:
    for problem in report.problems:
        note(f"Warning: {file}, {problem}")
    if report.read or (report.skipped and not report.failure):
        note(f"{file}: {report}" + (" (nothing stored)" if options.dry_run else ""))
    for remark in dict.fromkeys(report.remarks):
        note(f"  {remark}")
    if report.failure:
        note(f"Error: {file}: {report.failure}")
    return report
