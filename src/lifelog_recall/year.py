"""A year at a glance: the days on which anything is recorded."""

from collections import Counter
from datetime import UTC, date

from pydantic import BaseModel, Field

from lifelog_core.days import DAY, FIRST_DAY, LAST_DAY
from lifelog_core.errors import LifelogError
from lifelog_core.sources import kind_named
from lifelog_recall.pending_notes import pending_note
from lifelog_resources.home import Home
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.storage.day_tables import ACTIVITY, DAY_JOURNAL, SUMMARIES


class RecordedDay(BaseModel):
    date: date
    episodes: int = Field(description="Those that began on it, by the owner's clock. It may have only time use.")


class Year(BaseModel):
    days: list[RecordedDay]
    notes: list[str]


def year_of(home: Home, year: int) -> Year:
    if not FIRST_DAY.year <= year <= LAST_DAY.year:
        raise LifelogError(f"The year must be from {FIRST_DAY.year} to {LAST_DAY.year}")
    first, last, clock = date(year, 1, 1), date(year, 12, 31), OwnerClock(home)
    counts = Counter({day: 0 for day in home.days.days(ACTIVITY, first, last) if home.days.has_rows(ACTIVITY, day)})
    stored = home.days.days(SUMMARIES, first - DAY, last + DAY)
    for kind, *times in home.days.query(SUMMARIES, stored, "SELECT kind, started_at, ended_at FROM rows"):
        start, end = (moment.replace(tzinfo=UTC) for moment in times)
        if kind_named(kind).section:
            counts[clock.of_episode(kind, start, end).local(start).date()] += 1
    days = [RecordedDay(date=day, episodes=counts[day]) for day in sorted(counts) if day.year == year]
    return Year(days=days, notes=pending_note(home, DAY_JOURNAL.name, first, last))
