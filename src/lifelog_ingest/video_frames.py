"""A few frames of a video, saved as one animated WebP with the video's position in its EXIF."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lifelog_core.sources.images import MOST_FRAMES
from lifelog_resources.audio_files.decoding import opened_container, tags_of

if TYPE_CHECKING:
    from av.container import InputContainer
    from PIL.Image import Exif, Image

_SECONDS_PER_FRAME = 3
_LONGEST_SIDE = 1600
_MOST_DECODED = 300
"""For one frame, from the key frame before it."""
_POSITION = re.compile(r"([-+]\d\d?(?:\.\d+)?)([-+]\d{1,3}(?:\.\d+)?)(?![\d.])")
"""ISO 6709 in degrees, as phones write it."""


def save_frames(video: Path, target: Path) -> bool:
    """Gives whether any frame could be decoded."""
    from lifelog_resources.models.image_text import MAX_PIXELS

    with opened_container(video) as container:
        stream = container.streams.video[0]
        if stream.codec_context is None or stream.width * stream.height > MAX_PIXELS:
            return False
        exif, frames = _exif_of(tags_of(container, stream)), list(_frames(container))
    if frames:
        rest = [frame.resize(frames[0].size) for frame in frames[1:]]
        frames[0].save(
            target, "WEBP", save_all=True, append_images=rest, duration=1000, quality=85, method=1, exif=exif
        )
    return bool(frames)


def _frames(container: "InputContainer") -> Iterator["Image"]:
    """One from the middle of each equal part, upright."""
    import av

    stream, seconds = container.streams.video[0], (container.duration or 0) / av.time_base
    count = min(max(round(seconds / _SECONDS_PER_FRAME), 1), MOST_FRAMES)
    for part in range(count):
        moment, chosen = (container.start_time or 0) / av.time_base + seconds * (part + 0.5) / count, None
        with contextlib.suppress(av.FFmpegError):
            container.seek(int(moment * av.time_base))
            for decoded, chosen in enumerate(container.decode(stream), 1):
                if (chosen.time or 0) >= moment or decoded == _MOST_DECODED:
                    break
        if chosen is not None:
            frame = chosen.to_image().rotate(chosen.rotation, expand=True)
            frame.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            yield frame


def _exif_of(tags: dict[str, str]) -> "Exif":
    from PIL import Image
    from PIL.ExifTags import GPS, IFD

    exif = Image.Exif()
    if position := _POSITION.match(tags.get("com.apple.quicktime.location.iso6709") or tags.get("location", "")):
        north, east = float(position[1]), float(position[2])
        exif[IFD.GPSInfo] = {
            GPS.GPSLatitudeRef: "S" if north < 0 else "N",
            GPS.GPSLatitude: (abs(north), 0.0, 0.0),
            GPS.GPSLongitudeRef: "W" if east < 0 else "E",
            GPS.GPSLongitude: (abs(east), 0.0, 0.0),
        }
    return exif
