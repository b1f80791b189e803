"""Raw files, byte for byte, named by their SHA-256."""

import contextlib
import hashlib
import shutil
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from lifelog_resources.files import flush

_ABANDONED_AFTER_SECONDS = 24 * 3600


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class RawFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._incoming = folder / "incoming"

    def path(self, sha256: str) -> Path:
        return self.folder / sha256[:2] / sha256

    @contextlib.contextmanager
    def staging(self) -> Iterator[Path]:
        """A path on the store's own disk to write a file to. It is removed unless `keep` takes it."""
        self._incoming.mkdir(parents=True, exist_ok=True)
        staged = self._incoming / uuid.uuid4().hex
        try:
            yield staged
        finally:
            staged.unlink(missing_ok=True)

    def keep(self, staged: Path, sha256: str) -> None:
        """Move a staged file into the store. It is on the disk when this returns."""
        final = self.path(sha256)
        final.parent.mkdir(exist_ok=True)
        flush(staged)
        staged.replace(final)
        flush(final.parent)
        flush(self.folder)

    def add(self, source: Path) -> str:
        with self.staging() as staged:
            shutil.copyfile(source, staged)
            sha256 = sha256_of(staged)
            self.keep(staged, sha256)
        return sha256

    def sweep(self) -> None:
        """Remove uploads that a killed process left half written."""
        for staged in self._incoming.glob("*"):
            with contextlib.suppress(FileNotFoundError):
                if staged.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                    staged.unlink()
