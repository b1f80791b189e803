"""A year at a glance: the days on which anything is recorded."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime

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


class _StoredEpisodes:
    """The kind, start and end of each episode. A day's are kept for as long as its table has the same digest."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._by_day: dict[str, tuple[str, list[tuple[str, datetime, datetime]]]] = {}

    def between(self, first: date, last: date) -> Iterator[tuple[str, datetime, datetime]]:
        for day, digest in self._home.stamps.digests(SUMMARIES.name).items():
            if not str(first) <= day <= str(last):
                continue
            if day not in self._by_day or self._by_day[day][0] != digest:
                rows = self._home.days.arrow(SUMMARIES, day, ["kind", "started_at", "ended_at"]).to_pylist()
                self._by_day[day] = digest, [(row["kind"], row["started_at"], row["ended_at"]) for row in rows]
            yield from self._by_day[day][1]


def year_of(home: Home, year: int) -> Year:
    if not FIRST_DAY.year <= year <= LAST_DAY.year:
        raise LifelogError(f"The year must be from {FIRST_DAY.year} to {LAST_DAY.year}")
    first, last, clock = date(year, 1, 1), date(year, 12, 31), OwnerClock(home)
    counts = Counter({day: 0 for day in home.days.days(ACTIVITY, first, last) if home.days.has_rows(ACTIVITY, day)})
    for kind, start, end in home.shared(_StoredEpisodes).between(first - DAY, last + DAY):
        if kind_named(kind).section:
            counts[clock.of_episode(kind, start, end).local(start).date()] += 1
    days = [RecordedDay(date=day, episodes=counts[day]) for day in sorted(counts) if day.year == year]
    return Year(days=days, notes=pending_note(home, DAY_JOURNAL.name, first, last))
