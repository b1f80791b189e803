"""iCalendar files. Each occurrence of a series is an event up to the end of next year, and a rule gives the rest."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from lifelog_core.days import FIRST_DAY, now, start_of, today
from lifelog_core.errors import LifelogError
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_core.sources.calendar.series import (
    FILE_SOURCE,
    TEMPLATES_KEPT,
    Series,
    floating,
    horizon,
    moment_of,
    occurrence_key,
)
from lifelog_ingest.calendar_rules import check_count, listed, next_day, occurrences, times_alone
from lifelog_ingest.importers import CalendarSeries, Item, Occurrence, Options, Problem, Skipped, whole_text

FORMAT = "calendar"
MAX_SIZE = 50 * 2**20
_TEXTS = {"title": "SUMMARY", "location": "LOCATION", "description": "DESCRIPTION"}
_TRAILING = re.compile(r"(?<![ \t\n])[ \t]+(?=\n(?![ \t])|\Z)")  # Before a fold, a space is part of the text.
# Some programs write every property, used or not.
_EMPTY_PROPERTY = re.compile(
    r"^(?:RRULE|EXRULE|RDATE|EXDATE|DTEND|DURATION|RECURRENCE-ID|SEQUENCE|PRIORITY|GEO|CREATED|DTSTAMP|LAST-MODIFIED"
    r"|ORGANIZER|ATTENDEE)(?:;(?:VALUE|TZID)=[^:\n]*)?:\n(?![ \t])",
    re.IGNORECASE | re.MULTILINE,
)
_RULE_LINE = re.compile(r"^RRULE:.*;(?=\n(?![ \t]))", re.IGNORECASE | re.MULTILINE)
_RECURRING = {"RRULE", "RDATE", "RECURRENCE-ID"}
_NOT_EVENTS = Skipped("tasks and journal entries", wanted=True)


def recognises(path: Path, head: str) -> bool:
    return bool(re.search(r"^BEGIN:VCALENDAR", head[:2000], re.IGNORECASE | re.MULTILINE)) and path.suffix != ".md"


def read(path: Path, options: Options) -> Iterator[Item]:
    import icalendar

    text = _EMPTY_PROPERTY.sub("", _TRAILING.sub("", whole_text(path, MAX_SIZE)))
    text = _RULE_LINE.sub(lambda rule: rule[0].rstrip(";"), text)
    try:
        calendars: list[Any] = icalendar.Calendar.from_ical(text[text.upper().find("BEGIN:VCAL") :], multiple=True)
        series = [(calendar, parts) for calendar in calendars for parts in _series(calendar)]
    except (ValueError, RecursionError) as error:
        raise LifelogError(f"not a whole iCalendar file: {str(error)[:120]}") from None
    if not calendars:
        raise LifelogError("the calendar is cut off before END:VCALENDAR")
    check_count([parts for _, parts in series], *_years_taken(options))
    outlines = []
    for number, (calendar, parts) in enumerate(series, 1):
        outline = _outline(calendar, parts, options)
        try:
            recurs = any(field in part for part in parts for field in _RECURRING) or "UID" not in parts[0]
            found = occurrences(calendar, parts, *_years_taken(options))
            items = [_item(component, calendar, recurs, options) for component in found]
            outline = _with_rule(replace(outline, occurrences=items), calendar, parts, options)
        except Exception as error:  # The two libraries raise many kinds, and one bad series must fail alone.
            cause = str(error) if isinstance(error, LifelogError) else "its times or its recurrence cannot be read"
            yield Problem(f"event {number}", cause)
        else:
            yield from items
            if not items:
                yield Skipped("outside the years taken", wanted=True)
        outlines.append(outline)
    yield from outlines
    for calendar in calendars:
        yield from (_NOT_EVENTS for name in ("VTODO", "VJOURNAL") for _ in calendar.walk(name))


def _series(calendar: Any) -> list[list[Any]]:
    by_uid = defaultdict(list)
    for number, event in enumerate(calendar.walk("VEVENT")):
        by_uid[str(event.get("UID", number))].append(event)
    return list(by_uid.values())


def _years_taken(options: Options) -> tuple[date, date]:
    end = horizon(today(options.zone))
    return min(options.since or FIRST_DAY, end), end


def _method(calendar: Any) -> str:
    return str(calendar.get("METHOD", "PUBLISH")).upper()


def _outline(calendar: Any, parts: list[Any], options: Options) -> CalendarSeries:
    """What is known of a series even if its times cannot be read."""
    first, end = _years_taken(options)
    stamps = (_second(part, field, options) for part in parts for field in ("DTSTAMP", "LAST-MODIFIED"))
    return CalendarSeries(
        Event("", FILE_SOURCE, "series", now()),
        uid=_series_uid(parts[0]),
        calendar=str(calendar.get("X-WR-CALNAME", "")),
        titles=frozenset(str(part.get("SUMMARY", "")) for part in parts),
        read_from=start_of(first, options.zone),
        read_until=end,
        written_at=max(filter(None, stamps), default=0),
        is_export=_method(calendar) == "PUBLISH",
    )


def _with_rule(series: CalendarSeries, calendar: Any, parts: list[Any], options: Options) -> CalendarSeries:
    """With the rule for its later occurrences, if the file has the part that stands for the whole series."""
    masters = [part for part in parts if "RECURRENCE-ID" not in part and "UID" in part]
    if not masters or _method(calendar) not in ("PUBLISH", "REQUEST", "CANCEL"):
        return series
    master = max(masters, key=lambda part: _edition(part, options).get("sequence", 0))
    changed = {
        occurrence_key(series.uid, part["RECURRENCE-ID"].dt, options.zone) for part in parts if "RECURRENCE-ID" in part
    }
    regular = sorted((item.event for item in series.occurrences), key=lambda event: event.ts)
    templates = [key for event in regular if (key := event.text("key")) not in changed][-TEMPLATES_KEPT:]
    recurs = ("RRULE" in master or "RDATE" in master) and not _is_cancelled(master, calendar)
    goes_on, edition = recurs and next_day(master, series.read_until), _edition(master, options)
    rule = Series(
        series.uid, times_alone(calendar, master) if goes_on else "", series.read_until, tuple(templates), edition
    )
    began = replace(series.event, ts=moment_of(master["DTSTART"].dt, options.zone))
    return replace(series, event=began, rule=rule, edition=edition)


def _series_uid(component: Any) -> str:
    return str(component.get("UID") or component.get("SUMMARY"))


def _is_cancelled(component: Any, calendar: Any) -> bool:
    return str(component.get("STATUS", "")).upper() == "CANCELLED" or _method(calendar) == "CANCEL"


def _second(component: Any, field: str, options: Options) -> int | None:
    with contextlib.suppress(KeyError, TypeError, ValueError, AttributeError):
        return int(moment_of(component[field].dt, options.zone).timestamp())
    return None


def _edition(component: Any, options: Options) -> dict[str, int]:
    edition = {}
    with contextlib.suppress(KeyError, TypeError, ValueError):
        edition["sequence"] = int(component["SEQUENCE"])
    if (modified := _second(component, "LAST-MODIFIED", options)) is not None:
        edition["modified"] = modified
    return edition


def _item(component: Any, calendar: Any, recurs: bool, options: Options) -> Occurrence:
    name, start = str(calendar.get("X-WR-CALNAME", "")), moment_of(component["DTSTART"].dt, options.zone)
    series, planned = _series_uid(component), component.get("RECURRENCE-ID", component["DTSTART"]).dt
    key = occurrence_key(series, planned, options.zone) if recurs else digest(series, "")
    told = {field: str(component.get(part, ""))[:20_000] for field, part in _TEXTS.items()}
    payload = {
        **told,
        "key": key,
        "start": start.isoformat(),
        "end": moment_of(component["DTEND"].dt, options.zone).isoformat(),
        "all_day": not isinstance(component["DTSTART"].dt, datetime),
        "cancelled": _is_cancelled(component, calendar),
        "attendees": [_person(person, name, options) for person in listed(component.get("ATTENDEE"))],
        "organizer": next((_person(person, name, options) for person in listed(component.get("ORGANIZER"))), None),
    }
    event = Event("", FILE_SOURCE, "event", start, payload)
    return Occurrence(event, name, series, _edition(component, options), floating(planned) if recurs else None)


def _person(address: Any, calendar: str, options: Options) -> dict[str, Any]:
    email, name = re.sub("(?i)^mailto:", "", str(address)), str(address.params.get("CN", ""))
    status = str(address.params.get("PARTSTAT", "unknown")).lower().replace("needs-action", "pending")
    # Google names an account's own calendar by its address.
    me = bool(options.own(email) or options.own(name)) or email.casefold() == calendar.casefold()
    return {"name": name, "email": email, "status": status, "me": me}
