"""How far long work has come. Any process reports it, a command shows its own, and the server reads everyone's."""

import contextlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lifelog_core.settings import home_folder

DOWNLOAD = "download"
_LEAST_SECONDS_APART = 0.5


class Step(NamedTuple):
    name: str
    """An asset's name, `download`, `speech to text`, `speakers` or `shrinking audio`."""
    done: float
    total: float


listeners: list[Callable[[str, float, float], None]] = []
_last_written = ("", 0.0)


def _folder(root: Path) -> Path:
    return root / "locks" / "progress"


def report(name: str, done: float, total: float) -> None:
    global _last_written
    for listener in listeners:
        listener(name, done, total)
    path = _folder(home_folder()) / f"{os.getpid()}.json"
    with contextlib.suppress(OSError):  # Work goes on where its progress cannot be written.
        if done >= total:
            _last_written = ("", 0.0)
            path.unlink(missing_ok=True)
        elif name != _last_written[0] or time.monotonic() - _last_written[1] >= _LEAST_SECONDS_APART:
            _last_written = name, time.monotonic()
            path.parent.mkdir(exist_ok=True)
            (draft := path.with_suffix(".draft")).write_text(json.dumps([name, done, total]))
            draft.replace(path)


def steps_under_way(root: Path) -> list[Step]:
    """One for each process of this machine that is working on the home at `root`."""
    import psutil

    steps = []
    for path in sorted(_folder(root).glob("*.json")):
        with contextlib.suppress(OSError, ValueError):
            try:
                is_alive = psutil.Process(int(path.stem)).create_time() <= path.stat().st_mtime + 1
            except psutil.Error:
                is_alive = False
            if is_alive:
                steps.append(Step(*json.loads(path.read_text())))
            else:
                path.unlink()
    return steps
