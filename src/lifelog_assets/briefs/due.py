"""Which briefs are due at a moment."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import NamedTuple

from lifelog_core.days import DAY, day_of
from lifelog_core.fingerprints import normalized
from lifelog_core.ids import digest
from lifelog_resources.current_episodes import Transcript
from lifelog_resources.home import Home
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.schedule import Schedule
from lifelog_resources.storage.sent_notifications import Delivery, read_deliveries

_STILL_USEFUL = timedelta(minutes=5)
"""After a meeting has begun. A laptop is often opened just then."""
_MOST_TRIES = 4
_RETRY_SECONDS = 120


class DueBrief(NamedTuple):
    key: str
    """Stays the same when a meeting is edited, and changes when it is moved."""
    meeting: Transcript | None = None


def due_briefs(home: Home, moment: datetime) -> list[DueBrief]:
    """Those whose time has come and not passed, and that are still to be sent."""
    moment = OwnerClock(home).local(moment)
    if home.settings.is_quiet_at(moment.time()):
        return []
    deliveries = read_deliveries(home)
    return [due for due in _timely(home, moment) if is_unsent(deliveries.get(due.key), moment)]


def is_unsent(delivery: Delivery | None, moment: datetime) -> bool:
    """Whether it was never tried, or failed or came too early, and has waited long enough to be tried again."""
    if not delivery:
        return True
    has_waited = moment.timestamp() - delivery.tried_at >= _RETRY_SECONDS * delivery.tries**2
    return (bool(delivery.failed) or delivery.was_early) and delivery.tries < _MOST_TRIES and has_waited


def _timely(home: Home, moment: datetime) -> Iterator[DueBrief]:
    """`moment` is by the owner's clock."""
    settings, today = home.settings, day_of(moment, home.zone)
    if settings.morning_brief_at != "off" and moment.time() >= time.fromisoformat(settings.morning_brief_at):
        yield DueBrief(f"morning {moment.date()}")
    lead = timedelta(minutes=settings.meeting_brief_minutes)
    for event in home.shared(Schedule).beginning(today - DAY, today + DAY) if lead else ():
        start, details = event.episode.started_at, event.episode.details
        if start - lead <= moment < start + _STILL_USEFUL and not details["all_day"] and not details.get("declined"):
            yield DueBrief(f"meeting {digest(start.timestamp(), normalized(event.episode.title))}", event)
