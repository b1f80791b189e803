"""Sweeping what the ledger has forgotten from every other store. Each step can be done twice."""

import os
import shutil
from dataclasses import replace
from datetime import date

from lifelog_core.days import DAY, monday_of
from lifelog_core.records import Event
from lifelog_ingest.forgetting.leftovers import remove_copies
from lifelog_resources.audio import UnreadableAudioError
from lifelog_resources.graph.database import graph_folder
from lifelog_resources.home import Home
from lifelog_resources.index.folder import IndexFolder
from lifelog_resources.index.upkeep import rewrite_index
from lifelog_resources.index.writer import IndexWriter
from lifelog_resources.ledger import erasing
from lifelog_resources.ledger.erasing import CUT, FINISHED, FORGOTTEN
from lifelog_resources.markdown import folder_of
from lifelog_resources.recoding import keep_silenced
from lifelog_resources.run_locks import held_run_locks
from lifelog_resources.sqlite import scrub
from lifelog_resources.stamps import holding
from lifelog_resources.voices.keys import PRINT
from lifelog_resources.voices.table import clip_folder

_MADE_FROM_WHOLE_EPISODES = ("llm:", PRINT)


def unfinished(home: Home) -> list[Event]:
    decisions = home.ledger.decisions(FORGOTTEN, FINISHED)
    finished = {uid for one in decisions if one.type == FINISHED for uid in one.payload["of"]}
    return [one for one in decisions if one.type == FORGOTTEN and one.uid not in finished]


def earlier_runs(home: Home) -> set[str]:
    """The live runs that may have read something before it was forgotten."""
    latest = max((one.ts.timestamp() for one in unfinished(home)), default=0)
    return {run for run, began in held_run_locks(home).items() if began <= latest}


def finish_forgetting(home: Home) -> bool:
    """Gives whether nothing is left to do. What such a run writes later is swept by the next call."""
    if not unfinished(home):
        return True
    with home.lock("forgetting"):
        if not (open_ := unfinished(home)):
            return True
        alone = not earlier_runs(home)

        def listed(key: str) -> set[str]:
            return {value for one in open_ for value in one.payload[key]}

        remove_copies(home, listed("items"), listed("files"))
        _sweep_raw(home, listed("shortened"), listed("files"))
        _sweep_derived(home, set(map(date.fromisoformat, listed("days"))))
        beside = [key for key in home.memo.keys_from(listed("beside")) if key.startswith(_MADE_FROM_WHOLE_EPISODES)]
        home.memo.drop([*home.memo.keys_from(listed("items")), *beside])
        scrub(home.memo.path)
        erasing.scrub_ledger(home.ledger)
        for log in home.root.glob("logs/*"):
            os.truncate(log, 0)
        if alone:
            home.decide(FINISHED, of=[one.uid for one in open_])
        return alone


def _sweep_raw(home: Home, shortened: set[str], files: set[str]) -> None:
    for chunk in filter(None, map(home.ledger.chunk, shortened)):
        if cuts := erasing.forgotten_in(home.ledger, chunk):
            try:
                sha256 = keep_silenced(home.raw, home.raw.path(chunk.sha256), cuts)
            except UnreadableAudioError:
                sha256 = "0" * 64  # What cannot be cut goes whole.
            erasing.replace_sound(home.ledger, replace(chunk, sha256=sha256, metadata=chunk.metadata | {CUT: cuts}))
    for sha256 in files:
        if not erasing.uses_file(home.ledger, sha256):
            home.raw.remove(sha256)
    home.raw.sweep(idle_seconds=60)


def _sweep_derived(home: Home, days: set[date]) -> None:
    """They are deleted here and made again by a sync, so forgetting does not depend on any model working."""
    weeks, position = set(map(monday_of, days)), home.ledger.position()
    with home.lock():
        for assets, partitions in holding(days):
            home.stamps.discard(assets, partitions, position)
            for path in (home.days.path(asset, partition) for asset in assets for partition in partitions):
                path.unlink(missing_ok=True)
        pages = [*(folder_of(home, day, day) for day in days), *(folder_of(home, day, day + 6 * DAY) for day in weeks)]
        for folder in (*pages, graph_folder(home), clip_folder(home)):
            shutil.rmtree(folder, ignore_errors=True)
        for draft in home.days.folder.glob("*/.*.draft"):
            draft.unlink()
        if IndexFolder(home).is_made():
            for day in days:
                home.shared(IndexWriter).replace_day(day, [])
    rewrite_index(home)
