"""The calendar as it now stands, read from the ledger. The pipeline makes no day before it has come."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from lifelog_core.days import DAY, FIRST_DAY, LAST_DAY, day_of, each_day, start_of
from lifelog_core.records import Event
from lifelog_core.sources import route
from lifelog_core.sources.calendar import EVENT, SNAPSHOT, cancelled_titles
from lifelog_core.sources.calendar.series import SERIES
from lifelog_core.written_episodes import written_episodes
from lifelog_resources.current_episodes import Transcript
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import events_bearing_on, has_events_after
from lifelog_resources.recurrences import implied_occurrences

AHEAD = 400 * DAY
"""How far search and "the next one" look. It takes in every yearly event."""
_LONGEST_EVENT = 62 * DAY
_SPANS_KEPT = 16


class Schedule:
    """Get it with `home.shared`, which keeps what was read until the calendar changes."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, threading.Lock()
        self._position = 0
        self._kept: dict[tuple[date, date], list[Transcript]] = {}

    def beginning(self, first: date, last: date) -> list[Transcript]:
        """The events that begin in these days, in time order. While nothing changes, it is the same list."""
        span = max(first, FIRST_DAY), min(last, LAST_DAY)
        with self._lock:
            position, types = self._home.ledger.position(), [EVENT.name, SNAPSHOT.name, SERIES.name]
            if self._kept and position != self._position and has_events_after(self._home.ledger, self._position, types):
                self._kept = {}
            self._position = position
            if span not in self._kept:
                self._kept = dict(list(self._kept.items())[-_SPANS_KEPT:])
                self._kept[span] = sorted(_read(self._home, *span), key=lambda found: found.episode.started_at)
            return self._kept[span]

    def during(self, first: date, last: date) -> list[Transcript]:
        """Those that begin in these days, and those that began earlier and are still going on."""
        start = start_of(first, self._home.zone)
        found = self.beginning(first - _LONGEST_EVENT, last)
        return [event for event in found if event.day >= first or event.episode.ended_at > start]

    def coming(self) -> list[Transcript]:
        """From the start of today."""
        today = self._home.today()
        return self.beginning(today, today + AHEAD)


def cancelled_between(home: Home, first: date, last: date) -> list[tuple[date, str]]:
    """The day and the title of each cancelled event, in order. It has no episode any more."""
    by_day = _events_by_day(home, first, last)
    return [(day, title) for day in sorted(by_day) for title in cancelled_titles(by_day[day], day, home.zone)]


def _read(home: Home, first: date, last: date) -> Iterator[Transcript]:
    for day, events in _events_by_day(home, first, last).items():
        for draft in written_episodes(sorted(events, key=lambda event: (event.ts, event.uid)), day, home.zone, {}):
            if draft.said:
                yield Transcript(day, draft.episode(), draft.turns(), is_from_ledger=True)


def _events_by_day(home: Home, first: date, last: date) -> dict[date, list[Event]]:
    stored = events_bearing_on(home.ledger, [EVENT.name, SNAPSHOT.name], first, last, home.zone)
    events = [*stored, *implied_occurrences(home, first, last)]
    # All versions of an event, and the owner's corrections of them, go to the day of its newest version.
    newest = {(event.source, event.text("key")): event for event in filter(EVENT.has, events)}
    day_by_uid = {
        event.uid: day_of(newest[event.source, event.text("key")].ts, home.zone) for event in filter(EVENT.has, events)
    }
    by_day: dict[date, list[Event]] = defaultdict(list)
    for event in events:
        way = route(event)
        if SNAPSHOT.has(event) and way.span:
            start, end = (day_of(moment, home.zone) for moment in way.span)
            for day in each_day(max(start, first), min(end, last)):
                by_day[day].append(event)
        elif own_day := day_by_uid.get(event.uid) or day_by_uid.get(way.about or ""):
            by_day[own_day].append(event)
    return {day: own for day, own in by_day.items() if first <= day <= last}
