"""Photos and screenshots. The file is kept, and its text is read when its day is made."""

import contextlib
import re
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path

from lifelog_core.days import has_offset, parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.records import Event
from lifelog_core.sources.images import STATED_OFFSET
from lifelog_ingest.importers import Item, Options, Picture
from lifelog_ingest.recording_time import file_time
from lifelog_resources.storage.raw_files import sha256_of

FORMAT = "image"
_MAGIC = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei[cx]|mif1|avif)|II\*\0|MM\0\*", re.DOTALL
)
_EXIF = 0x8769
_CLOCK_AND_OFFSET_TAGS = ((0x9003, 0x9011), (0x9004, 0x9012), (0x0132, 0x9010))
"""When it was taken, digitized, and last changed."""


def recognises(path: Path, head: str) -> bool:
    with path.open("rb") as file:
        return bool(_MAGIC.match(file.read(16)))


def _exif_time(path: Path) -> str:
    """In ISO 8601, with an offset if it gives one. Empty if it has none, as from a camera that writes zeros."""
    from lifelog_resources.models.image_text import opened

    with opened(path) as image:
        exif = image.getexif()
        tags = {**exif, **exif.get_ifd(_EXIF)}
    for pair in _CLOCK_AND_OFFSET_TAGS:
        clock, offset = (str(tags.get(tag, "")).strip("\0 :") for tag in pair)
        written = re.sub(r"^(\d{4})\D(\d\d)\D", r"\1-\2-", clock) + offset
        with contextlib.suppress(LifelogError):
            parse_time(written, UTC)
            return written
    return ""


def read(path: Path, options: Options) -> Iterator[Item]:
    taken, sha256 = _exif_time(path), sha256_of(path)
    ts = options.at or options.moment(
        lambda zone: parse_time(taken, zone) if taken else file_time(path, 0, zone, options.date_order)[0]
    )
    payload = {"sha256": sha256, "name": path.name, STATED_OFFSET: not options.at and has_offset(taken)}
    yield Picture(path, Event(f"image:{sha256}", "image", "image", ts, payload))
