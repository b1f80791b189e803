"""What goes with an episode or a span of time."""

import re
from datetime import datetime, timedelta

from lifelog_core import notes
from lifelog_core.days import DAY, day_of, each_day, now, parse_day, parse_time, start_of
from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.event_facts import thread_of
from lifelog_core.ids import point_of
from lifelog_core.records import OWNER_SOURCE, SPOKEN, Episode, Event
from lifelog_core.routing import Lane, route
from lifelog_ingest.forgetting.erasure import Erasure
from lifelog_resources.day_tables import EPISODES
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import Span, events_between
from lifelog_resources.notebook import Notebook

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _thread(event: Event) -> tuple[str, str]:
    return event.source, thread_of(event)


def add_episode(erasure: Erasure, episode: Episode) -> None:
    if episode.kind in SPOKEN:
        erasure.add_spoken(episode)
        return
    home, items = erasure.home, set(episode.items)
    days = {day_of(point_of(item)[1], home.zone) for item in items}
    around = [event for day in days for event in home.ledger.events_of(day, home.zone)]
    own = [event for event in around if event.id in items]
    # A message with no text, or one that was recalled, has no turn.
    threads = {_thread(event) for event in own if event.type == "message" and episode.kind == "chat"}
    erasure.add_events([*own, *(one for one in around if one.type == "message" and _thread(one) in threads)])
    # A calendar event that was moved has versions on other days. Its anchor's tombstone keeps later ones out.
    keys = {(event.source, event.text("key")) for event in own if event.type == "event"}
    for source in {source for source, _ in keys}:
        versions = home.ledger.events_of_type(source, ["event"])
        erasure.add_events(one for one in versions if (source, one.text("key")) in keys)
    anchors = home.ledger.events_by_uid([uid for event in own if (uid := event.text("revises"))])
    erasure.add_events(one for one in anchors if one.type == "anchor")


def of_episode(home: Home, episode_id: str) -> Erasure:
    item, moment = point_of(episode_id)
    if note := home.shared(Notebook).all().get(item):  # It has its id before its day is made.
        erasure = Erasure(home)
        erasure.add_events(note.events)
        return erasure.complete()
    day = day_of(moment, home.zone)
    held = [
        one
        for near in each_day(day - 3 * DAY, day + DAY)
        for one in home.days.read(EPISODES, near)
        if item in one.items
    ]
    if not held:
        raise NotFoundError(f"There is no episode {episode_id.strip()}")
    erasure = Erasure(home)
    add_episode(erasure, min(held, key=lambda one: max(one.started_at - moment, moment - one.ended_at)))
    return erasure.complete()


def of_span(home: Home, since: str | None, until: str | None, last: str | None = None) -> Erasure:
    start, end = _recent(last) if last else (_moment(home, since, 0), _moment(home, until, 1))
    if start >= end:
        raise LifelogError("The span ends before it begins")
    # A span cannot be taken back, so one that ran into the future would drop everything until then.
    past = min(end, max([now(), *(chunk.ended_at for chunk in home.ledger.chunks_between(start, end))]))
    erasure = Erasure(home, spans={Span(start, past, sound_only=False)} if start < past else set())
    erasure.add_events(filter(_goes_with_its_time, events_between(home.ledger, start, end)))
    for note in home.shared(Notebook).all().values():
        erasure.add_events([undo for change, undo in note.undone() if change.uid in erasure.events])
    erasure.notes.append("Whatever arrives later from that time is not kept either.")
    erasure.notes += ["What happens from now on is kept."] * (past < end)
    return erasure.complete()


def _goes_with_its_time(event: Event) -> bool:
    """Not what only changes something older: a deleted note or a recalled message would come back."""
    if event.source != OWNER_SOURCE or event.type in (notes.WRITTEN, notes.EDITED):
        return event.type != "undo"
    return Lane.TEXT in route(event).lanes and event.type not in notes.TYPES and not event.type.endswith("_corrected")


def _recent(length: str) -> tuple[datetime, datetime]:
    if not re.fullmatch(r"(?:\d{1,5} ?(?:s(?:ec)?|m(?:in)?|h(?:r|our)?|d(?:ay)?)s? ?)+", length.strip().lower()):
        raise LifelogError(f"{length[:40]!r} is not a length of time such as 15m or 1h30m")
    seconds = sum(int(count) * _UNITS[unit] for count, unit in re.findall(r"(\d+) ?(\w)", length.lower()))
    return now() - timedelta(seconds=min(seconds, 9000 * 86400)), now()


def _moment(home: Home, typed: str | None, days_on: int) -> datetime:
    """A day alone is meant whole."""
    if not typed:
        raise LifelogError("A span needs both --since and --until")
    if ":" in typed or re.search(r"\dT\d", typed.upper()):
        return parse_time(typed, home.zone)
    return start_of(parse_day(typed, home.zone) + days_on * DAY, home.zone)
