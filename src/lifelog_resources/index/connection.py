"""Opening the LanceDB table, and telling whether it is sound."""

import os
from datetime import timedelta
from typing import Any

from lifelog_resources.index.folder import TABLE, IndexFolder

STORE_ERRORS = (OSError, RuntimeError, ValueError)
"""What LanceDB raises for a missing or damaged file."""


def connect(folder: IndexFolder) -> Any:
    os.environ.setdefault("LANCEDB_LOG", "error")
    import lancedb

    caches = lancedb.Session(index_cache_size_bytes=640 << 20, metadata_cache_size_bytes=64 << 20)
    # Without an interval, an open table never sees a later write.
    return lancedb.connect(folder.database, read_consistency_interval=timedelta(0), session=caches)


def queries() -> Any:
    """LanceDB's query classes, whose defaults a type checker cannot see."""
    from lancedb import query

    return query


def is_sound(folder: IndexFolder) -> bool:
    """Whether every file of the table can be read. It opens them afresh, so that no cache hides a lost one."""
    try:
        table = connect(folder).open_table(TABLE)
        for _ in table.search().select(["id", "digest"]).limit(None).to_batches():
            pass
        table.search().limit(1).to_arrow()
        table.search(queries().MatchQuery("a", "terms")).select(["id", "_score"]).where("day > 0").limit(1).to_arrow()
    except STORE_ERRORS:
        return False
    return True
