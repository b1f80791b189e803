"""Zip archives, as WhatsApp, ChatGPT, Claude, Google Calendar and Notion export them. Only their text is read."""

import os
import re
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_ingest.importers import Item, Options, Problem, Skipped, importer_for

FORMAT = "zip"
MAX_UNPACKED = 8 * 2**30
MAX_RATIO = 100
MAX_LISTING = 8 * 2**20
_ANY_RATIO = 16 * 2**20
_TEXT = frozenset({".txt", ".json", ".jsonl", ".ics", ".md", ".markdown", ".vtt", ".srt", ".zdb"})
_LEFT_OUT = Skipped("media and other files in the archive", wanted=True)
_LISTING_SIZE = re.compile(rb"PK\x05\x06.{8}(.{4})|PK\x06\x06.{36}(.{8})", re.DOTALL)


def recognises(path: Path, head: str) -> bool:
    return head.startswith("PK\x03\x04")


def _check_listing(path: Path) -> None:
    """`zipfile` holds the whole listing in memory, some ten times its size on disk."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 2**16 - 200, 0))
        found = _LISTING_SIZE.findall(file.read())[-2:]
    sizes = [int.from_bytes(wide or narrow, "little") for narrow, wide in found if narrow != b"\xff" * 4]
    if max(sizes, default=0) > MAX_LISTING:
        raise TooLargeError("the archive lists too many files: unpack it, and import the folder")


def _is_litter(member: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(member.filename).parts
    return member.is_dir() or "__MACOSX" in parts or ".DS_Store" in parts


def _wanted(member: zipfile.ZipInfo) -> bool:
    name = PurePosixPath(member.filename)
    return name.suffix.lower() in _TEXT and not any(part.startswith(".") for part in name.parts)


def read(path: Path, options: Options) -> Iterator[Item]:
    _check_listing(path)
    try:
        with zipfile.ZipFile(path) as archive:
            members = [one for one in archive.infolist() if not _is_litter(one)]
            # A member is never read past the size that it declares.
            size = sum(one.file_size for one in members if _wanted(one))
            if size > min(MAX_UNPACKED, max(MAX_RATIO * path.stat().st_size, _ANY_RATIO)):
                raise TooLargeError(
                    f"its text unpacks to more than 8 GB, or to over {MAX_RATIO} times the archive's size"
                )
            known = False
            for member in members:
                for item in _items(archive, member, path.stem, options) if _wanted(member) else [_LEFT_OUT]:
                    known |= item is not _LEFT_OUT
                    yield item
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise LifelogError("the archive is damaged or cut off") from None
    if not known:
        raise LifelogError("the archive holds no export that lifelog reads")


def _items(archive: zipfile.ZipFile, member: zipfile.ZipInfo, stem: str, options: Options) -> Iterator[Item]:
    # `zipfile` unpacks the other methods with no bound on memory.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise LifelogError("the archive is encrypted, or is not deflated: unpack it, and import the folder")
    parts = [part for part in PurePosixPath(member.filename.replace("\\", "/")).parts if part.strip("/.")]
    with tempfile.TemporaryDirectory(prefix="lifelog-") as folder:
        file = Path(folder, stem.strip(".") or "archive", *parts[-8:])
        file.parent.mkdir(parents=True)
        with archive.open(member) as packed, file.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        os.utime(file, (time.mktime((*member.date_time, 0, 0, -1)),) * 2)
        try:
            importer = importer_for(file)
        except LifelogError:
            importer = None
        if not importer or importer.FORMAT in (FORMAT, "audio", "image"):
            yield _LEFT_OUT
            return
        try:
            for item in importer.read(file, replace(options, root=Path(folder))):
                yield Problem(f"{file.name}, {item.where}", item.cause) if isinstance(item, Problem) else item
        except LifelogError as error:
            yield Problem(file.name, str(error))
