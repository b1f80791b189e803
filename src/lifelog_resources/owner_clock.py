"""The date and the clock where the owner was. Days are stored by the home zone, and told by this."""

import threading
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import NamedTuple

from lifelog_core.days import DAY, FIRST_DAY, LAST_DAY, now
from lifelog_core.records import Episode
from lifelog_core.sources import kind_named
from lifelog_core.sources.images import IMAGE
from lifelog_core.sources.travel import TRIP
from lifelog_core.stays import LONGEST_GAP, Sighting, Stay, stays_from
from lifelog_core.zones import zone_named
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import FORGOTTEN
from lifelog_resources.sightings import has_foreign_offset, sightings_between

_ORIGIN = datetime(2000, 1, 1, tzinfo=UTC)
_WIDEST_OFFSET, _STEP = timedelta(hours=15), timedelta(hours=3)
_BLOCK = 32 * DAY
_MARGIN = LONGEST_GAP + 2 * DAY


class _Block(NamedTuple):
    seen: int = 0
    """The ledger position that its stays were inferred at."""
    made_on: date = date.min
    stays: Sequence[Stay] = ()


class _Declaration(NamedTuple):
    start: datetime
    end: datetime
    zone: tzinfo | None
    """None takes earlier declarations back."""


class _KnownStays:
    """The stays of each block of days that was asked for, kept until the ledger changes them."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, threading.Lock()
        self._position = 0
        self._blocks: dict[int, _Block] = {}
        self._declared: list[_Declaration] = []

    def follow_ledger(self) -> None:
        ledger = self._home.ledger
        with self._lock:
            if (position := ledger.position()) != self._position:
                if ledger.last_decided(TRIP.name, FORGOTTEN) > self._position:
                    self._blocks = {}
                    self._declared = [
                        _Declaration(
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

    def inferred_around(self, moment: datetime) -> Sequence[Stay]:
        number, home = (moment - _ORIGIN) // _BLOCK, self._home
        start, end = _ORIGIN + number * _BLOCK - _MARGIN, _ORIGIN + (number + 1) * _BLOCK + _MARGIN
        with self._lock:
            seen, made_on, stays = self._blocks.get(number, _Block())
            if seen != self._position or made_on != home.today():
                if stays or has_foreign_offset(home, start, end, after=seen):
                    # A stay does not linger past the end that the owner gave to a trip.
                    ends = (trip.end for trip in self._declared if self.declared_at(trip.end - timedelta.resolution))
                    returns = [Sighting(moment, None) for moment in ends]
                    stays = stays_from([*sightings_between(home, start, end), *returns], now())
                self._blocks[number] = _Block(self._position, home.today(), stays)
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
        is_written = not kind_named(kind).taking_part and kind != IMAGE.name
        is_dated = is_written and start == time(12) and ended_at == started_at
        return _HomeClock(self._home) if is_all_day or is_dated else self

    def zone_of(self, episode: Episode) -> tzinfo:
        """The zone in which an episode's "tomorrow" was meant."""
        return self.of_episode(episode.kind, episode.started_at, episode.ended_at).zone_at(episode.started_at)

    def read_clock(self, read_in: Callable[[tzinfo], datetime]) -> datetime:
        """The moment of a time that may have no offset. `read_in` gives it for any zone that is assumed.

        Within a stay it is read in that stay's zone, and given in UTC so that it is no evidence for the stay.
        """
        at_home = read_in(self._home.zone)
        for zone in dict.fromkeys(self.zone_at(at_home + days * DAY) for days in (0, -1, 1)):
            if (moment := read_in(zone)) != at_home and self.zone_at(moment) == zone:
                return moment.astimezone(UTC)
        return at_home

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
        # From the days' start in the earliest zone to their end in the latest.
        start, end = (datetime.combine(day, time(), UTC) for day in (first, last + DAY))
        steps = range((end - start + 2 * _WIDEST_OFFSET) // _STEP + 1)
        return any(self.shown_if_away(start - _WIDEST_OFFSET + step * _STEP) for step in steps)


class _HomeClock(OwnerClock):
    def zone_at(self, moment: datetime) -> tzinfo:
        return self._home.zone
