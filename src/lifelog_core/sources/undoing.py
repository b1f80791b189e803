"""The undoing of a decision. It makes no episode, and makes pending the days that the decision did."""

from lifelog_core.records import Event
from lifelog_core.routing import Route, route_decision
from lifelog_core.source_declarations import EventType, Source
from lifelog_core.sources.travel import TRIP
from lifelog_core.undoing import UNDONE


def _route(undo: Event) -> Route:
    return TRIP.route(undo) if undo.text("type") == TRIP.name else route_decision(undo)


SOURCE = Source((EventType(UNDONE, ("undoes", "type", "redo", "hides"), _route, is_decision=True),))
