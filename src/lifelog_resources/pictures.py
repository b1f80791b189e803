"""Stored pictures: their frames, where they were taken, and the table by which search finds them."""

import contextlib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from lifelog_core.errors import LifelogError
from lifelog_core.records import Event
from lifelog_resources.home import Home
from lifelog_resources.storage.day_tables import Table
from lifelog_resources.towns import Town, town_at

_DIGITS = 3
"""About 100 m, so that the photos of one spot share a lookup."""


@dataclass(frozen=True)
class PictureEmbedding:
    """A picture, or one frame of a video, and the turn that stands for it."""

    episode_id: str
    n: int
    ts: datetime
    town_keys: str
    """The town's `name_keys`, with spaces between."""
    model: str
    vector: bytes
    """Of unit length, in float16. Empty if no model is set, or it failed."""


PICTURE_EMBEDDINGS = Table("picture_embeddings", PictureEmbedding)


def picture_model_name(home: Home) -> str:
    """Empty if the setting turns it off."""
    return "" if home.settings.picture_model.lower() in ("off", "none") else home.settings.picture_model


def file_of(home: Home, picture: Event) -> Path | None:
    """None if the event names no raw file, as one that a device sends need not."""
    return home.raw.path(picture.text("sha256")) if re.fullmatch("[0-9a-f]{64}", picture.text("sha256")) else None


def town_of(home: Home, picture: Event) -> Town | None:
    with contextlib.suppress(LifelogError):  # Reading its text reports a damaged file.
        for latitude, longitude in _positions(path) if (path := file_of(home, picture)) else ():
            return town_at(round(latitude, _DIGITS), round(longitude, _DIGITS))
    return None


def with_town(home: Home, picture: Event) -> Event:
    town = town_of(home, picture)
    return (
        replace(picture, payload=picture.payload | {"town": town.name, "where": town.description}) if town else picture
    )


def _positions(path: Path) -> Iterator[tuple[float, float]]:
    """The one in its EXIF, if that is whole. A camera with no fix writes zeros."""
    from PIL.ExifTags import GPS, IFD

    from lifelog_resources.models.image_text import opened

    with opened(path) as image:
        tags = image.getexif().get_ifd(IFD.GPSInfo)

    def degrees(value: int, side: int) -> float:
        size = sum(float(part) / 60**at for at, part in enumerate(tags[value]))
        return -size if str(tags.get(side)).upper().startswith(("S", "W")) else size

    with contextlib.suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        position = degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef), degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef)
        if any(position) and all(map(math.isfinite, position)) and abs(position[0]) <= 90:
            yield position
