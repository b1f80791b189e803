"""Shrinking old recordings to their speech, and pruning what only piles up."""

import time
from datetime import UTC, datetime, timedelta

import dagster as dg

from lifelog_assets.speech.detection import hear
from lifelog_core.days import DAY, FIRST_DAY, day_of, now, start_of
from lifelog_core.records import Chunk
from lifelog_ingest.inbox import processed_folder
from lifelog_resources.audio_files.silencing import SPEECH_BITS, write_silenced
from lifelog_resources.catalog.pending import pending_days
from lifelog_resources.home import Home
from lifelog_resources.progress import report
from lifelog_resources.storage.raw_files import sha256_of

_AROUND_SPEECH = 1.0
_AROUND_A_MARK = 30.0
_FINISHED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]


def shrinkable(home: Home) -> list[Chunk]:
    """Old chunks that are transcribed, and still as they came."""
    if not (days := home.settings.shrink_audio_after_days):
        return []
    before = now() - timedelta(days)
    old = [
        chunk
        for chunk in home.ledger.chunks_between(start_of(FIRST_DAY, home.zone), before)
        if chunk.ended_at < before and chunk.seconds and not home.raw.stand_in(chunk.sha256)
    ]
    if not old:
        return []
    untranscribed = {pending.day for pending in pending_days(home) if "transcripts" in pending.assets}
    needed = untranscribed | {day + DAY for day in untranscribed}  # An episode can run past midnight.
    return [chunk for chunk in old if day_of(chunk.started_at, home.zone) not in needed]


def shrink_audio(home: Home) -> int:
    """Silence all but the speech in old recordings. Returns the bytes saved."""
    saved, chunks = 0, shrinkable(home)
    for done, chunk in enumerate(chunks):
        report("shrinking audio", done, len(chunks))
        for heard in hear(home, [chunk])[0]:  # All that the detector heard, also what no transcript uses.
            kept = [
                (start - _AROUND_SPEECH, end + _AROUND_SPEECH)
                for track in heard.tracks.values()
                for start, end in track
            ]
            marks = chunk.metadata.get("marks")
            kept += [
                (at - _AROUND_A_MARK, at + _AROUND_A_MARK)
                for at in (marks if isinstance(marks, list) else ())
                if isinstance(at, int | float)
            ]
            saved += _shrink(home, chunk, _gaps(sorted(kept), chunk.seconds + 1))
    return saved


def _gaps(kept: list[tuple[float, float]], seconds: float) -> list[tuple[float, float]]:
    gaps, at = [], 0.0
    for start, end in [*kept, (seconds, seconds)]:
        if start > at:
            gaps.append((at, start))
        at = max(at, end)
    return gaps


def _shrink(home: Home, chunk: Chunk, silent: list[tuple[float, float]]) -> int:
    with home.lock("forgetting"), home.raw.staging() as staged:
        source, stored = home.raw.path(chunk.sha256), home.ledger.chunk(chunk.id)
        if not stored or stored.sha256 != chunk.sha256 or not source.exists() or sha256_of(source) != chunk.sha256:
            return 0  # It was forgotten meanwhile, or is damaged and must stay so that `check` finds it.
        write_silenced(source, staged, silent, SPEECH_BITS)
        if (saved := source.stat().st_size - staged.stat().st_size) <= 0:
            home.raw.replace(chunk.sha256, chunk.sha256)
            return 0
        home.raw.keep(staged, smaller := sha256_of(staged))
        home.raw.replace(chunk.sha256, smaller)
    return saved


def prune(home: Home, instance: dg.DagsterInstance) -> None:
    for path in processed_folder(home).glob("*"):
        if path.is_file() and path.stat().st_ctime < time.time() - 86400 * home.settings.processed_days:
            path.unlink()
    before = datetime.fromtimestamp(time.time(), UTC) - timedelta(home.settings.run_history_days)
    for run_id in instance.get_run_ids(dg.RunsFilter(statuses=_FINISHED, created_before=before)):
        instance.delete_run(run_id)
    home.raw.sweep()
