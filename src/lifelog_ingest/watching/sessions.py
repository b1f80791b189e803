"""Claude Code's session files, read as they grow."""

import contextlib
import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lifelog_ingest.export_fields import MAX_LINE
from lifelog_ingest.importers import Item, Options, Problem, SessionTurn, Skipped, UncountedEvent, claude_code
from lifelog_ingest.importing import ImportReport, take
from lifelog_ingest.watching.bookmarks import Bookmarks, listed_folders
from lifelog_resources.home import Home

_READER = 2
"""Raised when sessions are read better, so that each file is read once more and what was stored is mended."""


class SessionFile(NamedTuple):
    changed_at: int
    size: int
    inode: int
    path: Path
    project: Path


def _projects(home: Home) -> set[Path]:
    return {
        spelling for listed in listed_folders(home.settings.claude_projects) for spelling in (listed, listed.resolve())
    }


def _within(cwd: str, projects: Iterable[Path]) -> bool:
    return any(map(Path(os.path.normpath(cwd)).is_relative_to, projects))


def allowed(home: Home, cwd: str) -> bool:
    return _within(cwd, _projects(home))


def take_lines(home: Home, lines: Iterable[str]) -> ImportReport:
    """Import whole lines of a session file, as a hook sends them. Only those of listed projects are kept."""
    report, options, projects = ImportReport(claude_code.FORMAT), Options(home.zone), _projects(home)
    items = claude_code.items_in(enumerate((line.rstrip("\n") + "\n" for line in lines), 1), options)
    take(home, _listed_only(items, projects, {}), options, report)
    return report


def _spelled(folder: Path) -> str:
    """The name that Claude Code gives to the folder of a project's sessions."""
    return re.sub("[^a-zA-Z0-9]", "-", str(folder))


def _spelled_as(name: str, under: Path) -> Iterator[Path]:
    with contextlib.suppress(OSError):
        for folder in under.iterdir():
            if f"{name}-".startswith(f"{_spelled(folder)}-") and folder.is_dir():
                yield from [folder] if _spelled(folder) == name else _spelled_as(name, folder)


def _is_below(name: str, project: Path) -> bool:
    """Whether a folder of sessions belongs to a subfolder of the project.

    `shop/web` is spelled as `shop-web` is, so the sessions are opened only if the first exists and the other not.
    """
    return {folder.is_relative_to(project) for folder in _spelled_as(name, project.parent)} == {True}


def grown(home: Home, marks: Bookmarks) -> list[SessionFile]:
    """The session files that have new lines.

    Oldest first, so that a record which a resumed session copied stays with the first.
    """
    found, kept = [], Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "projects"
    for project in _projects(home):
        below = (subfolder for subfolder in kept.glob(f"{_spelled(project)}-*") if _is_below(subfolder.name, project))
        for path in (file for folder in (kept / _spelled(project), *below) for file in folder.glob("*.jsonl")):
            with contextlib.suppress(FileNotFoundError):
                now = path.stat()
                session = SessionFile(now.st_mtime_ns, now.st_size, now.st_ino, path, project)
                mark = marks.get(path, project) or {}
                if mark.get("seen") != list(session[:3]) or mark.get("reader") != _READER:
                    found.append(session)
    return sorted(found)


def take_in(home: Home, marks: Bookmarks) -> ImportReport:
    report, options = ImportReport(claude_code.FORMAT), Options(home.zone)
    for session in grown(home, marks):
        mark = marks.get(session.path, session.project)
        is_written_anew = mark and (mark["seen"][2] != session.inode or mark["seen"][1] >= session.size)
        if not mark or is_written_anew or mark.get("reader") != _READER:
            mark = {"offset": 0, "line": 0, "reader": _READER}
        items = claude_code.items_in(_new_lines(session.path, mark), options)
        try:
            take(
                home,
                (_placed(item, session.path) for item in _listed_only(items, [session.project], mark)),
                options,
                report,
            )
        except (FileNotFoundError, PermissionError) as error:
            report.add_problem(session.path.name, str(error.strerror))
            continue
        marks.put({**mark, "seen": list(session[:3])}, session.path, session.project)
    return report


def _new_lines(path: Path, mark: dict[str, int]) -> Iterator[tuple[int, str]]:
    """The lines after the bookmark, with their numbers.

    It moves the mark on. A half-written last line waits for its end, and one past the limit is passed over.
    """
    with path.open("rb") as file:
        file.seek(mark["offset"])
        while (line := file.readline(MAX_LINE)).endswith(b"\n") or len(line) == MAX_LINE:
            mark.update(offset=file.tell(), line=mark["line"] + line.endswith(b"\n"))
            yield mark["line"], line.decode(errors="replace")


def _listed_only(items: Iterable[Item], projects: Collection[Path], mark: dict[str, int]) -> Iterator[Item]:
    """Drop the records of projects that are not listed.

    Each record is judged, since `/code/a-b` and `/code/a/b` share one folder of sessions.
    """
    for item in items:
        # A queued prompt and a title go with the record before.
        if isinstance(item, SessionTurn) and item.event.text("cwd"):
            mark["inside"] = _within(item.event.text("cwd"), projects)
        outside = isinstance(item, SessionTurn | UncountedEvent) and not mark.get("inside")
        yield Skipped("outside the listed projects") if outside else item


def _placed(item: Item, path: Path) -> Item:
    return replace(item, where=f"{path.name}, {item.where}") if isinstance(item, Problem) else item
