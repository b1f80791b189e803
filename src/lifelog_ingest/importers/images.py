"""Photos and screenshots. The file is kept, and its text is read when its day is made."""

import contextlib
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from lifelog_core.days import parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.records import Event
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


def _taken(path: Path, options: Options) -> datetime | None:
    from lifelog_resources.models.image_text import opened

    with opened(path) as image:
        exif = image.getexif()
        tags = {**exif, **exif.get_ifd(_EXIF)}
    for pair in _CLOCK_AND_OFFSET_TAGS:
        clock, offset = (str(tags.get(tag, "")).strip("\0 :") for tag in pair)
        with contextlib.suppress(LifelogError):  # A camera with no clock writes zeros.
            return parse_time(re.sub(r"^(\d{4})\D(\d\d)\D", r"\1-\2-", clock) + offset, options.zone)
    return None


def read(path: Path, options: Options) -> Iterator[Item]:
    taken, sha256 = _taken(path, options), sha256_of(path)
    ts = options.at or taken or file_time(path, 0, options.zone)[0]
    yield Picture(path, Event(f"image:{sha256}", "image", "image", ts, {"sha256": sha256, "name": path.name}))
