"""Which recordings may be parts of one conversation: all devices' chunks, or files that one recorder made in turn."""

from collections import defaultdict
from collections.abc import Sequence

from lifelog_core.chunk_metadata import IMPORTED, is_undated
from lifelog_core.records import Chunk

_SLACK = 3.0
"""Seconds by which a file's start may miss the end of the one before. Names and file systems round their times."""


def sequences_of(chunks: Sequence[Chunk]) -> dict[str, str]:
    """By chunk id, the id of the first file of its sequence. For a device's chunk it is empty."""
    sequences = dict.fromkeys((chunk.id for chunk in chunks), "")
    last_files: dict[str, list[Chunk]] = defaultdict(list)
    for chunk in sorted(chunks, key=lambda chunk: (chunk.started_at, chunk.id)):
        if chunk.source != IMPORTED:
            continue
        same_recorder = last_files[str(chunk.metadata.get("recorder", ""))]
        candidates = (last for last in same_recorder if _follows(last, chunk))
        before = max(candidates, key=lambda last: last.ended_at, default=None)
        sequences[chunk.id] = sequences[before.id] if before else chunk.id
        if before:
            same_recorder.remove(before)
        same_recorder.append(chunk)
    return sequences


def _follows(before: Chunk, after: Chunk) -> bool:
    """One recorder makes one file at a time. A guessed time counts only if it fits the other file's exactly."""
    gap = (after.started_at - before.ended_at).total_seconds()
    slack = min(_SLACK, before.seconds / 2, after.seconds / 2)
    return abs(gap) <= slack if is_undated(before) or is_undated(after) else gap >= -slack
