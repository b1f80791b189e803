"""Stays in other time zones, as the offsets of the owner's own items show them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import groupby
from typing import NamedTuple

LONGEST_GAP = timedelta(days=7)
"""Between two sightings with one offset, the owner is taken to have stayed."""
_BEFORE = timedelta(hours=12)
_AFTER = timedelta(hours=36)


class Sighting(NamedTuple):
    """A moment at which the owner's clock is known."""

    at: datetime
    offset: timedelta | None
    """None at home."""


@dataclass(frozen=True)
class Stay:
    start: datetime
    end: datetime
    zone: tzinfo


def stays_from(sightings: Sequence[Sighting], now: datetime) -> list[Stay]:
    """In order, and apart. One reaches a little past its first and last sighting, but never past another's.

    Where the owner is now is taken to hold for the coming week too, as it does in a calendar app.
    """
    runs = list(_runs(sorted(sightings, key=lambda sighting: sighting.at)))
    stays: list[Stay] = []
    for at, (first, last) in enumerate(runs):
        if first.offset is None:
            continue
        start, end = first.at - _BEFORE, last.at + _AFTER
        if last.at <= now < end:
            end = now + LONGEST_GAP
        # A device keeps its clock on the way, and changes it on arrival.
        if at and runs[at - 1][1].at >= start:
            start = first.at
        if stays:
            start = max(start, stays[-1].end)
        if at + 1 < len(runs):
            end = min(end, runs[at + 1][0].at)
        if start < end:
            stays.append(Stay(start, end, timezone(first.offset)))
    return stays


def _runs(in_order: Sequence[Sighting]) -> Iterator[tuple[Sighting, Sighting]]:
    """The first and the last of each run of sightings with one offset and no long gap."""
    for _, alike in groupby(in_order, key=lambda sighting: sighting.offset):
        first = last = next(alike)
        for sighting in alike:  # noqa: B031 (it goes on after the first)
            if sighting.at - last.at > LONGEST_GAP:
                yield first, last
                first = sighting
            last = sighting
        yield first, last
