"""The owner's stays in other time zones."""

from datetime import date, timedelta
from itertools import groupby

from pydantic import BaseModel, Field

from lifelog_core.days import DAY, start_of
from lifelog_core.errors import LifelogError
from lifelog_core.zones import zone_label
from lifelog_recall.arguments import period
from lifelog_resources.home import Home
from lifelog_resources.owner_clock import OwnerClock

_YEAR = 366 * DAY
_STEP = timedelta(hours=3)


class Trip(BaseModel):
    zone: str
    first: date = Field(description="By that zone's clock.")
    last: date
    declared: bool = Field(description="Whether the owner said so. Else it is known from offsets.")


class Trips(BaseModel):
    trips: list[Trip]

    @property
    def text(self) -> str:
        lines = (
            f"{trip.first} to {trip.last}  {trip.zone}" + ("" if trip.declared else "  (from offsets)")
            for trip in self.trips
        )
        return "\n".join(lines) or "No stay in another time zone is known in that time."


def trips(home: Home, since: str | None = None, until: str | None = None) -> Trips:
    """Those of the year before today and the year after it, unless days are given."""
    first, last = period(since, until, home.zone)
    first = first or min(last or date.max, home.today()) - _YEAR
    last = last or max(first, home.today()) + _YEAR
    if last - first > 30 * _YEAR:
        raise LifelogError("Trips are listed for at most 30 years at once")
    clock, start = OwnerClock(home), start_of(first, home.zone)
    moments = (start + step * _STEP for step in range((last + DAY - first) // _STEP))
    found = []
    for (zone, declared), alike in groupby(
        moments, lambda moment: (clock.zone_at(moment), clock.is_declared_at(moment))
    ):
        if zone != home.zone:
            days = [moment.astimezone(zone).date() for moment in alike]
            found.append(Trip(zone=zone_label(zone), first=days[0], last=days[-1], declared=declared))
    return Trips(trips=found)
