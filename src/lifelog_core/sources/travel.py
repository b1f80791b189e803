"""The trips that the owner declares. They make no episode, and change by which clock journals tell their days."""

from datetime import datetime

from lifelog_core.days import DAY, now
from lifelog_core.records import Event
from lifelog_core.routing import Lane, Route
from lifelog_core.source_declarations import EventType, Source


def _route(trip: Event) -> Route:
    """The days that have come are written again."""
    start, end = datetime.fromisoformat(trip.text("from")), datetime.fromisoformat(trip.text("until"))
    return Route((Lane.TEXT,), span=(start, min(end, now() + DAY))) if start < now() else Route((Lane.OTHER,))


TRIP = EventType("trip_declared", ("zone", "from", "until"), _route, is_decision=True, label="a trip")
"""With an empty `zone`, it takes back what was declared of that time."""

SOURCE = Source((TRIP,))
