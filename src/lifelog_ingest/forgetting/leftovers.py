"""What the inbox still holds of something forgotten."""

import json
import re
from collections.abc import Collection
from pathlib import Path

from lifelog_core.person_names import matches
from lifelog_ingest.forgetting.erasure import Erasure
from lifelog_ingest.inbox import RECEIPT, processed_folder
from lifelog_resources.files import replacing
from lifelog_resources.home import Home
from lifelog_resources.raw import sha256_of
from lifelog_resources.set_aside import cause_file, failed_folder

_TELLING = 8  # A shorter text, such as "ok", would match lines that are not forgotten.
_WORD = re.compile(r"\w+")
_RECEIPT = re.compile(r"(.+)\.receipt(?: \(\d+\))?\.txt")
_NAMED_FOR_FILE = {"image": "name", "document": "title", "cue": "title"}


def is_text(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\0" not in file.read(2**16)


def scrub_failed(home: Home, erasure: Erasure) -> None:
    """Drop the lines that hold it from files in `failed/`, and receipts that are named for it."""
    texts = {text for text in erasure.texts() if len(text) >= _TELLING} | {f'"{uid}"' for uid in erasure.events}
    spellings = texts | {json.dumps(text, ensure_ascii=escaped)[1:-1] for text in texts for escaped in (True, False)}
    # By a word from the middle of each, so that a line is compared with few of them.
    by_word: dict[str, list[str]] = {}
    for text in spellings:
        by_word.setdefault(max(_WORD.findall(text) or [""], key=len), []).append(text)

    def forgotten(line: str) -> bool:
        return any(text in line for word in {"", *_WORD.findall(line)} for text in by_word.get(word, ()))

    for path in failed_folder(home).glob("*"):
        if path.is_file() and is_text(path):
            with (
                replacing(path, durable=True) as draft,
                path.open(encoding="utf-8", errors="surrogateescape", newline="") as old,
                draft.open("w", encoding="utf-8", errors="surrogateescape", newline="") as new,
            ):
                new.writelines(line for line in old if not forgotten(line))
    titles = {one.text(_NAMED_FOR_FILE[one.type]) for one in erasure.events.values() if one.type in _NAMED_FOR_FILE}
    for receipt in processed_folder(home).iterdir() if processed_folder(home).is_dir() else ():
        if not (file := _RECEIPT.fullmatch(receipt.name)):
            continue
        if any(matches(name, receipt.name.replace("_", " ")) for name in erasure.names):
            _remove_processed(receipt)
        elif not titles.isdisjoint((file[1], Path(file[1]).stem)) and not receipt.with_name(file[1]).exists():
            receipt.unlink(missing_ok=True)  # One with its file beside it is a recording's.


def unsearchable(home: Home) -> list[str]:
    """A note on files in `failed/` that partly went in and cannot be edited, such as archives."""
    names = [
        path.name
        for path in failed_folder(home).glob("*")
        if cause_file(path).exists() and "went in" in cause_file(path).read_text(errors="replace") and not is_text(path)
    ]
    return [f"These files in the inbox's failed/ may hold it too, so delete them: {', '.join(names)}"] if names else []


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
