from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from samples import message, post

from lifelog_core.errors import LifelogError
from lifelog_resources.home import Home
from lifelog_resources.ledger.schema import metadata


def test_migrations_give_the_schema_that_the_code_uses(home):
    with home.ledger.engine.connect() as db:
        assert (
            compare_metadata(MigrationContext.configure(db, opts={"version_table": "ledger_version"}), metadata) == []
        )


def test_newer_format_is_refused(home):
    with home.ledger.engine.begin() as db:
        db.execute(sa.text("UPDATE ledger_version SET version_num = '999'"))
    with pytest.raises(LifelogError, match="Upgrade"):
        Home()


def test_racing_writers_store_each_event_once_with_no_gap_in_positions(home):
    batch = [message(f"m{n}", "2026-03-02T09:00:00", "hello") for n in range(50)]
    with ThreadPoolExecutor(6) as pool:
        new = sum(pool.map(lambda _: post(Home(), *batch).new, range(6)))
    assert new == 50
    assert [event.position for event in home.ledger.events_of_type("chat", ["message"])] == list(range(1, 51))


def test_home_is_private(home):
    assert home.root.stat().st_mode & 0o077 == 0
