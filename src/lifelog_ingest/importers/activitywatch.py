"""ActivityWatch's JSON export: its window, AFK and web buckets."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lifelog_core.days import parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import text_in, value_in
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_ingest.export_fields import is_json_with, json_parts
from lifelog_ingest.importers import Item, Options, Problem, Skipped, UncountedEvent

FORMAT = "ActivityWatch"
# A bucket is named for its watcher and its host, as in `aw-watcher-window_laptop`.
_EVENT = functools.lru_cache(1000)(re.compile(r"buckets\.([^_]*)_?(.*)\.events\.item").fullmatch)


def recognises(path: Path, head: str) -> bool:
    return is_json_with(head, "buckets")


def read(path: Path, options: Options) -> Iterator[Item]:
    for number, (prefix, event) in enumerate(json_parts(path, _EVENT), 1):
        watcher, host = found.groups() if (found := _EVENT(prefix)) else ("", "")
        try:
            seconds = float(text_in(event, "duration"))
            meanings = list(_meanings(value_in(event, "data"), watcher))
            if not meanings or seconds <= 0:
                yield Skipped("instants, presence and other watchers")
                continue
            ts = parse_time(text_in(event, "timestamp"), options.zone)
        except (LifelogError, ValueError) as error:
            yield Problem(f"event {number}", str(error) if isinstance(error, LifelogError) else "it has no duration")
            continue
        for order, (kind, payload) in enumerate(meanings):
            # The last event of a bucket grows after an export. Its two forms overlap, and so count once.
            uid = f"activitywatch:{digest(host, kind, ts.timestamp(), seconds)}"
            made = Event(uid, "activitywatch", kind, ts, {**payload, "seconds": seconds, "device": host})
            yield UncountedEvent(made) if order else made


def _meanings(data: object, watcher: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The types and payloads that an event gives. On a Mac, a browser's window has its page's address too."""
    title, url = text_in(data, "title")[:300], text_in(data, "url")
    is_private = value_in(data, "incognito") in (True, "true")
    if app := text_in(data, "app"):
        yield "window", {"app": app} if is_private else {"app": app, "title": title}
    if url.startswith("http") and not is_private:
        yield "visit", {"url": url[:2000], "title": title}
    if value_in(data, "audible") in (True, "true"):
        yield "playing", {"browser": watcher.partition("-web-")[2]}
    if text_in(data, "status") == "afk":
        yield "afk", {}
