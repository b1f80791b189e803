"""Zip archives. One is unpacked into a temporary folder, and its files are then read as a folder's are."""

import contextlib
import os
import re
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import IO

from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_core.questions import question_in
from lifelog_ingest.import_order import in_import_order, is_media
from lifelog_ingest.importers import (
    GARBLED,
    Attachment,
    Companion,
    Item,
    Member,
    Options,
    Problem,
    Recording,
    Skipped,
    UnknownFormatError,
    importer_for,
    open_text,
)
from lifelog_ingest.importers.recordings import sidecar_of
from lifelog_ingest.text_encodings import is_garbled

FORMAT = "zip"
MAGIC = "PK\x03\x04"
MAX_UNPACKED = 8 * 2**30
"""Of all but its media, which are limited by the disk."""
MAX_RATIO = 100
MAX_LISTING = 8 * 2**20
MAX_DEPTH = 3
_ANY_RATIO = 16 * 2**20
_UTF_8_NAME = 0x800
_DOCUMENT_PARTS = frozenset({"[Content_Types].xml", "mimetype", "Index/Document.iwa"})
"""A zip with one of these is a single document: of Microsoft Office, OpenDocument or EPUB, or of Apple's iWork."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_LEFT_OUT = Skipped("other files in the archive", wanted=True)
_LISTING_SIZE = re.compile(rb"PK\x05\x06.{8}(.{4})|PK\x06\x06.{36}(.{8})", re.DOTALL)


def recognises(path: Path, head: str) -> bool:
    with path.open("rb") as file:
        if file.read(4) != MAGIC.encode():
            return False
    try:
        with opened(path) as archive:
            return _DOCUMENT_PARTS.isdisjoint(archive.namelist())
    except LifelogError:  # Reading it names the cause.
        return True


def _check_listing(path: Path) -> None:
    """Refuse an archive with too many files. `zipfile` holds its listing in memory, at ten times its size."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 2**16 - 200, 0))
        found = _LISTING_SIZE.findall(file.read())[-2:]
    sizes = [int.from_bytes(wide or narrow, "little") for narrow, wide in found if narrow != b"\xff" * 4]
    if max(sizes, default=0) > MAX_LISTING:
        raise TooLargeError("the archive lists too many files: unpack it, and import the folder")


def _is_litter(member: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(member.filename).parts
    return not member.file_size or "__MACOSX" in parts or ".DS_Store" in parts


@contextlib.contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    _check_listing(path)
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _DAMAGE:
        raise LifelogError("the archive is damaged or cut off") from None


def check_size(path: Path, members: Iterable[zipfile.ZipInfo], most: int) -> None:
    """A member is never read past the size that it declares."""
    if sum(member.file_size for member in members) > min(most, max(MAX_RATIO * path.stat().st_size, _ANY_RATIO)):
        raise TooLargeError(f"its text unpacks to more than 8 GB, or to over {MAX_RATIO} times the archive's size")


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # `zipfile` unpacks the other methods with no bound on memory.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise LifelogError("the archive is encrypted, or is not deflated: unpack it, and import the folder")
    return archive.open(member)


@dataclass
class _Unpacking:
    """What an archive shares with the archives inside it."""

    outermost: Path
    options: Options
    media_bytes: int = 0
    other_bytes: int = 0
    has_export: bool = False

    def reserve(self, members: Iterable[zipfile.ZipInfo]) -> None:
        """Count these files against the limits. A member is never read past the size that it declares."""
        sizes = [(member.file_size, is_media(Path(member.filename))) for member in members]
        self.media_bytes += sum(size for size, media in sizes if media)
        self.other_bytes += sum(size for size, media in sizes if not media)
        most = max(MAX_RATIO * self.outermost.stat().st_size, _ANY_RATIO)
        if self.other_bytes > MAX_UNPACKED or self.media_bytes + self.other_bytes > most:
            raise TooLargeError(
                f"it unpacks to more than 8 GB besides its media, or to over {MAX_RATIO} times the archive's size"
            )
        if sum(size for size, _ in sizes) > shutil.disk_usage(tempfile.gettempdir()).free:
            raise TooLargeError("the temporary folder has no room to unpack it: unpack it, and import the folder")


def read(path: Path, options: Options) -> Iterator[Item]:
    unpacking = _Unpacking(path, options)
    yield from _archive_items(path, unpacking, None, 1)
    if not unpacking.has_export:
        raise LifelogError("the archive holds nothing that lifelog reads")


def _archive_items(path: Path, unpacking: _Unpacking, outer: Member | None, depth: int) -> Iterator[Item]:
    """The files of an inner archive are all reported as `outer`, its member of the outermost one."""
    if depth > MAX_DEPTH:
        raise TooLargeError(f"archives lie more than {MAX_DEPTH} deep in one another: unpack it, and import the folder")
    with tempfile.TemporaryDirectory(prefix="lifelog-") as folder:
        files: dict[Path, Member] = {}
        with opened(path) as archive:
            members = [member for member in archive.infolist() if not _is_litter(member)]
            unpacking.reserve(members)
            for member in members:
                marker = outer or Member(member.filename)
                if any(part.startswith(".") for part in _parts_of(member)):
                    yield from (marker, _LEFT_OUT)
                    continue
                try:
                    files[_unpack(archive, member, Path(folder), path.stem)] = marker
                except (*_DAMAGE, OSError) as error:
                    cause = error.strerror if isinstance(error, OSError) else None
                    yield from (marker, Problem(member.filename[-200:], cause or "it is damaged"))
        yield from _tree_items(Path(folder), files, unpacking, depth)
        yield outer or Member("")  # What still waits for a file is stored now, before the folder goes.


def _parts_of(member: zipfile.ZipInfo) -> list[str]:
    name = member.filename
    if not member.flag_bits & _UTF_8_NAME:
        with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 names without saying so.
            name = name.encode("cp437").decode()
    return [part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("/.")][-8:]


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path, stem: str) -> Path:
    """All go below `folder/tree`, except one whose name is taken there. A zip may hold one name twice."""
    relative = Path(stem.strip(".") or "archive", *(_parts_of(member) or ["file"]))
    file = folder / "tree" / relative
    if file.exists() or any((folder / "tree" / parent).is_file() for parent in relative.parents):
        file = Path(tempfile.mkdtemp(dir=folder), relative)
    file.parent.mkdir(parents=True, exist_ok=True)
    with unpacked(archive, member) as source, file.open("wb") as target:
        shutil.copyfileobj(source, target)
    os.utime(file, (time.mktime((*member.date_time, 0, 0, -1)),) * 2)
    return file


def _tree_items(folder: Path, files: dict[Path, Member], unpacking: _Unpacking, depth: int) -> Iterator[Item]:
    sidecars = set(map(sidecar_of, files))
    claimed: set[Path | None] = set()
    unread = [file for file in files if file in sidecars]
    for file in in_import_order(files):
        if file in claimed or file in sidecars:
            continue
        options = replace(unpacking.options, root=folder / file.relative_to(folder).parts[0])
        for item in _file_items(file, files[file], options, unpacking, depth):
            if item is None:
                unread.append(file)
                continue
            if isinstance(item, Attachment | Companion):
                claimed.add(item.path)
            elif isinstance(item, Recording) and item.path == file:
                claimed.add(sidecar_of(file))
                if options.at:  # Recordings follow one another, as in a folder.
                    unpacking.options = replace(unpacking.options, at=options.at + timedelta(seconds=item.seconds))
            unpacking.has_export |= not isinstance(item, Member) and item is not _LEFT_OUT
            yield item
    yield from (marker for file, marker in files.items() if file in claimed)
    for file in unread:
        if file not in claimed:
            yield from (files[file], _LEFT_OUT)


def _file_items(
    file: Path, marker: Member, options: Options, unpacking: _Unpacking, depth: int
) -> Iterator[Item | None]:
    """None stands for a file of no known format, which an export that is read later may yet claim."""
    try:
        importer = importer_for(file)
    except LifelogError:
        yield None
        return
    yield marker
    is_archive = importer.FORMAT == FORMAT
    try:
        for item in _archive_items(file, unpacking, marker, depth + 1) if is_archive else importer.read(file, options):
            yield replace(item, where=f"{file.name}, {item.where}") if isinstance(item, Problem) else item
    except UnknownFormatError:
        yield None
    except LifelogError as error:
        yield Problem(file.name, str(error), question_in(error))
    else:
        if options.from_inbox and is_misread_text(file):
            yield GARBLED


def is_misread_text(path: Path) -> bool:
    """Whether it is a text file, some of whose letters may have been read wrongly."""
    with open_text(path) as file:
        head = file.read(2**16)
    return "\0" not in head and not head.startswith("%PDF") and is_garbled(path)
