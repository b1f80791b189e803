"""What goes with an episode or a span of time."""

import re
from datetime import datetime, timedelta

from lifelog_core import notes
from lifelog_core.dates.typed import parse_span
from lifelog_core.days import DAY, day_of, each_day, parse_time, start_of
from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.ids import point_of
from lifelog_core.records import OWNER_SOURCE, Episode, Event
from lifelog_core.routing import Lane
from lifelog_core.sources import kind_named, route, type_of
from lifelog_core.sources.images import IMAGE_FILE
from lifelog_core.undoing import UNDONE
from lifelog_maintenance.forgetting.erasure import Erasure
from lifelog_resources.current_episodes import current_transcripts, implied_transcripts
from lifelog_resources.decisions.notebook import Notebook
from lifelog_resources.graph.tables import REJECTED, RESTORED
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import ErasedSpan, events_between, is_sound_forgotten
from lifelog_resources.ledger.lookups import point_in
from lifelog_resources.recurrences import implied_occurrences

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_ID_ROUNDING = timedelta(seconds=2)


def events_of_episode(home: Home, episode: Episode) -> list[Event]:
    """Every event that is forgotten with a written episode."""
    items = set(episode.items)
    days = {day_of(point_of(item)[1], home.zone) for item in items}
    around = [event for day in days for event in home.ledger.events_of(day, home.zone)]
    around += [event for day in days for event in implied_occurrences(home, day, day)]
    own = [event for event in around if event.id in items]
    others = kind_named(episode.kind).also_forgotten(own, around, home.ledger)
    # An anchor's tombstone keeps later versions of its item out.
    revised = home.ledger.events_by_uid([uid for event in own if (uid := event.text("revises"))])
    return [*own, *others, *(event for event in revised if type_of(event).is_anchor)]


def add_episode(erasure: Erasure, episode: Episode) -> None:
    if kind_named(episode.kind).spoken:
        erasure.add_spoken(episode)
    else:
        events = events_of_episode(erasure.home, episode)
        erasure.add_events(events)
        videos = (erasure.home.ledger.chunk(event.text("chunk_id")) for event in events if IMAGE_FILE.has(event))
        erasure.chunks |= {video.id: video for video in videos if video}


def choose_episode(erasure: Erasure, episode_id: str) -> None:
    home, (item, moment) = erasure.home, point_in(erasure.home.ledger, episode_id)
    if note := home.shared(Notebook).all().get(item):  # It has its id before its day is made.
        erasure.add_events(note.events)
        return
    day = day_of(moment, home.zone)
    days = each_day(day - 3 * DAY, day + DAY)
    nearby = (transcript.episode for near in days for transcript in current_transcripts(home, near))
    implied = (transcript.episode for transcript in implied_transcripts(home, day))
    holding = [episode for episode in (*nearby, *implied) if item in episode.items]
    # One recording can hold several episodes. The id of one that is erased must not lead to its neighbour.
    if is_sound_forgotten(home.ledger, moment + _ID_ROUNDING):
        holding = [
            episode for episode in holding if not kind_named(episode.kind).spoken or episode.id == episode_id.strip()
        ]
    if not holding:
        raise NotFoundError(f"There is no episode {episode_id.strip()}")
    add_episode(erasure, min(holding, key=lambda episode: max(episode.started_at - moment, moment - episode.ended_at)))


def choose_span(erasure: Erasure, since: str | None, until: str | None, last: str | None) -> None:
    home = erasure.home
    if last:
        start, end = erasure.chosen_at - _length(last), erasure.chosen_at
    else:
        start, end = _moment(home, since, 0), _moment(home, until, 1)
    if start >= end:
        raise LifelogError("The span ends before it begins")
    # A span cannot be taken back, so one that ran into the future would drop everything until then.
    past = min(end, max([erasure.chosen_at, *(chunk.ended_at for chunk in home.ledger.chunks_between(start, end))]))
    if start < past:
        erasure.spans.add(ErasedSpan(start, past, sound_only=False))
    erasure.add_events(_events_in(home, start, end))
    erasure.notes.append("Whatever arrives later from that time is not kept either.")
    if past < end:
        erasure.notes.append("What happens from now on is kept.")


def add_late_arrivals(erasure: Erasure) -> None:
    """Add the events that have come into its spans since it was chosen."""
    for span in erasure.spans:
        if not span.sound_only:
            erasure.events |= {event.uid: event for event in _events_in(erasure.home, span.start, span.end)}


def _events_in(home: Home, start: datetime, end: datetime) -> list[Event]:
    found = list(filter(_goes_with_its_time, events_between(home.ledger, start, end)))
    uids = {event.uid for event in found}
    for note in home.shared(Notebook).all().values():
        found += [undo for change, undo in note.undone() if change.uid in uids]
    return found


def _goes_with_its_time(event: Event) -> bool:
    """False for an event that only changes an older one: without it, a deleted note or recalled message is back."""
    if event.source != OWNER_SOURCE or event.type in (notes.WRITTEN, notes.EDITED):
        return not type_of(event).hides_older
    only_changes = event.type in (*notes.TYPES, REJECTED, RESTORED, UNDONE) or event.type.endswith("_corrected")
    return Lane.TEXT in route(event).lanes and not only_changes


def _length(length: str) -> timedelta:
    if not re.fullmatch(r"(?:\d{1,5} ?(?:s(?:ec)?|m(?:in)?|h(?:r|our)?|d(?:ay)?)s? ?)+", length.strip().lower()):
        raise LifelogError(f"{length[:40]!r} is not a length of time such as 15m or 1h30m")
    seconds = sum(int(count) * _UNITS[unit] for count, unit in re.findall(r"(\d+) ?(\w)", length.lower()))
    return timedelta(seconds=min(seconds, 9000 * 86400))


def _moment(home: Home, typed: str | None, days_on: int) -> datetime:
    """A typed time. A day or a period alone gives its start, or with `days_on` of 1 its end."""
    if not typed:
        raise LifelogError("A span needs both --since and --until")
    if ":" in typed or re.search(r"\dT\d", typed.upper()):
        return parse_time(typed, home.zone)
    first, last = parse_span(typed, home.zone)
    return start_of(last + DAY if days_on else first, home.zone)
