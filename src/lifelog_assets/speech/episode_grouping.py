"""Spans of speech become segments on one time line, and those become episodes."""

import itertools
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from lifelog_assets.speech.playback import unwanted, without
from lifelog_assets.speech.sequences import sequences_of
from lifelog_core.chunk_metadata import closes_episode, is_undated, meeting_of
from lifelog_core.ids import episode_id
from lifelog_core.records import EPISODE_GAP, Chunk
from lifelog_resources.speech.tables import SpeechSegment
from lifelog_resources.speech.vad import Span

# In seconds.
_EDGE = 0.2
"""Speech this near a file's edge may have been cut by it."""
_SEAM = 0.5
"""A chunk that begins at most this long after the one before ends goes on from it."""
_CODEC_PADDING, _LONGEST_OVERLAP = 0.25, 3.0
"""Between these, the overlap of two chunks is sound that both recorded."""


@dataclass(frozen=True)
class ChunkSpeech:
    chunk: Chunk
    tracks: dict[str, list[Span]]


@dataclass(frozen=True)
class EpisodeSpeech:
    """An episode's speech."""

    segments: list[SpeechSegment]
    open_until: datetime
    """A chunk that begins before this may change it."""


def segments_of(heard: Sequence[ChunkSpeech], aloud: Sequence[Span]) -> list[SpeechSegment]:
    """The speech segments in time order, less what came from a loudspeaker or is in a meeting's own recording."""
    meetings = [
        (speech.chunk.started_at.timestamp(), speech.chunk.ended_at.timestamp()) for speech in heard if _meets(speech)
    ]
    sequences = sequences_of([speech.chunk for speech in heard])
    recorders: dict[tuple[str, str, str], list[tuple[Chunk, list[Span]]]] = defaultdict(list)
    for speech in sorted(heard, key=lambda speech: (speech.chunk.started_at, speech.chunk.id)):
        for track, spans in speech.tracks.items():
            recorder = sequences[speech.chunk.id] or speech.chunk.source
            recorders[recorder, meeting_of(speech.chunk), track].append((speech.chunk, list(spans)))
    found = []
    for (_, meeting, track), chunks in recorders.items():
        joined = {after[0].id for before, after in itertools.pairwise(chunks) if _join(*before, *after)}
        for chunk, spans in chunks:
            elsewhere = [] if is_undated(chunk) else [*meetings, *aloud]
            for start, end in spans if meeting else without(spans, unwanted(chunk, elsewhere)):
                continues = chunk.id in joined and start == spans[0][0]
                found.append(SpeechSegment("", chunk.id, chunk.sha256, track, chunk.at(start), start, end, continues))
    return sorted(found, key=lambda segment: (segment.ts, segment.chunk_id, segment.track))


def _meets(heard: ChunkSpeech) -> bool:
    return bool(meeting_of(heard.chunk))


def _join(before: Chunk, tail: list[Span], after: Chunk, head: list[Span]) -> bool:
    """Whether speech runs across the seam of two chunks. If so, their spans are changed to meet there."""
    overlap = (before.ended_at - after.started_at) / timedelta(seconds=1)
    if closes_episode(before) or not -_SEAM <= overlap <= min(_LONGEST_OVERLAP, before.seconds / 2, after.seconds / 2):
        return False
    seam = round(overlap, 3) if overlap > _CODEC_PADDING else 0.0
    head[:] = [(max(start, seam), end) for start, end in head if end > seam]
    ends, begins = bool(tail) and tail[-1][1] >= before.seconds - _EDGE, bool(head) and head[0][0] <= seam + _EDGE
    if not ends and not begins:
        return False
    # Half a word can be too short to be taken for speech by itself.
    if not ends:
        tail.append((round(max(before.seconds - 2 * _EDGE, tail[-1][1] if tail else 0), 3), before.seconds))
    if not begins:
        head.insert(0, (seam, min(seam + 2 * _EDGE, head[0][0] if head else after.seconds)))
    tail[-1], head[0] = (tail[-1][0], max(before.seconds, tail[-1][1])), (seam, head[0][1])
    return True


def episodes_of(
    segments: Sequence[SpeechSegment],
    heard: Sequence[ChunkSpeech],
    start: datetime,
    end: datetime,
    cuts: Sequence[datetime],
) -> list[EpisodeSpeech]:
    """The episodes that begin from `start` until `end`. One that began the day before ends at the first of `cuts`."""
    chunks = sorted((speech.chunk for speech in heard), key=lambda chunk: (chunk.started_at, chunk.id))
    meeting_by_chunk = {chunk.id: meeting_of(chunk) for chunk in chunks}
    parts: dict[str, list[SpeechSegment]] = defaultdict(list)
    for segment in segments:
        if segment.ts < cuts[1]:
            parts[meeting_by_chunk[segment.chunk_id]].append(segment)
    sequences = sequences_of(chunks)
    talk: dict[str, list[SpeechSegment]] = defaultdict(list)
    for segment in parts[""]:
        talk[sequences[segment.chunk_id]].append(segment)
    closings: dict[str, list[datetime]] = defaultdict(list)
    for chunk in sorted(filter(closes_episode, chunks), key=lambda chunk: chunk.ended_at):
        if not meeting_of(chunk):
            closings[sequences[chunk.id]].append(chunk.ended_at)
    found = [
        _named(run, episode_id(run[0].chunk_id, run[0].start), max(segment.ended_at for segment in run) + EPISODE_GAP)
        for sequence, spoken in talk.items()
        for run in _conversations(spoken, closings[sequence], start, cuts[0])
        if start <= run[0].ts < end
    ]
    for meeting in dict.fromkeys(filter(None, meeting_by_chunk.values())):
        own = [chunk for chunk in chunks if meeting_by_chunk[chunk.id] == meeting]
        found += _meeting(own, parts[meeting], start, end, cuts)
    return found


def _named(segments: Sequence[SpeechSegment], name: str, open_until: datetime) -> EpisodeSpeech:
    return EpisodeSpeech([replace(segment, episode_id=name) for segment in segments], open_until)


def _conversations(
    segments: Sequence[SpeechSegment], closings: Sequence[datetime], start: datetime, cut: datetime
) -> Iterator[list[SpeechSegment]]:
    run: list[SpeechSegment] = []
    until = start
    slack = timedelta(seconds=_CODEC_PADDING)
    for segment in segments:
        if run:
            last = run[-1]
            closed = bisect_left(closings, segment.ts + slack) > bisect_left(closings, last.ts + slack)
            closed = closed and segment.chunk_id != last.chunk_id
            if segment.ts - until >= EPISODE_GAP or closed or (run[0].ts < start and segment.ts >= cut):
                yield run
                run = []
        until = max(until, segment.ended_at) if run else segment.ended_at
        run.append(segment)
    if run:
        yield run


def _meeting(
    chunks: Sequence[Chunk],
    segments: Sequence[SpeechSegment],
    start: datetime,
    end: datetime,
    cuts: Sequence[datetime],
) -> list[EpisodeSpeech]:
    """A meeting is one episode however long its silences, and begins with its recording."""
    name, began = episode_id(chunks[0].id, 0), chunks[0].started_at
    if began < start:
        segments = [segment for segment in segments if segment.ts >= cuts[0]]
        if not segments:
            return []
        name, began = episode_id(segments[0].chunk_id, segments[0].start), segments[0].ts
    if began >= end:
        return []
    # The next day leaves a meeting to this one exactly when it sees a chunk of it from before midnight.
    if any(chunk.started_at < end and chunk.ended_at >= end - EPISODE_GAP for chunk in chunks):
        return [_named(segments, name, cuts[1])]
    return [_named([segment for segment in segments if segment.ts < end], name, end)]
