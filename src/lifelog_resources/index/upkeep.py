"""What forgetting and `lifelog check` ask of the index."""

from datetime import date

from lifelog_resources.home import Home
from lifelog_resources.index.connection import STORE_ERRORS, is_sound
from lifelog_resources.index.folder import IndexFolder
from lifelog_resources.index.windows import WINDOWS
from lifelog_resources.index.writer import IndexWriter


def rewrite_index(home: Home) -> None:
    """Leave no file that holds a deleted row or an old version. Takes the write lock.

    A table that cannot be read is removed, which makes its days pending.
    """
    folder = IndexFolder(home)
    with home.lock():
        if folder.is_made() and not is_sound(folder):
            folder.condemn()
        if folder.is_made():
            home.shared(IndexWriter).rewrite()
        else:
            folder.empty()


def verify_day(home: Home, day: date) -> str | None:
    """How the index differs from the day's `window_embeddings` table, or None if it does not."""
    expected = sorted((window.id, window.digest()) for window in home.days.read(WINDOWS, day))
    writer = home.shared(IndexWriter)
    if not writer.folder.is_made():
        return "the search index is missing" if expected else None
    try:
        stored = sorted(writer.digests(day))
    except STORE_ERRORS:
        return "the search index is damaged"
    if stored == expected:
        return None
    lacking = len(set(expected) - set(stored))
    return f"the search index lacks {lacking} of its windows, and has {len(stored) - len(expected) + lacking} too many"


def discard_index(home: Home) -> None:
    """Make every day pending. The next sync fills a new index from the day tables, and embeds nothing again."""
    IndexFolder(home).condemn()
