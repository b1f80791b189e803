"""One module for each file format, found automatically.

Each gives `FORMAT`, its name; `recognises(path, head)`, which judges by content, `head` being the file's first 64 kB
as text; and `read(path, options)`, which yields what the file holds. `LAST_RESORT = True` has it asked after the rest.
"""

import functools
import importlib
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any, Protocol, TextIO
from zoneinfo import ZoneInfo

from lifelog_core.errors import LifelogError
from lifelog_core.records import Event


@dataclass(frozen=True)
class Options:
    zone: ZoneInfo
    at: datetime | None = None
    """When a recording began, if the owner says."""
    since: date | None = None
    dry_run: bool = False


@dataclass(frozen=True)
class Recording:
    path: Path
    started_at: datetime
    time_from: str
    seconds: float
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Problem:
    """A part of a file that could not be read. The rest goes on."""

    where: str
    cause: str


Item = Event | Recording | Problem


class Importer(Protocol):
    FORMAT: str

    def recognises(self, path: Path, head: str) -> bool: ...
    def read(self, path: Path, options: Options) -> Iterator[Item]: ...


def open_text(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="replace")


@functools.cache
def _importers() -> list[Any]:
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return sorted(modules, key=lambda module: getattr(module, "LAST_RESORT", False))


def importer_for(path: Path) -> Importer:
    with open_text(path) as file:
        head = file.read(2**16)
    if not head.strip():
        raise LifelogError("the file is empty")
    if head.startswith("\ufffd\ufffd") and head.count("\0", 0, 40) > 12 and "\0\0" not in head[:40]:
        raise LifelogError("it is text in UTF-16: save it as UTF-8")
    for importer in _importers():
        if importer.recognises(path, head):
            found: Importer = importer
            return found
    raise LifelogError("not in a format that lifelog reads")
