"""A time zone as people type it."""

import functools
import re
import zoneinfo
from datetime import timezone, tzinfo

from lifelog_core.errors import LifelogError
from lifelog_core.words import plain

_OFFSET = re.compile(r"(?:utc|gmt)? ?([+−-]) ?(\d\d?)(?::?00)?")


def _key(name: str) -> str:
    return re.sub(r"[ _-]+", " ", plain(name.strip()))


@functools.cache
def _zones_by_key() -> dict[str, str]:
    names = sorted(zoneinfo.available_timezones() - {"localtime"})
    cities = {_key(name.rpartition("/")[2]): name for name in names if not name.startswith("Etc/")}
    return cities | {name.lower() if name.startswith("Etc/") else _key(name): name for name in names}


def zone_named(typed: str) -> zoneinfo.ZoneInfo:
    """`America/Los_Angeles`, its city alone, or an offset in whole hours such as `UTC-8`, in any letter case."""
    if offset := _OFFSET.fullmatch(typed.strip().lower()):
        typed_as_iana = f"Etc/GMT{'-' if offset[1] == '+' else '+'}{int(offset[2])}"  # Its signs are reversed.
        if typed_as_iana in _zones_by_key().values():
            return zoneinfo.ZoneInfo(typed_as_iana)
    if name := _zones_by_key().get(typed.strip().lower()) or _zones_by_key().get(_key(typed)):
        return zoneinfo.ZoneInfo(name)
    raise LifelogError(f"{typed[:60]!r} is not a time zone: give one such as America/Los_Angeles, Tokyo or UTC-8")


def zone_label(zone: tzinfo) -> str:
    """Its name, or `UTC-08:00` for a mere offset."""
    offset = zone.utcoffset(None)
    return str(zone if offset is None else timezone(offset))
