"""Counts, expands and keeps the recurrence rules of an iCalendar series, which is given as its `VEVENT` parts."""

import contextlib
import math
import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import islice, takewhile
from typing import Any

from lifelog_core.days import DAY, LAST_DAY
from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_core.sources.calendar.series import clock_of

MAX_OCCURRENCES = 200_000
_MOST_IN_A_DAY = 4
_TIMES = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE")


def listed(value: Any) -> list[Any]:
    """A property's values. The library gives a list only if there are several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _too_frequent(rule: Any) -> bool:
    daily = math.prod(len(rule.get(key, [0])) for key in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    return daily > _MOST_IN_A_DAY or str(rule["FREQ"][0]).upper() in ("HOURLY", "MINUTELY", "SECONDLY")


def check_count(series: Sequence[Sequence[Any]], first: date, end: date) -> None:
    """Refuse too many occurrences before any is made. Counting from the rules is a hundred times as quick."""
    count = 0
    for parts in series:
        with contextlib.suppress(Exception):  # A series that cannot be read is named later, and gives none.
            count += sum(1 for _ in islice(_planned_starts(parts, first, end), MAX_OCCURRENCES + 1))
        if count > MAX_OCCURRENCES:
            raise TooLargeError(f"it has more than {MAX_OCCURRENCES:,} occurrences: give --since")


def next_day(part: Any, first: date) -> date | None:
    """A day from `first` on, on which this part plans a start."""
    return next((start.date() for start in _planned_starts([part], first, LAST_DAY)), None)


def _planned_starts(parts: Sequence[Any], first_day: date, end_day: date) -> Iterator[datetime]:
    from dateutil.rrule import rrulestr

    first, end = clock_of(first_day), clock_of(end_day)
    for part in parts:
        start, rules = clock_of(part["DTSTART"].dt), listed(part.get("RRULE"))
        for rule in (rule for rule in rules if not _too_frequent(rule)):
            last = min([end, *map(clock_of, rule.get("UNTIL", ()))])
            endless = re.sub(r"UNTIL=[^;]*;?", "", rule.to_ical().decode()).strip(";")
            planned = takewhile(last.__ge__, rrulestr(endless, dtstart=start))
            yield from filter(first.__le__, planned)
        added = [added.dt for dates in listed(part.get("RDATE")) for added in dates.dts]
        single = [clock_of(value[0] if isinstance(value, tuple) else value) for value in added]
        yield from (moment for moment in (single if rules else [start, *single]) if first <= moment < end)


def _empty_like(calendar: Any) -> Any:
    import icalendar

    return icalendar.Calendar({key: calendar[key] for key in ("X-WR-TIMEZONE",) if key in calendar})


def occurrences(calendar: Any, parts: Sequence[Any], first: date, end: date) -> list[Any]:
    """The occurrences from `first` to before `end`.

    Past `end`, also each one that has a part of its own, and the series' next one if it would else have none.
    """
    import recurring_ical_events

    alone = _empty_like(calendar)
    for part in parts:
        start = part["DTSTART"]
        if "TZID" in start.params and isinstance(start.dt, datetime) and not start.dt.tzinfo:
            raise LifelogError(f"its time zone {start.params['TZID'][:60]!r} is unknown")
        if any(map(_too_frequent, listed(part.get("RRULE")))):
            raise LifelogError(f"it may recur more than {_MOST_IN_A_DAY} times a day")
        alone.add_component(part)
    query = recurring_ical_events.of(alone)
    found = list(query.between(first, end))
    beyond = [part for part in parts if "RECURRENCE-ID" in part or not found]
    for day in sorted(filter(None, (next_day(part, end) for part in beyond))):
        found += query.between(day, day + DAY)
    return list(
        {(component["DTSTART"].dt, str(component.get("RECURRENCE-ID"))): component for component in found}.values()
    )


def times_alone(calendar: Any, master: Any) -> str:
    """An iCalendar text that gives the series' occurrences, and holds none of its words."""
    import icalendar

    kept, event = _empty_like(calendar), icalendar.Event({field: master[field] for field in _TIMES if field in master})
    event.add("UID", "series")
    for zone in calendar.walk("VTIMEZONE"):
        if zone.get("TZID") == master["DTSTART"].params.get("TZID"):
            kept.add_component(zone)
    kept.add_component(event)
    return str(kept.to_ical().decode())
