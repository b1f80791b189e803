"""Finding a spoken episode in the day tables."""

from datetime import date, timedelta

from lifelog_core.days import DAY, day_of
from lifelog_core.errors import NotFoundError
from lifelog_core.records import Episode
from lifelog_core.sources import kind_named
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import point_in
from lifelog_resources.storage.day_tables import EPISODES

_ROUNDING = timedelta(seconds=2)


def spoken_episode(home: Home, episode_id: str) -> tuple[date, Episode]:
    """The conversation or meeting that now holds the point that the id names, and the day it is stored in."""
    item, moment = point_in(home.ledger, episode_id)
    days = home.days.days(EPISODES, day_of(moment - DAY, home.zone), day_of(moment + _ROUNDING, home.zone))
    holders = [
        (day, candidate)
        for day in days
        for candidate in home.days.read(EPISODES, day)
        if kind_named(candidate.kind).spoken and item in candidate.items
    ]
    if not holders:
        raise NotFoundError(f"There is no recorded conversation or meeting {episode_id[:40]}")
    return min(holders, key=lambda held: max(held[1].started_at - moment, moment - held[1].ended_at))
