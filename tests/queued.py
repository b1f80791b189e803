"""Looking into the desktop agent's outbox."""

import contextlib
import json
import sqlite3


def queued(folder, *types):
    with contextlib.closing(sqlite3.connect(folder.root / "outbox.sqlite", 30)) as db:
        if not db.execute("SELECT name FROM sqlite_master WHERE name = 'events'").fetchall():
            return []
        events = [json.loads(body) for (body,) in db.execute("SELECT body FROM events ORDER BY n")]
    return [event for event in events if not types or event["type"] in types]


def values(folder, kind, field):
    return [event["payload"].get(field) for event in queued(folder, kind)]


def chunks_of(home):
    from lifelog_core.days import DAY, now

    return home.ledger.chunks_between(now() - DAY, now() + DAY)
