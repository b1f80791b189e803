"""The owner's stays in other time zones."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lifelog_app.request_home import ServedHome
from lifelog_ingest.edits.travel import declare_trip, take_back_trips
from lifelog_recall.travel import Trips, trips

router = APIRouter(prefix="/api/travel", tags=["travel"])


class TripRequest(BaseModel):
    zone: str = Field(max_length=100, description="Such as `Asia/Tokyo`, `UTC-8` or `home`.")
    since: str | None = None
    until: str | None = None


@router.get("")
def list_trips(home: ServedHome, since: str | None = None, until: str | None = None) -> Trips:
    """Those that the owner declared, and those that offsets show."""
    return trips(home, since, until)


@router.post("")
def add_trip(home: ServedHome, trip: TripRequest) -> Trips:
    """Say in which zone the owner is on these days."""
    return trips(home, *map(str, declare_trip(home, trip.zone, trip.since, trip.until)))


@router.delete("")
def remove_trips(home: ServedHome, since: str, until: str | None = None) -> Trips:
    """Take back what was declared of these days."""
    return trips(home, *map(str, take_back_trips(home, since, until)))
