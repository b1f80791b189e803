"""Days as the owner lived them in another time zone, cut from the home zone's days that are stored."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time

from lifelog_core.days import DAY, each_day
from lifelog_core.journal import Journal, Outline
from lifelog_core.sources import kind_named
from lifelog_core.time_use.highlights import spent_in
from lifelog_core.time_use.records import Block
from lifelog_recall.time_use.blocks import blocks_on
from lifelog_recall.time_use.day import ShownBlock, ribbon
from lifelog_resources.home import Home
from lifelog_resources.owner_clock import OwnerClock


def on_local_days(home: Home, clock: OwnerClock, wider: Journal, first: date, last: date) -> Journal:
    """Of a journal that has a day more at each end, what fell on these days by the owner's clock."""

    def falls_there(outline: Outline) -> bool:
        # A chat is cut at the home zone's midnight, so that it may lie in two of these days.
        end = outline.ended_at if kind_named(outline.kind).threaded else outline.started_at
        own = clock.of_episode(outline.kind, outline.started_at, outline.ended_at)
        return own.local(outline.started_at).date() <= last and own.local(end).date() >= first

    return Journal(
        first,
        last,
        outlines=tuple(filter(falls_there, wider.outlines)),
        spent=spent_in(local_blocks(home, clock, first, last)),
        highlights=tuple(found for found in wider.highlights if first <= clock.local(found.ts).date() <= last),
    )


def local_blocks(home: Home, clock: OwnerClock, first: date, last: date) -> Iterator[Block]:
    """The blocks of time use of these days by the owner's clock, cut at its midnight."""
    for block in (block for day in each_day(first - DAY, last + DAY) for block in blocks_on(home, day)):
        zone = clock.zone_at(datetime.fromtimestamp(block.start, UTC))
        earliest, latest = (int(datetime.combine(day, time(), zone).timestamp()) for day in (first, last + DAY))
        start, end = max(block.start, earliest), min(block.start + block.seconds, latest)
        if start < end:
            yield replace(block, start=start, seconds=end - start)


def local_ribbon(home: Home, day: date) -> list[ShownBlock]:
    """The blocks that begin on this day by the owner's clock, with their times by it."""
    clock = OwnerClock(home)
    if not clock.was_away_near(day, day):
        return ribbon(home, day)
    blocks = [block for stored in each_day(day - DAY, day + DAY) for block in ribbon(home, stored)]
    for block in blocks:
        block.start, block.end = (clock.shown(datetime.fromisoformat(at)) for at in (block.start, block.end))
    return [block for block in blocks if block.start.startswith(str(day))]
