"""The occurrences of recurring calendar events that the ledger does not hold yet."""

from collections.abc import Iterator
from datetime import date

from lifelog_core.days import DAY
from lifelog_core.records import Event
from lifelog_core.sources import route
from lifelog_core.sources.calendar import EVENT
from lifelog_core.sources.calendar.series import FILE_SOURCE, SERIES, Series, anchor_uid, newest_series
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import revisions_of
from lifelog_resources.ledger.tombstones import not_forgotten


def stored_series(home: Home) -> dict[str, tuple[Series, Event]]:
    return newest_series(home.ledger.events_of_type(FILE_SOURCE, [SERIES.name]))


def implied_occurrences(home: Home, first: date, last: date) -> Iterator[Event]:
    """Of every series, the occurrences in these days that are neither stored nor forgotten."""
    for series, _ in stored_series(home).values():
        yield from occurrences_of(home, series, first, last + DAY)


def occurrences_of(home: Home, series: Series, first: date, end: date) -> list[Event]:
    if not series.rule or end <= series.until or not (template := _template(home, series)):
        return []
    try:
        later = list(series.later_occurrences(template, first, end, home.zone))
    except Exception:  # The two libraries raise many kinds, and one bad series must fail alone.
        return []
    stored = {anchor.uid for anchor in home.ledger.events_by_uid([event.text("revises") for event in later])}
    with home.ledger.engine.connect() as db:
        kept = not_forgotten(db, [(event, route(event)) for event in later if event.text("revises") not in stored])
    return [event for event, _ in kept]


def _template(home: Home, series: Series) -> Event | None:
    """The newest version of the last template that is neither forgotten, moved nor cancelled."""
    versions = revisions_of(home.ledger, list(map(anchor_uid, series.templates)), EVENT.name)
    newest = {event.text("key"): event for event in sorted(versions, key=lambda event: event.position)}
    kept = (newest[key] for key in reversed(series.templates) if key in newest)
    return next((event for event in kept if not event.payload.get("cancelled")), None)
