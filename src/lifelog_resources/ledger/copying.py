"""Bringing one ledger up to date with another: for backups, restores and the move to Postgres."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import sqlalchemy as sa

from lifelog_core.errors import LifelogError
from lifelog_core.records import OWNER_SOURCE
from lifelog_core.sources.recordings import MOVED
from lifelog_resources.ledger import Ledger
from lifelog_resources.ledger.erasing import FINISHED, FORGOTTEN, scrub_ledger
from lifelog_resources.ledger.schema import chunks, events, head, metadata, visits

_GROWING = (events, chunks, visits)
_BATCH = 2000


class LedgerHead(NamedTuple):
    home_id: str
    position: int


def head_of(ledger: Ledger) -> LedgerHead:
    with ledger.engine.connect() as db:
        return LedgerHead(*db.execute(sa.select(head.c.home_id, head.c.position)).one())


@contextlib.contextmanager
def snapshot(ledger: Ledger) -> Iterator[sa.Connection]:
    """Reads that all see one moment, while others write."""
    with ledger.engine.connect() as db:
        if db.dialect.name == "sqlite":
            db.exec_driver_sql("BEGIN")
        else:
            db.execution_options(isolation_level="REPEATABLE READ")
        yield db


def copy_ledger(source: Ledger, target: Ledger, before_commit: Callable[[], object] = lambda: None) -> int:
    """Copies only the new rows, unless some were forgotten or moved since. Gives how many. It is all or nothing."""
    with snapshot(source) as old, target.writing() as (new, _, _):
        ours, theirs = old.execute(head.select()).one(), new.execute(head.select()).one()
        if theirs.position and (theirs.home_id != ours.home_id or theirs.position > ours.position):
            whose = "another home" if theirs.home_id != ours.home_id else "a later state of this home"
            raise LifelogError(f"The ledger there is of {whose}, so it is left as it is. Choose an empty place.")
        forgetting = (events.c.source == OWNER_SOURCE) & events.c.type.in_([FORGOTTEN, FINISHED])
        forgot = old.scalar(sa.select(sa.func.count()).where(forgetting, events.c.position > theirs.position))
        same_end = forgot or _last_rows(old, theirs.position) == _last_rows(new, theirs.position)
        if not same_end or _have_diverged(old, new, theirs.position):
            raise LifelogError("The ledger there holds rows that this home lacks. Choose an empty place.")
        moving = (events.c.source == OWNER_SOURCE) & (events.c.type == MOVED.name)
        moved = old.scalar(sa.select(sa.func.count()).where(moving, events.c.position > theirs.position))
        after = 0 if forgot or moved or ours.timezone != theirs.timezone else theirs.position
        copied = 0
        for table in metadata.sorted_tables:
            growing = table in _GROWING
            if not (growing and after):
                new.execute(table.delete())
            wanted = table.select().where(table.c.position > after) if growing else table.select()
            for batch in old.execute(wanted, execution_options={"yield_per": _BATCH}).mappings().partitions():
                if table is events and after:  # A full message replaces a count-only one.
                    new.execute(events.delete().where(events.c.uid.in_([row["uid"] for row in batch])))
                new.execute(table.insert(), [dict(row) for row in batch])
                copied += len(batch) if table in (events, chunks) else 0
        before_commit()
    if forgot and theirs.position:
        scrub_ledger(target)
    return copied


def _last_rows(db: sa.Connection, position: int) -> list[object]:
    """A home that was restored and then used again can reach the same position by other rows."""
    newest = sa.select(events.c.uid).where(events.c.position <= position, ~events.c.provisional)
    recorded = sa.select(chunks.c.id).where(chunks.c.position <= position)
    return [
        db.scalar(newest.order_by(events.c.position.desc()).limit(1)),
        db.scalar(recorded.order_by(chunks.c.position.desc()).limit(1)),
    ]


def _have_diverged(source: sa.Connection, target: sa.Connection, position: int) -> bool:
    """Whether the two hold different rows at one of the last positions. Forgetting only leaves gaps."""
    first = position - _BATCH
    last_rows = sa.union_all(
        sa.select(events.c.position, events.c.uid).where(events.c.position.between(first, position)),
        sa.select(chunks.c.position, chunks.c.id).where(chunks.c.position.between(first, position)),
    )
    in_source = {row.position: row.uid for row in source.execute(last_rows)}
    return any(in_source.get(row.position, row.uid) != row.uid for row in target.execute(last_rows))
