"""Days and times in the owner's zone.

Inside the program a time is UTC, or carries a fixed offset. Python subtracts two times of one `ZoneInfo` by their
wall clocks, which is wrong across a clock change, so the zone is applied only to cut days and to show a time.
"""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from lifelog_core.errors import LifelogError

DAY = timedelta(days=1)
FIRST_DAY = date(2000, 1, 1)
LAST_DAY = date(2999, 12, 31)
ASSUMED_OFFSET = "offset_assumed"
"""The payload field that marks an event which was sent with a bare clock time."""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def now() -> datetime:
    return datetime.now(UTC)


def today(zone: tzinfo) -> date:
    return day_of(now(), zone)


def day_of(moment: datetime, zone: tzinfo) -> date:
    return moment.astimezone(zone).date()


def start_of(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def bounds(day: date, zone: tzinfo) -> tuple[datetime, datetime]:
    """The day's first moment, and the first moment after it."""
    return start_of(day, zone), start_of(day + DAY, zone)


def each_day(first: date, last: date) -> list[date]:
    return [first + n * DAY for n in range((last - first).days + 1)]


def monday_of(day: date) -> date:
    return day - day.weekday() * DAY


def shown(moment: datetime, zone: tzinfo) -> str:
    """ISO 8601 in the owner's zone, to the second."""
    return moment.astimezone(zone).isoformat(timespec="seconds")


def with_offset(moment: datetime, zone: tzinfo) -> datetime:
    """The same moment with a fixed offset. A time that has none is in the owner's zone."""
    if isinstance(moment.tzinfo, timezone):
        return moment
    aware = moment if moment.tzinfo else moment.replace(tzinfo=zone)
    return moment.replace(tzinfo=timezone(aware.utcoffset() or timedelta()))


def checked(moment: datetime, zone: tzinfo) -> datetime:
    """The moment with a fixed offset, if it falls on a day that lifelog can hold."""
    if FIRST_DAY.year - 1 <= moment.year <= LAST_DAY.year:
        moment = with_offset(moment, zone)
        if FIRST_DAY <= day_of(moment, zone) <= LAST_DAY:
            return moment
    raise LifelogError(f"{moment.isoformat()} is outside the years {FIRST_DAY.year} to {LAST_DAY.year}")


def parse_time(text: object, zone: tzinfo) -> datetime:
    try:
        moment = datetime.fromisoformat(str(text).strip().upper())
    except ValueError:
        raise LifelogError(f"{str(text)[:60]!r} is not an ISO 8601 time such as 2026-03-02T09:00:00+07:00") from None
    return checked(moment, zone)


def has_offset(text: object) -> bool:
    """Whether it is a time in ISO 8601 that gives its own offset."""
    try:
        return datetime.fromisoformat(str(text).strip().upper()).tzinfo is not None
    except ValueError:
        return False


def parse_day(text: str, zone: tzinfo) -> date:
    """A day as people and agents give one: year first, a whole time, `today` or `yesterday`."""
    word = text.strip().lower()
    if word in ("today", "hôm nay"):
        return today(zone)
    if word in ("yesterday", "hôm qua"):
        return today(zone) - DAY
    try:
        parts = word.replace("/", "-").replace(".", "-").split("-")
        if len(parts) == 3 and len(parts[0]) == 4 and all(part.isdecimal() for part in parts):
            day = date(*map(int, parts))
        else:
            day = day_of(with_offset(datetime.fromisoformat(word.upper()), zone), zone)
    except (ValueError, OverflowError):
        raise LifelogError(
            f"{text[:60]!r} is not a date: write it year first, such as 2026-03-02, or as 'last week'"
        ) from None
    if not 1900 <= day.year <= LAST_DAY.year:
        raise LifelogError(f"{day} is outside the years 1900 to {LAST_DAY.year}")
    return day


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + timedelta(microseconds=micros)
