"""The blocks of many days as arrays, since a year holds some hundred thousand."""

from collections import Counter
from collections.abc import Callable
from datetime import date

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lifelog_core.time_use.records import Block, TimeSpent
from lifelog_core.time_use.slots import blocks_of
from lifelog_recall.pending_notes import stretches
from lifelog_resources.catalog.spans import Span
from lifelog_resources.catalog.staleness import partition_states
from lifelog_resources.home import Home
from lifelog_resources.storage.arrow_rows import to_arrow
from lifelog_resources.storage.day_tables import ACTIVITY, DamagedTableError

_THING = ["app", "site", "folder"]
_LATER_COLUMNS = {"channel": "", "parallel_seconds": 0}
"""With their values in a day that an earlier release stored."""
_COLUMNS = ["start", "seconds", *_THING, *_LATER_COLUMNS]
_COUNTED_LIVE = 3
Numbers = NDArray[np.int64]


def _behind(home: Home, first: date, last: date) -> list[date]:
    states = partition_states(home, Span.DAY, first, min(last, home.today()))
    return sorted(
        day for day, state in states.items() if state.outdated(ACTIVITY.name) or state.retry_at(ACTIVITY.name)
    )


def _live(home: Home, day: date) -> list[Block]:
    return blocks_of(home.ledger.events_of(day, home.zone), day, home.zone)


def _stored(home: Home, day: date) -> pa.Table:
    table = home.days.arrow(ACTIVITY, day, _COLUMNS)
    for name, default in _LATER_COLUMNS.items():
        if name not in table.column_names:
            table = table.append_column(name, pa.repeat(default, len(table)))
    return table


def blocks_on(home: Home, day: date) -> list[Block]:
    return _live(home, day) if _behind(home, day, day) else home.days.read(ACTIVITY, day)


class Blocks:
    """The blocks of time use of many days, as arrays.

    In time order. The newest pending days are counted from the ledger, so today is always up to date.
    """

    def __init__(self, home: Home, first: date, last: date) -> None:
        behind = _behind(home, first, last)
        missing, self.notes = behind[:-_COUNTED_LIVE], []
        tables = {day: to_arrow(Block, _live(home, day)).select(_COLUMNS) for day in behind[-_COUNTED_LIVE:]}
        for day in set(home.days.days(ACTIVITY, first, last)) - tables.keys():
            try:
                tables[day] = _stored(home, day)
            except DamagedTableError as error:
                self.notes.append(str(error))
        if missing:
            self.notes.append(
                f"Still pending, so hours may be missing: {stretches(missing)}. `lifelog sync` catches up."
            )
        whole = pa.concat_tables([to_arrow(Block, []).select(_COLUMNS), *(tables[day] for day in sorted(tables))])
        self.start: Numbers = whole["start"].to_numpy()
        self.seconds: Numbers = whole["seconds"].to_numpy()
        self.end = self.start + self.seconds
        self.parallel_seconds: Numbers = whole["parallel_seconds"].to_numpy()
        self._channels = whole["channel"].combine_chunks().dictionary_encode()
        coded = [whole[name].combine_chunks().dictionary_encode() for name in _THING]
        names = [column.dictionary.to_pylist() for column in coded]
        sizes = [len(listed) or 1 for listed in names]
        joined = np.ravel_multi_index([column.indices.to_numpy() for column in coded], sizes)
        things = pa.array(joined).dictionary_encode()
        distinct, self._thing = things.dictionary.to_numpy(), things.indices.to_numpy()
        self._things: list[tuple[str, str, str]] = [
            (names[0][app], names[1][site], names[2][folder])
            for app, site, folder in np.transpose(np.unravel_index(distinct, sizes)).tolist()
        ]

    def between(self, start: float, end: float) -> slice:
        """The slice of the blocks that begin in this time. Float bounds would have the whole array converted."""
        return slice(*np.searchsorted(self.start, [int(start), int(end)]).tolist())

    def spent(self, part: slice) -> list[TimeSpent]:
        totals = np.bincount(self._thing[part], self.seconds[part])
        return [TimeSpent(*self._things[at], int(totals[at])) for at in np.flatnonzero(totals).tolist()]

    def by_channel(self, part: slice) -> dict[str, int]:
        """The seconds on each YouTube channel, most first."""
        seconds = np.bincount(self._channels.indices.to_numpy()[part], self.seconds[part]).astype(int).tolist()
        named = zip(self._channels.dictionary.to_pylist(), seconds, strict=False)
        return {name: total for name, total in sorted(named, key=lambda entry: (-entry[1], entry[0])) if name and total}

    def labelled(self, label: Callable[[str, str, str], str]) -> tuple[Numbers, list[str]]:
        """Each block's label as a number, and the labels."""
        numbers: dict[str, int] = {}
        of_thing = np.array([numbers.setdefault(label(*thing), len(numbers)) for thing in self._things], np.int64)
        return of_thing[self._thing], list(numbers)

    def seconds_between(self, edges: list[int]) -> Numbers:
        """The seconds counted from each edge to the next."""
        begun, before = np.searchsorted(self.start, edges), np.concatenate([[0], np.cumsum(self.seconds)])
        unfinished = np.maximum(np.concatenate([[-(2**62)], self.end])[begun] - edges, 0)
        counted: Numbers = np.diff(before[begun] - unfinished)
        return counted


def totals(spent: list[TimeSpent], label: Callable[[TimeSpent], str]) -> dict[str, int]:
    """The seconds under each label, most first."""
    seconds: Counter[str] = Counter()
    for time_spent in spent:
        seconds[label(time_spent)] += time_spent.seconds
    return {name: total for name, total in sorted(seconds.items(), key=lambda entry: (-entry[1], entry[0])) if name}
