"""The trips that the owner declares."""

from datetime import UTC, date, datetime, time

from lifelog_core.dates.typed import parse_span
from lifelog_core.days import DAY, FIRST_DAY, LAST_DAY, day_of, now
from lifelog_core.errors import LifelogError
from lifelog_core.sources.travel import TRIP
from lifelog_resources.graph.tables import GRAPH_FACTS
from lifelog_resources.home import Home
from lifelog_resources.towns import zone_of_place

HOME = "home"
_LONGEST = 366 * DAY
_REACH = DAY / 2


def declare_trip(home: Home, typed_zone: str, since: str | None = None, until: str | None = None) -> tuple[date, date]:
    """Say in which zone the owner is on some days, by that zone's dates, and give those days.

    Without `until` it is the days that `since` names, and with neither it is from now to the end of tomorrow.
    """
    zone = home.zone if typed_zone.strip().lower() in (HOME, "nhà") else zone_of_place(typed_zone)
    first, last = _days(home, since, until, now().astimezone(zone).date())
    start, end = (datetime.combine(day, time(), zone).astimezone(UTC) for day in (first, last + DAY))
    _decide(home, str(zone), start if since else now(), end)
    return first, last


def take_back_trips(home: Home, since: str, until: str | None = None) -> tuple[date, date]:
    """Let offsets alone decide these days again, and give them. Half a day on each side goes too, for any zone."""
    first, last = _days(home, since, until, home.today())
    start, end = (datetime.combine(day, time(), UTC) for day in (first, last + DAY))
    _decide(home, "", start - _REACH - DAY / 12, end + _REACH)
    return first, last


def _days(home: Home, since: str | None, until: str | None, today: date) -> tuple[date, date]:
    first, last = parse_span(since, home.zone) if since else (today, today + DAY)
    if until and (last := parse_span(until, home.zone)[1]) < first:
        last = parse_span(until, home.zone, ahead=True)[1]
    if not FIRST_DAY < first <= last < LAST_DAY or last - first >= _LONGEST:
        raise LifelogError(f"A trip lasts from one day to a year, and {first} to {last} does not")
    return first, last


def _decide(home: Home, zone: str, start: datetime, end: datetime) -> None:
    home.decide(TRIP.name, zone=zone, **{"from": start.isoformat(), "until": end.isoformat()})
    read_dates_again(home, start, end)


def read_dates_again(home: Home, start: datetime, end: datetime) -> None:
    """After the zone of this time has changed, since "tomorrow" may now mean another day."""
    home.stamps.invalidate(
        [GRAPH_FACTS.name], list(home.ledger.marks(day_of(start, home.zone), day_of(end, home.zone)))
    )
