"""What a calendar file says by leaving something out: an occurrence that its series has lost, or a deleted event."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from lifelog_core.days import now, start_of
from lifelog_core.ids import digest
from lifelog_core.plurals import counted
from lifelog_core.records import Event
from lifelog_core.sources.calendar import EVENT
from lifelog_core.sources.calendar.series import FILE_SOURCE, Series, occurrence_key, version_uid
from lifelog_ingest.importers import CalendarSeries, PlainItem, Remark, UncountedEvent
from lifelog_ingest.versions.calendars import compare_editions, settled_keys
from lifelog_ingest.versions.history import History, as_stored, histories, normal_text, unused_uid
from lifelog_resources.home import Home
from lifelog_resources.recurrences import stored_series


def resolve(home: Home, in_file: Sequence[CalendarSeries]) -> Iterator[PlainItem]:
    stored, rules = histories(home.ledger.events_of_type(FILE_SOURCE, [EVENT.name])), stored_series(home)
    occurrences = [occurrence for series in in_file for occurrence in series.occurrences]
    keys = set(settled_keys(home, occurrences, stored))
    absent = [history for history in stored.values() if history[-1].text("key") not in keys]
    standing = [history for history in absent if not history[-1].payload.get("cancelled")]
    dropped = list(_dropped_from_series(home, in_file, standing))
    deleted = list(_deleted_from_calendars(in_file, stored.values(), standing))
    for history, edition in [*dropped, *((history, {}) for history in deleted)]:
        payload = history[-1].payload | edition | {"cancelled": True}
        yield UncountedEvent(replace(history[-1], uid=unused_uid(version_uid(payload), history), payload=payload))
    for series in in_file:
        known, recorded = rules.get(series.uid, (None, None))
        is_older = known and compare_editions(series.edition, known.edition) < 0
        if series.rule and not is_older and series.rule != known and (known or series.rule.rule):
            yield UncountedEvent(series.rule.event(home.zone, recorded))
    if count := len(dropped) + len(deleted):
        titles = list(dict.fromkeys(history[-1].text("title") for history in (*deleted, *(own for own, _ in dropped))))
        named = ", ".join(title[:60] for title in titles[:5]) + (", …" if len(titles) > 5 else "")
        yield Remark(f"Cancelled, since the file no longer has them: {counted(count, 'calendar event')} ({named}).")
    yield from _ended_rules(home, deleted, rules.values())


def _dropped_from_series(
    home: Home, in_file: Sequence[CalendarSeries], absent: Sequence[History]
) -> Iterator[tuple[History, dict[str, int]]]:
    """The stored occurrences that a series in the file no longer has, each with its `SEQUENCE` and stamp."""
    by_series, by_title = defaultdict(list), defaultdict(list)
    for history in absent:
        by_series[history[-1].text("series")].append(history)
    for history in by_series[""]:
        by_title[normal_text(history[0].text("title"))].append(history)
    for series in (series for series in in_file if series.rule):
        # An occurrence that an older release stored does not name its series, but its key shows it.
        titled = (history for title in series.titles for history in by_title[as_stored(title)])
        own = [*by_series[digest(series.uid)], *(history for history in titled if _is_of(home, series.uid, history))]
        start, end = max(min(series.event.ts, now()), series.read_from), start_of(series.read_until, home.zone)
        for history in own:
            current = history[-1]
            is_in_other_calendar = bool(series.calendar) and current.text("calendar") not in ("", series.calendar)
            is_in_years_read = start <= current.ts and (current.ts < end or not series.rule or not series.rule.rule)
            if is_in_years_read and not is_in_other_calendar and compare_editions(series.edition, current.payload) >= 0:
                yield history, series.edition


def _is_of(home: Home, uid: str, history: History) -> bool:
    start = datetime.fromisoformat(history[0].text("start") or history[0].ts.isoformat())
    keys = [occurrence_key(uid, planned, home.zone) for planned in (start, start.replace(tzinfo=None))]
    return history[0].text("key") in (*keys, digest(uid, ""))


def _deleted_from_calendars(
    in_file: Sequence[CalendarSeries], stored: Iterable[History], absent: Sequence[History]
) -> Iterator[History]:
    """The coming events that a later export of a named calendar lacks.

    An export that has under half of what is stored is taken for a part of the calendar, and deletes nothing.
    """

    def identity(event: Event) -> str:
        return event.text("series") or normal_text(event.text("title"))

    known = defaultdict(set)
    for history in stored:
        if not history[-1].payload.get("cancelled"):
            known[history[-1].text("calendar")].add(identity(history[-1]))
    present = {name for series in in_file for name in (digest(series.uid), *map(as_stored, series.titles))}
    for calendar in {series.calendar for series in in_file if series.is_export} - {""}:
        if 2 * len(known[calendar] & present) < len(known[calendar]):
            continue
        own = [series for series in in_file if series.calendar == calendar]
        written_at, start = max(series.written_at for series in own), max(own[0].read_from, now())
        for history in absent:
            current = history[-1]
            is_newer = written_at and isinstance(at := current.payload.get("modified"), int) and at > written_at
            is_coming = current.text("calendar") == calendar and current.ts >= start
            if is_coming and identity(current) not in present and not is_newer:
                yield history


def _ended_rules(
    home: Home, deleted: Sequence[History], rules: Iterable[tuple[Series, Event]]
) -> Iterator[UncountedEvent]:
    gone = {history[-1].text("key") for history in deleted}
    for series, recorded in rules:
        if series.rule and not gone.isdisjoint(series.templates):
            yield UncountedEvent(replace(series, rule="").event(home.zone, recorded))
