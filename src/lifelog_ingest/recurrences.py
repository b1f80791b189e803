"""Storing the occurrences of recurring events as the years go by, so that no calendar has to be imported again."""

from dataclasses import replace

from lifelog_core.records import Event
from lifelog_core.sources.calendar.series import TEMPLATES_KEPT, horizon
from lifelog_ingest.events import keep_events
from lifelog_resources.home import Home
from lifelog_resources.recurrences import occurrences_of, stored_series


def extend_series(home: Home) -> int:
    """Store each series' occurrences up to today's horizon, and count them."""
    until, count = horizon(home.today()), 0
    for series, recorded in stored_series(home).values():
        if not series.rule or series.until >= until:
            continue
        later = occurrences_of(home, series, series.until, until)
        anchors = [Event(event.text("revises"), event.source, "anchor", event.ts) for event in later]
        templates = (*series.templates, *(event.text("key") for event in later))[-TEMPLATES_KEPT:]
        extended = replace(series, until=until, templates=templates).event(home.zone, recorded)
        # An occurrence goes before its anchor, whose presence says that it is stored.
        keep_events(home, [*later, *anchors, extended])
        count += len(later)
    return count
