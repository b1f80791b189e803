"""Recurring events of iCalendar files, past the occurrences that are stored.

An import stores each occurrence up to a horizon, and one `series` event with the rule for the rest. That event holds
times and ids but no words. A later occurrence takes its words from a stored one, so forgetting needs no special case.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from lifelog_core.days import start_of, with_offset
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_core.routing import Lane, Route
from lifelog_core.source_declarations import EventType

FILE_SOURCE = "ics"
TEMPLATES_KEPT = 5
_EDITION: tuple[str, ...] = ("sequence", "modified")
CONTENT = ("title", "location", "description", "key", "start", "end", "all_day", "cancelled", "attendees", "organizer")
"""The fields of an occurrence that its uid is made from, in this order."""
SERIES = EventType(
    "series", ("series_id", "rule", "until", "keys"), lambda series: Route((Lane.OTHER,)), hides_older=True
)


def horizon(today: date) -> date:
    """The first day whose occurrences are not stored: the end of next year."""
    return date(today.year + 2, 1, 1)


def clock_of(value: date) -> datetime:
    """A date or a time as its own clock shows it, with no zone."""
    return value.replace(tzinfo=None) if isinstance(value, datetime) else datetime.combine(value, time())


def moment_of(value: date, zone: ZoneInfo) -> datetime:
    return with_offset(value if isinstance(value, datetime) else clock_of(value), zone)


def floating(planned: date) -> datetime | None:
    """A planned start that has no time zone."""
    return None if getattr(planned, "tzinfo", None) else clock_of(planned)


def occurrence_key(series: str, planned: date, zone: ZoneInfo) -> str:
    """What an occurrence of a series is known by, wherever it is moved to. `series` is the iCalendar `UID`."""
    return digest(series, floating(planned) or moment_of(planned, zone).timestamp())


def anchor_uid(key: str) -> str:
    return f"{FILE_SOURCE}:{key}"


def version_uid(payload: dict[str, Any]) -> str:
    return f"{anchor_uid(payload['key'])}:{digest({field: payload.get(field) for field in CONTENT})}"


@dataclass(frozen=True)
class Series:
    uid: str
    rule: str
    """An iCalendar text with the series' times alone. Empty once the series has ended."""
    until: date
    """Its occurrences before this day are stored."""
    templates: tuple[str, ...]
    """The keys of its last stored occurrences that were not changed one by one."""
    edition: dict[str, int]

    @classmethod
    def of(cls, event: Event) -> "Series | None":
        """None if the event is malformed, as one that a device sent may be."""
        try:
            uid, until = bytes.fromhex(event.text("series_id")).decode(), date.fromisoformat(event.text("until"))
            edition = {field: int(event.payload[field]) for field in _EDITION if field in event.payload}
            return cls(uid, event.text("rule"), until, tuple(map(str, event.payload["keys"])), edition)
        except (KeyError, TypeError, ValueError):
            return None

    def event(self, zone: ZoneInfo, earlier: Event | None) -> Event:
        """The event that records it, after the one that did so far."""
        # In hexadecimal, no part of the UID is taken for a secret and masked.
        payload = {"series_id": self.uid.encode().hex(), "rule": self.rule, "until": str(self.until)}
        whole = {**payload, "keys": list(self.templates), **self.edition}
        uid = f"{FILE_SOURCE}:series:{digest(whole, earlier and earlier.uid)}"
        return Event(uid, FILE_SOURCE, SERIES.name, start_of(self.until, zone), whole)

    def later_occurrences(self, template: Event, first: date, end: date, zone: ZoneInfo) -> Iterator[Event]:
        """The occurrences past `until` that lie from `first` to before `end`, with the words of `template`."""
        import icalendar
        import recurring_ical_events

        query = recurring_ical_events.of(icalendar.Calendar.from_ical(self.rule))
        for component in query.between(max(first, self.until), end):
            start, key = (
                moment_of(component["DTSTART"].dt, zone),
                occurrence_key(self.uid, component["DTSTART"].dt, zone),
            )
            times = {"start": start.isoformat(), "end": moment_of(component["DTEND"].dt, zone).isoformat()}
            payload = template.payload | times | {"key": key, "revises": anchor_uid(key)}
            payload.pop("moved_from", None)
            yield Event(version_uid(payload), template.source, template.type, start, payload)


def newest_series(events: Iterable[Event]) -> dict[str, tuple[Series, Event]]:
    """Of `series` events in the ledger's order, the last of each `UID`."""
    return {series.uid: (series, event) for event in events if (series := Series.of(event))}
