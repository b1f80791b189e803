"""Backups and restores. A backup holds what cannot be made again, laid out as in a home."""

import contextlib
import json
import shutil
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from lifelog_core.days import now
from lifelog_core.errors import LifelogError
from lifelog_ingest.forgetting.sweep import finish_forgetting
from lifelog_resources import sqlite
from lifelog_resources.config_file import save_settings
from lifelog_resources.files import replacing, write_text
from lifelog_resources.home import FORMAT, LEDGER, Home
from lifelog_resources.ledger import Ledger
from lifelog_resources.ledger.copying import copy_ledger
from lifelog_resources.ledger.erasing import FORGOTTEN, uses_file
from lifelog_resources.raw import STAND_IN, RawFiles, sha256_of
from lifelog_resources.set_aside import failed_folder

MANIFEST = "lifelog-backup.json"
_RECORD = "last-backup.json"
_SMALL_FILES = ("config.toml", "token")
_DATABASES = ("memo.sqlite", "spending.sqlite")
# They name the old machine's servers and disks.
_NOT_RESTORED = ("database_url", "broker_url", "backup_to")


@dataclass
class Copied:
    rows: int = 0
    files: int = 0
    damaged: set[str] = field(default_factory=set)
    """Raw files that do not match their hash. They are not copied."""

    def __str__(self) -> str:
        return f"{self.rows:,} ledger rows and {self.files:,} raw files copied"


def last_backup(home: Home) -> tuple[datetime, Path] | None:
    try:
        record = json.loads((home.root / _RECORD).read_bytes())
        return datetime.fromisoformat(record["at"]), Path(record["folder"])
    except (FileNotFoundError, ValueError):
        return None


def own_folder(home: Home, folder: Path, manifest: str) -> Path:
    """A private folder outside the home that is empty, or that an earlier copy of this kind made."""
    folder = folder.expanduser().resolve()
    if folder.is_relative_to(home.root.resolve()):
        raise LifelogError(f"{folder} is inside the home folder: choose another disk")
    if not folder.parent.is_dir():
        raise LifelogError(f"{folder.parent} is not there. Is its disk connected?")
    if any(not path.name.startswith(".") for path in folder.glob("*")) and not (folder / manifest).exists():
        raise LifelogError(f"{folder} holds other files: choose an empty folder")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def read_manifest(folder: Path, name: str) -> dict[str, object]:
    try:
        manifest = dict(json.loads((folder / name).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        raise LifelogError(f"{folder} has no readable {name}") from None
    if not isinstance(written := manifest.get("format"), int) or written > FORMAT:
        raise LifelogError(f"{folder} has format {written}, and this lifelog reads up to {FORMAT}. Upgrade it.")
    return manifest


def back_up(home: Home, folder: Path) -> Copied:
    """Cut short at any point, the folder still holds the backup before."""
    folder, copied = own_folder(home, folder, MANIFEST), Copied()
    finish_forgetting(home)
    with home.lock("backup"), home.lock("forgetting"):
        if (folder / MANIFEST).exists():
            read_manifest(folder, MANIFEST)
        else:
            write_text(folder / MANIFEST, json.dumps({"format": FORMAT}))
        kept, ledger = RawFiles(folder / "raw"), Ledger(folder / LEDGER, folder / ".lock")
        try:
            # The files are copied after the rows are read and before they commit, so no row lacks its file.
            copied.rows = copy_ledger(home.ledger, ledger, lambda: _copy_raw(home.raw, kept, copied))
            for sha256 in {one for event in ledger.decisions(FORGOTTEN) for one in event.payload["files"]}:
                if not home.raw.path(sha256).exists() and not uses_file(ledger, sha256):
                    kept.remove(sha256)
        finally:
            ledger.engine.dispose()
        _copy_rest(home.root, folder)
        done = json.dumps({"format": FORMAT, "at": now().isoformat(), "folder": str(folder)})
        with replacing(folder / MANIFEST, durable=True) as draft:
            draft.write_text(done)
        with contextlib.suppress(OSError):  # A home whose disk is full has been backed up all the same.
            write_text(home.root / _RECORD, done)
    return copied


def _copy_raw(source: RawFiles, target: RawFiles, copied: Copied) -> None:
    target.folder.mkdir(exist_ok=True)
    files, there = source.files(), {path.name for path in target.files()}
    for path in files:
        if path.name not in there and not path.name.endswith(STAND_IN):
            with target.staging() as staged:
                shutil.copyfile(path, staged)
                if sha256_of(staged) == path.name:
                    target.keep(staged, path.name)
                    copied.files += 1
                else:
                    copied.damaged.add(path.name)
    for name in (
        path.name.removesuffix(STAND_IN) for path in files if path.name.endswith(STAND_IN) and path.name not in there
    ):
        if (stand_in := source.stand_in(name)) and target.path(stand_in).exists():
            target.replace(name, stand_in)
    target.sweep(idle_seconds=0)


def _copy_rest(source: Path, target: Path) -> None:
    for name in _SMALL_FILES:
        if (source / name).exists():
            with replacing(target / name, durable=True) as draft:
                shutil.copy(source / name, draft)
    for name in _DATABASES:
        changed_at = max((path.stat().st_mtime for path in source.glob(f"{name}*")), default=0)
        if (source / name).exists() and not (
            (target / name).exists() and changed_at < (target / name).stat().st_mtime - 5
        ):
            sqlite.copy(source / name, target / name)
    shutil.rmtree(target / "inbox" / "failed", ignore_errors=True)
    if (source / "inbox" / "failed").is_dir():  # A device's rejected events have no other copy.
        shutil.copytree(source / "inbox" / "failed", target / "inbox" / "failed")


def restore(home: Home, folder: Path) -> Copied:
    """Into a home that holds nothing. The ledger comes last, so a restore that is cut short can be run again."""
    if "at" not in read_manifest(folder, MANIFEST) or not (folder / LEDGER).exists():
        raise LifelogError(f"The first backup to {folder} never finished")
    if home.ledger.position() or any(failed_folder(home).glob("*")):
        raise LifelogError(f"{home.root} already holds data. Set LIFELOG_HOME to an empty folder.")
    if not sqlite.is_sound(folder / LEDGER):
        raise LifelogError(f"The ledger in {folder} is damaged")
    copied, ledger = Copied(), Ledger(folder / LEDGER, home.root / "locks" / "restore.lock")
    own_config = home.config.read_bytes() if home.config.exists() else None
    try:
        _copy_raw(RawFiles(folder / "raw"), home.raw, copied)
        copied.rows = copy_ledger(ledger, home.ledger, lambda: _copy_rest(folder, home.root))
    finally:
        ledger.engine.dispose()
    if own_config is not None:
        home.config.write_bytes(own_config)
    elif home.config.exists():
        save_settings(home.config, **dict.fromkeys(_NOT_RESTORED))
    return copied
