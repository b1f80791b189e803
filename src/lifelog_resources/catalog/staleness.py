"""The one rule for whether a partition of a derived table is out of date, whatever its span."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial

from lifelog_core.days import DAY, from_micros, start_of
from lifelog_core.routing import Lane
from lifelog_resources.catalog.entries import CATALOG, names_in
from lifelog_resources.catalog.spans import Span, first_day_of
from lifelog_resources.home import Home
from lifelog_resources.storage.stamps import Stamp


def recipe_of(home: Home, asset: str) -> str:
    """The settings and the code version that the asset would be made with now."""
    entry = CATALOG[asset]
    return entry.settings(home) + _version_suffix(asset)


def _version_suffix(asset: str) -> str:
    """Empty for version 1, which is what a stamp that names no version was made with."""
    version = CATALOG[asset].version
    return "" if version == 1 else f"#v{version}"


@dataclass(frozen=True)
class PartitionState:
    """What the ledger and the stamps say of one day, week, month or lifetime. Ask it about tables of that span."""

    marks: Mapping[str, int]
    """The newest ledger position that bears on it, by lane or by type of decision."""
    stamps: Mapping[str, Stamp]
    exists: Callable[[str], bool]
    recipe: Callable[[str], str]
    today: str = ""
    """Today's date, if the partition holds it."""
    shorter_inputs: Mapping[str, str] = field(default_factory=dict)
    """For each input of a shorter span, one digest of its partitions that lie within this one."""

    def outdated(self, asset: str) -> bool:
        """Whether the output is missing, saw an older ledger position, or was made from other inputs."""
        if not self.needs(asset):
            return False
        stamp, entry = self.stamps.get(asset), CATALOG[asset]
        return (
            stamp is None
            or stamp.position < self._newest([*entry.lanes, *entry.decisions])
            or stamp.inputs != self.inputs(asset)
            or not (stamp.retry_at or self.exists(asset))
        )

    def needs(self, asset: str) -> bool:
        """Whether there is anything to make the asset from."""
        entry = CATALOG[asset]
        if entry.span is not Span.DAY:
            return (
                asset in self.stamps
                or self._newest(entry.decisions) > 0
                or any(name in self.shorter_inputs for name in entry.inputs)
                or any(map(self.needs, _inputs_of_same_span(asset)))
            )
        if entry.only_with_audio:
            return Lane.AUDIO in self.marks
        # An event about the room, such as a Wi-Fi name, matters only to a day that has something else.
        lanes = entry.lanes - {Lane.ROOM} if entry.inputs else entry.lanes
        return not lanes.isdisjoint(self.marks)

    def inputs(self, asset: str) -> str:
        """The recipe and the inputs' digests that the asset would be made from now, as a stamp stores them."""
        entry = CATALOG[asset]
        parts = [self.recipe(asset)]
        for name in entry.inputs:
            if name in self.shorter_inputs:
                parts.append(self.shorter_inputs[name])
            elif not CATALOG[name].inputs:
                # The ledger position covers a raw table. With its digest, each heartbeat would remake transcripts.
                parts += filter(None, [_version_suffix(name)])
            elif name in self.stamps and CATALOG[name].span is entry.span:
                parts.append(self.stamps[name].digest)
        if entry.remade_daily and self.today:
            parts.append(self.today)
        return ":".join([*parts, ""])

    def position(self, asset: str, head: int) -> int:
        """The position that an output made now would have seen: the ledger's head, unless an input lags behind."""
        lagging = [head]
        for name in filter(self.needs, _inputs_of_same_span(asset)):
            seen = self.stamps[name].position if name in self.stamps and self.exists(name) else 0
            if seen < self._newest(CATALOG[asset].lanes & CATALOG[name].lanes):
                lagging.append(seen)
        return min(lagging)

    def retry_at(self, asset: str) -> float:
        """When to try again something of the asset's that failed, or zero."""
        return self.stamps[asset].retry_at if asset in self.stamps and self.needs(asset) else 0

    def failed(self, asset: str) -> bool:
        """Whether the last attempt failed as a whole. A bad item alone does not count."""
        return asset in self.stamps and self.stamps[asset].failed and self.needs(asset)

    def failed_inputs(self, asset: str) -> set[str]:
        """The failed tables of this partition, however far upstream, without which the asset is not made."""
        found = set()
        for name in _inputs_of_same_span(asset):
            if name not in CATALOG[asset].optional_inputs and self.needs(name):
                found |= self.failed_inputs(name)
                if self.failed(name):
                    found.add(name)
        return found

    def _newest(self, marks: Collection[str]) -> int:
        return max((position for mark, position in self.marks.items() if mark in marks), default=0)


def _inputs_of_same_span(asset: str) -> list[str]:
    return [name for name in CATALOG[asset].inputs if CATALOG[name].span is CATALOG[asset].span]


def partition_states(home: Home, span: Span, first: date, last: date) -> dict[date, PartitionState]:
    """The state of each partition that holds one of these days and has anything in it, by its first day."""
    first, last, today = span.first_day(first), span.bounds(last)[1], home.today()
    stamps = home.stamps.between(span.key(first), span.key(last))
    recipe, stored = cache(partial(recipe_of, home)), cache(home.days.partitions)
    is_long = span is not Span.LIFETIME and (last - first).days > 7

    def exists(key: str, asset: str) -> bool:
        has_file = key in stored(asset) if is_long else home.days.path(asset, key).exists()
        return has_file and CATALOG[asset].store_is_intact(home)

    shorter: Mapping[date, Mapping[str, str]] = {}
    if span is Span.DAY:
        marks = _day_marks(home, first, last, stamps)
    else:
        shorter = _shorter_inputs(home, span, first, last)
        marks = dict.fromkeys([first] if span is Span.LIFETIME else shorter, _decision_marks(home, span))
    return {
        start: PartitionState(
            own_marks,
            stamps.get(span.key(start), {}),
            partial(exists, span.key(start)),
            recipe,
            str(today) if span.first_day(today) == start else "",
            shorter.get(start, {}),
        )
        for start, own_marks in marks.items()
    }


def _day_marks(
    home: Home, first: date, last: date, stamps: Mapping[str, Mapping[str, Stamp]]
) -> dict[date, dict[str, int]]:
    marks = home.ledger.marks(first, last + DAY)
    found: dict[date, dict[str, int]] = {}
    for day in [first] if first == last else [day for day in marks if day <= last]:
        own = found[day] = {str(lane): position for lane, position in marks.get(day, {}).items()}
        speech = stamps.get(str(day), {}).get("speech")
        if arrived := _arrived_past_midnight(home, day, speech, marks.get(day + DAY, {})):
            own[Lane.AUDIO] = max(own.get(Lane.AUDIO, 0), arrived)
    return found


def _arrived_past_midnight(home: Home, day: date, speech: Stamp | None, next_day: Mapping[Lane, int]) -> int:
    """The position of a row of the next day that may change this day's last episode, or zero."""
    if not speech or not speech.reach:
        return 0
    if next_day.get(Lane.AUDIO, 0) > speech.position:
        reach = start_of(day + DAY, home.zone), from_micros(speech.reach)
        if home.ledger.chunks_between(*reach, after=speech.position):
            return next_day[Lane.AUDIO]
    room = next_day.get(Lane.ROOM, 0)
    return room if room > speech.position else 0


def _decision_marks(home: Home, span: Span) -> dict[str, int]:
    types = {decision for name in names_in(span) for decision in CATALOG[name].decisions}
    return {name: position for name in types if (position := home.ledger.last_decided(name))}


def _shorter_inputs(home: Home, span: Span, first: date, last: date) -> dict[date, dict[str, str]]:
    found: dict[date, dict[str, str]] = defaultdict(dict)
    inputs = {name for asset in names_in(span) for name in CATALOG[asset].inputs if CATALOG[name].span is not span}
    for name in inputs:
        within = defaultdict(list)
        for key, digest in home.stamps.digests(name).items():
            if first <= (day := first_day_of(key)) <= last:
                within[span.first_day(day)].append(f"{key}={digest}")
        for start, digests in within.items():
            found[start][name] = hashlib.blake2b(" ".join(digests).encode(), digest_size=8).hexdigest()
    return found
