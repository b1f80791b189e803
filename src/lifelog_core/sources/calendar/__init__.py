"""Calendar events. Here alone the order of arrival counts: the latest version of each key wins."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from lifelog_core.days import day_of
from lifelog_core.drafts import DraftTurn, EpisodeDraft
from lifelog_core.event_payloads import list_in, speaker_handle, text_in, time_in, value_in
from lifelog_core.fingerprints import normalized
from lifelog_core.paragraphs import paragraphs_of
from lifelog_core.records import Event
from lifelog_core.routing import Lane, Route, revised_uid
from lifelog_core.source_declarations import EpisodeKind, EventType, JournalSection, Source, StoredEvents
from lifelog_core.sources.calendar.series import SERIES

ALL_DAY = "all day"
UNTITLED = "Untitled event"
_LONGEST_SNAPSHOT = timedelta(days=62)
_MOVED_WEEKS = 3


def _route_event(event: Event) -> Route:
    """The day that an event was moved from must learn of it."""
    left = time_in(event, "moved_from")
    return Route((Lane.TEXT,), span=(left, left) if left else None, about=revised_uid(event))


def _route_snapshot(snapshot: Event) -> Route:
    if (start := time_in(snapshot, "from")) and (end := time_in(snapshot, "to")):
        return Route((Lane.TEXT,), span=(start, min(end, start + _LONGEST_SNAPSHOT)))
    return Route((Lane.OTHER,))


def _series_of(event: Event) -> str:
    """A device's key for an event is the id that its series shares, then `@` and the start."""
    name = event.text("key").rpartition("@")[0]
    return f"{event.source} {name}" if name else ""


def _exact_fingerprints(event: Event) -> Iterator[str]:
    if event.text("key"):
        yield f"key {event.source} {event.text('key')}"
    if event.text("title"):
        yield f"meeting {int(event.ts.timestamp())} {normalized(event.text('title'))}"


def _moved_fingerprints(event: Event, weeks: int) -> list[str]:
    """Those of the same event at another time, up to this many weeks away."""
    week, series = int(event.ts.timestamp()) // (7 * 86400), _series_of(event)
    return [f"moved {series} {week + off}" for off in range(-weeks, weeks + 1) if series]


def _tombstones(events: Sequence[Event], stored: StoredEvents) -> Iterator[str]:
    """One occurrence of a series leaves no fingerprint for other times, since the other occurrences would match it."""
    sources = {event.source for event in events if _series_of(event)}
    known = (event for source in sources for event in stored.events_of_type(source, [EVENT.name]))
    occurrences = Counter(series for series, _ in {(_series_of(event), event.text("key")) for event in known})
    for event in events:
        yield from _exact_fingerprints(event)
        if occurrences[_series_of(event)] <= 1:
            yield from _moved_fingerprints(event, _MOVED_WEEKS)


def _all_versions(own: Sequence[Event], same_days: Sequence[Event], stored: StoredEvents) -> Iterator[Event]:
    """An event that was moved has versions on other days."""
    keys = {(event.source, event.text("key")) for event in filter(EVENT.has, own)}
    for source in {source for source, _ in keys}:
        versions = stored.events_of_type(source, [EVENT.name])
        yield from (version for version in versions if (source, version.text("key")) in keys)


EVENT: EventType = EventType(
    "event",
    ("key", "title", "end", "all_day", "location", "description", "attendees", "organizer", "cancelled", "device"),
    _route_event,
    label="calendar event",
    fingerprints=lambda event: [*_exact_fingerprints(event), *_moved_fingerprints(event, weeks=0)],
    tombstones=_tombstones,
)
SNAPSHOT = EventType("snapshot", ("from", "to", "keys", "device"), _route_snapshot)
CALENDAR = EpisodeKind(
    "calendar",
    JournalSection("Calendar", "calendar event", 20, ("Lịch", "sự kiện"), counts_turns=False),
    scheduled=True,
    stated_facts=False,
    also_forgotten=_all_versions,
)


def _events_on(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[tuple[list[Event], bool]]:
    """The versions of each event whose newest version begins on the day, and whether it is cancelled."""
    by_key: dict[tuple[str, str], list[Event]] = defaultdict(list)
    for event in sorted(filter(EVENT.has, events), key=lambda event: event.position):
        if event.text("key"):
            by_key[event.source, event.text("key")].append(event)
    snapshots = sorted(filter(SNAPSHOT.has, events), key=lambda snapshot: snapshot.position)
    for versions in by_key.values():
        if day_of(versions[-1].ts, zone) == day:
            yield versions, _cancelled(versions[-1], snapshots)


def cancelled_titles(events: Sequence[Event], day: date, zone: ZoneInfo) -> list[str]:
    """Those of the day's cancelled events. If another of its title stands, it was only moved within the day."""
    titles = [(versions[-1].text("title"), is_off) for versions, is_off in _events_on(events, day, zone)]
    return sorted({title for title, is_off in titles if title and is_off and (title, False) not in titles})


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    meetings: dict[object, list[list[Event]]] = defaultdict(list)  # One meeting may be in several calendars.
    for versions, is_cancelled in _events_on(events, day, zone):
        if not is_cancelled:
            meetings[versions[-1].ts, versions[-1].text("title")].append(versions)
    for copies in meetings.values():
        copies.sort(key=lambda versions: versions[-1].uid)
        newest_first = [version for versions in copies for version in reversed(versions)]
        yield _draft(newest_first[0], newest_first, zone)


def _cancelled(event: Event, snapshots: Sequence[Event]) -> bool:
    for snapshot in reversed(snapshots):
        start, end = time_in(snapshot, "from"), time_in(snapshot, "to")
        same = (snapshot.source, snapshot.text("device")) == (event.source, event.text("device"))
        if same and snapshot.position > event.position and start and end and start <= event.ts < end:
            return event.text("key") not in list_in(snapshot.payload, "keys")
    return event.payload.get("cancelled") is True


def hours_of(start: datetime, end: datetime) -> str:
    return f"{start:%H:%M}–{end:%H:%M}"


def _draft(event: Event, versions: list[Event], zone: ZoneInfo) -> EpisodeDraft:
    invited = [*list_in(event.payload, "attendees"), event.payload.get("organizer")]
    coming: dict[str, dict[str, Any]] = {}
    declined = False
    for person in invited:
        name, email, me = (
            speaker_handle(text_in(person, "name")),
            speaker_handle(text_in(person, "email")),
            value_in(person, "me") is True,
        )
        if text_in(person, "status") == "declined":
            declined |= me
        elif name or email:
            coming.setdefault((email or name).lower(), {"name": name, "email": email, "me": me})
    title, end = event.text("title") or UNTITLED, max(time_in(event, "end") or event.ts, event.ts)
    all_day = event.payload.get("all_day") is True
    others = ", ".join(person["name"] or person["email"] for person in coming.values() if not person["me"])
    when = ALL_DAY if all_day else hours_of(event.ts.astimezone(zone), end.astimezone(zone))
    line = " · ".join(filter(None, [title, when, event.text("location"), others, "declined" if declined else ""]))
    said = [DraftTurn(event, "", text) for text in paragraphs_of(f"{line}\n\n{event.text('description')}")]
    details = {"attendees": [] if declined else list(coming.values()), "all_day": all_day}
    if declined:
        details["declined"] = True
    return EpisodeDraft(CALENDAR.name, title[:200], said, details, ended_at=end, unsaid=versions)


SOURCE = Source((EVENT, SNAPSHOT, SERIES), (CALENDAR,), drafts)
