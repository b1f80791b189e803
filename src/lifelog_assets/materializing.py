"""Making the partitions of a derived table, and storing each with its stamp. Nothing here knows of Dagster."""

import time
import traceback
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Generic

from lifelog_core.days import to_micros
from lifelog_core.errors import LifelogError
from lifelog_core.records import Failure
from lifelog_resources.catalog.entries import CATALOG
from lifelog_resources.catalog.staleness import partition_states
from lifelog_resources.home import Home
from lifelog_resources.outside_services import paying_once
from lifelog_resources.progress import report
from lifelog_resources.storage.arrow_rows import Row
from lifelog_resources.storage.day_tables import DamagedTableError, Table
from lifelog_resources.storage.stamps import Stamp, digest_of, is_partition_failure, partition_failure

RETRY_SECONDS = 300


@dataclass(frozen=True)
class PartitionOutput(Generic[Row]):
    """What an asset's function gives for one partition."""

    rows: Sequence[Row]
    failures: Sequence[Failure] = ()
    counts: Mapping[str, float] = field(default_factory=dict)
    """Shown in Dagster, summed over the run."""
    reach: datetime | None = None
    """From `speech`: if the day's last episode may go on past midnight, until when a new chunk would join it."""
    publish: Callable[[], object] | None = None
    """Writes to other derived stores. Called under the write lock, and not at all if the output is dropped."""


@dataclass
class Outcome:
    """What became of the partitions that were asked for. Each goes by its first day."""

    counts: Counter[str] = field(default_factory=Counter)
    made: set[date] = field(default_factory=set)
    failed: dict[date, str] = field(default_factory=dict)
    """Those that failed just now, with the cause and the frames."""
    waiting: dict[date, str] = field(default_factory=dict)
    """Those that were not tried because they or an input failed earlier, with the reason."""

    def add(self, start: date, output: PartitionOutput[Row], is_stored: bool) -> None:
        if not is_stored:
            self.counts["dropped"] += 1
            return
        self.counts.update({"partitions": 1, "rows": len(output.rows), **output.counts})
        if failure := next(filter(is_partition_failure, output.failures), None):
            self.failed[start] = failure.cause
        else:
            self.made.add(start)


class Batching(Generic[Row]):
    """How an asset groups its partitions. This default makes and stores one at a time."""

    def __init__(self) -> None:
        """A subclass names here the resources that it needs."""

    def split(self, days: Sequence[date]) -> Iterator[Sequence[date]]:
        """The partitions in groups. Each group is made and stored before the next is asked for."""
        return ([day] for day in days)

    def publish(self, rows: Mapping[date, Sequence[Row]]) -> None:
        """Write a group's rows to another derived store. Called under the write lock, before the table is written."""

    def finish(self) -> None:
        """Called once, after the last group."""


def materialize(
    home: Home,
    table: Table[Row],
    days: Collection[date],
    make: Callable[[date], PartitionOutput[Row]],
    pending_only: bool = False,
    batching: Batching[Row] | None = None,
) -> Outcome:
    """Make the partitions that hold these days, newest first. One that fails does not stop the others."""
    name, span, outcome, batching = table.name, CATALOG[table.name].span, Outcome(), batching or Batching()
    due = _due(home, name, days, pending_only, outcome.waiting)

    def fail(start: date, error: Exception) -> None:
        _record_failure(home, name, span.key(start), due[start], error)
        outcome.failed[start] = cause_and_frames(error)

    done = 0
    for batch in batching.split(list(due)):
        report(name, done, len(due))
        done += len(batch)
        outputs = {}
        for start in batch:
            try:
                with paying_once(home, name, span.key(start)):
                    outputs[start] = make(start)
            except Exception as error:
                fail(start, error)
        try:
            stored = store(home, table, outputs, due, batching)
        except Exception as error:
            for start in outputs:
                fail(start, error)
            continue
        for start, output in outputs.items():
            outcome.add(start, output, start in stored)
    batching.finish()
    report(name, len(due), len(due))
    return outcome


def _due(
    home: Home, asset: str, days: Collection[date], pending_only: bool, waiting: dict[date, str]
) -> dict[date, Stamp]:
    """The partitions to make now, newest first, each with its stamp-to-be. Those that wait go into `waiting`."""
    span, due = CATALOG[asset].span, {}
    # The head is read first: what is read after it can only be newer than the stamp claims, never older.
    read_at, head = time.time(), home.ledger.position()
    states = partition_states(home, span, min(days), max(days))
    for start in sorted(states.keys() & map(span.first_day, days), reverse=True):
        if not (state := states[start]).needs(asset):
            continue
        if failed_inputs := state.failed_inputs(asset):
            waiting[start] = f"it waits for {', '.join(sorted(failed_inputs))}, which failed"
        elif not pending_only or state.outdated(asset) or 0 < state.retry_at(asset) <= read_at:
            due[start] = Stamp(state.position(asset, head), state.inputs(asset), made_at=read_at)
        elif state.failed(asset):
            waiting[start] = "it failed earlier, and waits for its retry"
    return due


def store(
    home: Home,
    table: Table[Row],
    outputs: Mapping[date, PartitionOutput[Row]],
    bases: Mapping[date, Stamp],
    batching: Batching[Row] | None = None,
) -> Collection[date]:
    """Replace each stored partition, unless it saw more of the ledger than the new output. Returns those replaced.

    An output's basis has the ledger position and the inputs that it was made from, and when they were read.
    """
    span = CATALOG[table.name].span
    encoded = {start: home.days.encode(table, output.rows) for start, output in outputs.items()}
    with home.lock():
        accepted = {}
        for start in outputs:
            basis, stored = bases[start], home.stamps.of(span.key(start)).get(table.name)
            if stored and stored.position > basis.position:
                continue
            # One that was invalidated while it was being made stays pending.
            is_invalid = stored and not stored.inputs and stored.made_at > basis.made_at
            accepted[start] = basis._replace(inputs="") if is_invalid else basis
        if batching and accepted:
            batching.publish({start: outputs[start].rows for start in accepted})
        for start, basis in accepted.items():
            _write(home, table.name, span.key(start), basis, outputs[start], encoded[start])
    return accepted.keys()


def _write(home: Home, asset: str, partition: str, basis: Stamp, output: PartitionOutput[Row], data: bytes) -> None:
    if output.publish:
        output.publish()
    home.days.write(asset, partition, data)
    retry_at = time.time() + RETRY_SECONDS if any(failure.transient for failure in output.failures) else 0
    reach = to_micros(output.reach) if output.reach else 0
    stamp = Stamp(basis.position, basis.inputs, digest_of(data), reach, retry_at, time.time())
    home.stamps.put(asset, partition, stamp, output.failures)


def _record_failure(home: Home, asset: str, partition: str, basis: Stamp, error: Exception) -> None:
    """The stored rows stay, for readers. The stamp says that the partition failed, and when to try it again."""
    with home.lock():
        if isinstance(error, DamagedTableError):
            home.stamps.invalidate([error.asset], [error.partition])
        stored = home.stamps.of(partition).get(asset) or basis
        if stored.position <= basis.position:
            stamp = stored._replace(position=basis.position, inputs=basis.inputs, retry_at=time.time() + RETRY_SECONDS)
            home.stamps.put(asset, partition, stamp, [partition_failure(asset, partition, cause_of(error))])


def cause_of(error: Exception) -> str:
    """An unexpected error's own message may quote the owner's words, so only its type and place are given."""
    if isinstance(error, LifelogError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "lifelog_" in frame.filename][-1]
    return f"{type(error).__name__} at lifelog_{ours.filename.rpartition('lifelog_')[2]}:{ours.lineno}"


def cause_and_frames(error: Exception) -> str:
    """Frames show lines of code and no values, so they hold none of the owner's text."""
    return "".join([cause_of(error), "\n", *traceback.format_tb(error.__traceback__)])
