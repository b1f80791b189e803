"""The arguments that narrow an answer, as people and agents type them."""

from collections.abc import Collection, Iterable
from datetime import date
from zoneinfo import ZoneInfo

from lifelog_core.dates.typed import first_day, last_day
from lifelog_core.errors import LifelogError
from lifelog_core.sources import kind_names


def period(since: str | date | None, until: str | date | None, zone: ZoneInfo) -> tuple[date | None, date | None]:
    """The first and the last day, both included."""
    first = first_day(str(since), zone) if since and str(since).strip() else None
    last = last_day(str(until), zone) if until and str(until).strip() else None
    if first and last and first > last:
        raise LifelogError(f"since ({first}) is after until ({last})")
    return first, last


def kinds_of(typed: Iterable[str] | None) -> frozenset[str] | None:
    """The kinds of episode that were typed, each perhaps a list with commas. None means every kind."""
    kinds = frozenset(kind for text in typed or () for kind in text.lower().replace(",", " ").split())
    if unknown := kinds.difference(kind_names()):
        raise LifelogError(f"{min(unknown)[:40]!r} is not a kind of episode. These are: {', '.join(kind_names())}")
    return kinds or None


def narrowed(allowed: Collection[str] | None, wanted: Iterable[str] | None) -> frozenset[str] | None:
    """The wanted kinds that are allowed. An empty set matches nothing."""
    asked = kinds_of(wanted)
    return asked if allowed is None else frozenset(allowed) & (asked or frozenset(allowed))
