"""What the inbox still holds of something forgotten."""

import io
import os
from collections.abc import Collection
from pathlib import Path
from typing import IO

from lifelog_core.errors import LifelogError
from lifelog_core.person_names import matches, name_key
from lifelog_ingest import repacking
from lifelog_ingest.forgetting.erasure import Erasure
from lifelog_ingest.forgetting.wording import Wording
from lifelog_ingest.importers.whatsapp import chat_named
from lifelog_ingest.inbox import RECEIPT, processed_folder
from lifelog_resources.files import replacing
from lifelog_resources.home import Home
from lifelog_resources.raw import sha256_of
from lifelog_resources.set_aside import cause_file, failed_folder, set_aside


def _is_text(file: IO[bytes]) -> bool:
    head = file.read(2**16)
    file.seek(0)
    return b"\0" not in head


def _own_chats(erasure: Erasure) -> list[Path]:
    """Exports in `failed/` of a forgotten person's own thread. Their photos and voice notes go with them."""
    keys = set(map(name_key, erasure.names))
    return [path for path in set_aside(erasure.home) if name_key(chat_named(path.stem)) in keys]


def notes_on_failed(erasure: Erasure) -> list[str]:
    going = _own_chats(erasure)
    staying = [path for path in set_aside(erasure.home) if path not in going and repacking.is_archive(path)]
    told = {
        "These files in the inbox's failed/ go too": going,
        "Photos and sound in these archives in the inbox's failed/ were never taken in, and stay": staying,
    }
    return [f"{what}: {', '.join(path.name for path in paths)}" for what, paths in told.items() if paths]


def scrub_failed(erasure: Erasure) -> None:
    """Take its words out of the text files in `failed/`, and of those in archives there."""
    home = erasure.home
    for path in _own_chats(erasure):
        path.unlink()
        cause_file(path).unlink()
    for receipt in processed_folder(home).glob(f"*{RECEIPT}"):
        if any(matches(name, receipt.name.replace("_", " ")) for name in erasure.names):
            _remove_processed(receipt)
    if not (files := [path for path in failed_folder(home).rglob("*") if path.is_file()]):
        return
    wording = Wording(erasure)

    def edit(old: IO[bytes], new: IO[bytes]) -> bool:
        if not _is_text(old):
            return False
        lines = io.TextIOWrapper(old, encoding="utf-8", errors="surrogateescape", newline="")
        new.writelines(line.encode(errors="surrogateescape") for line in wording.without(lines))
        lines.detach()
        return True

    for path in files:
        with path.open("rb") as old:
            if repacking.is_archive(path):
                try:
                    if repacking.any_member(path, _is_text):  # Gigabytes of media alone are not written again.
                        repacking.repack(path, edit=edit)
                except LifelogError:
                    erasure.notes.append(f"{path.name} in the inbox's failed/ cannot be edited, so delete it.")
            elif _is_text(old):
                with replacing(path, durable=True) as draft, draft.open("wb") as new:
                    edit(old, new)
                    new.flush()
                    os.utime(draft, (modified := path.stat().st_mtime, modified))  # It may be what dates the file.
    for path in files:
        if path.exists() and not path.stat().st_size:
            path.unlink()
            cause_file(path).unlink(missing_ok=True)


def _remove_processed(receipt: Path) -> None:
    name = receipt.name.removesuffix(RECEIPT)
    for path in (receipt.with_name(name), receipt.with_name(f"{name}.json"), receipt):
        path.unlink(missing_ok=True)


def remove_copies(home: Home, items: Collection[str], files: Collection[str]) -> None:
    """Recordings in `processed/`, known by their receipts, and any file there or in `failed/` with the same bytes."""
    for receipt in processed_folder(home).glob(f"*{RECEIPT}"):
        if any(word in items for word in receipt.read_text(errors="replace").split()):
            _remove_processed(receipt)
    sizes = {path.stat().st_size for path in map(home.raw.path, files) if path.exists()}
    for path in [*processed_folder(home).glob("*"), *failed_folder(home).glob("*")]:
        if path.is_file() and path.stat().st_size in sizes and sha256_of(path) in files:
            path.unlink()
            cause_file(path).unlink(missing_ok=True)
    # A receipt with no file beside it is only a log, and its name can say who or what was forgotten.
    for receipt in processed_folder(home).glob("*.receipt*.txt"):
        if not receipt.with_name(receipt.name.removesuffix(RECEIPT)).exists() or not receipt.name.endswith(RECEIPT):
            receipt.unlink()
