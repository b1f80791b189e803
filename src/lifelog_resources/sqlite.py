"""Short-lived connections to the derived SQLite files, which may be deleted between any two."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from lifelog_resources.files import replacing


@contextlib.contextmanager
def opened(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """One transaction on the file, which is made from `schema` if it is missing."""
    if not path.exists():
        _create(path, schema)
    with contextlib.closing(sqlite3.connect(path, timeout=120)) as db:
        db.executescript("PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON;")
        with db:
            yield db


def _create(path: Path, schema: str) -> None:
    # Made aside, because two processes that switch one file to WAL at once fail instead of waiting.
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return
        for suffix in ("-wal", "-shm"):
            path.with_name(path.name + suffix).unlink(missing_ok=True)
        with replacing(path) as draft, contextlib.closing(sqlite3.connect(draft)) as db:
            db.executescript(f"PRAGMA journal_mode=WAL; {schema}")
