"""The date and the clock where the owner was. Days are stored by the home zone, and told by this."""

import threading
from datetime import UTC, date, datetime, time, tzinfo
from functools import cached_property

from lifelog_core.days import DAY, FIRST_DAY, LAST_DAY, now
from lifelog_core.sources import kind_named
from lifelog_core.sources.travel import TRIP
from lifelog_core.stays import LONGEST_GAP, Stay, stays_from
from lifelog_core.zones import zone_named
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import FORGOTTEN
from lifelog_resources.sightings import has_foreign_offset, sightings_between

_ORIGIN = datetime(2000, 1, 1, tzinfo=UTC)
_BLOCK = 32 * DAY
_MARGIN = LONGEST_GAP + 2 * DAY


class _KnownStays:
    """The stays of each block of days that was asked for, kept until the ledger changes them."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, threading.Lock()
        self._position = 0
        self._blocks: dict[int, tuple[int, date, list[Stay]]] = {}
        self._declared: list[tuple[datetime, datetime, tzinfo | None]] = []

    def follow_ledger(self) -> None:
        ledger = self._home.ledger
        with self._lock:
            if (position := ledger.position()) != self._position:
                if ledger.decisions(TRIP.name, FORGOTTEN, after=self._position):
                    self._blocks = {}
                    self._declared = [
                        (
                            datetime.fromisoformat(trip.text("from")),
                            datetime.fromisoformat(trip.text("until")),
                            zone_named(trip.text("zone")) if trip.text("zone") else None,
                        )
                        for trip in reversed(ledger.decisions(TRIP.name))
                    ]
                self._position = position

    def declared_at(self, moment: datetime) -> tzinfo | None:
        """The latest declaration wins."""
        return next((zone for start, end, zone in self._declared if start <= moment < end), None)

    def inferred_around(self, moment: datetime) -> list[Stay]:
        number, home = (moment - _ORIGIN) // _BLOCK, self._home
        start, end = _ORIGIN + number * _BLOCK - _MARGIN, _ORIGIN + (number + 1) * _BLOCK + _MARGIN
        with self._lock:
            seen, made_on, stays = self._blocks.get(number, (0, date.min, []))
            if seen != self._position or made_on != home.today():
                if stays or has_foreign_offset(home, start, end, after=seen):
                    stays = stays_from(list(sightings_between(home, start, end)), now())
                self._blocks[number] = self._position, home.today(), stays
            return stays


class OwnerClock:
    """Make one for each answer."""

    def __init__(self, home: Home) -> None:
        self._home = home

    @cached_property
    def _stays(self) -> _KnownStays:
        (stays := self._home.shared(_KnownStays)).follow_ledger()
        return stays

    def zone_at(self, moment: datetime) -> tzinfo:
        inferred = (stay.zone for stay in self._stays.inferred_around(moment) if stay.start <= moment < stay.end)
        return self._stays.declared_at(moment) or next(inferred, self._home.zone)

    def is_declared_at(self, moment: datetime) -> bool:
        return self._stays.declared_at(moment) is not None

    def of_episode(self, kind: str, started_at: datetime, ended_at: datetime) -> "OwnerClock":
        """The clock to tell an episode by. One that has only a date keeps that date, wherever the owner was.

        An all-day event is stored from midnight to midnight in the home zone, and a dated note at its noon.
        """
        start, end = (moment.astimezone(self._home.zone).time() for moment in (started_at, ended_at))
        is_all_day = kind_named(kind).scheduled and start == end == time() and ended_at > started_at
        is_dated = not kind_named(kind).taking_part and start == time(12) and ended_at == started_at
        return _HomeClock(self._home) if is_all_day or is_dated else self

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone_at(moment))

    def shown(self, moment: datetime) -> str:
        return self.local(moment).isoformat(timespec="seconds")

    def shown_if_away(self, moment: datetime) -> str | None:
        is_away = self.local(moment).utcoffset() != moment.astimezone(self._home.zone).utcoffset()
        return self.shown(moment) if is_away else None

    def today(self) -> date:
        return self.local(now()).date()

    def was_away_near(self, first: date, last: date) -> bool:
        """Whether the owner's clock was not the home zone's at some time that may lie in these days."""
        if not FIRST_DAY < first <= last < LAST_DAY:
            return False
        start = datetime.combine(first - DAY, time(6), UTC)
        return any(self.shown_if_away(start + step * DAY / 8) for step in range(8 * (last - first).days + 20))


class _HomeClock(OwnerClock):
    def zone_at(self, moment: datetime) -> tzinfo:
        return self._home.zone
