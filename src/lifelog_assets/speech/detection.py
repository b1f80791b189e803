"""A day's speech: where it is in each chunk, and which episode it belongs to."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

from lifelog_assets.materializing import PartitionOutput
from lifelog_assets.speech.copies import copies_among
from lifelog_assets.speech.episode_grouping import ChunkSpeech, episodes_of, segments_of
from lifelog_assets.speech.playback import played_aloud
from lifelog_core.chunk_metadata import meeting_of
from lifelog_core.days import DAY, bounds
from lifelog_core.records import Chunk, Failure
from lifelog_resources.audio_files.decoding import UnreadableAudioError, probe
from lifelog_resources.home import Home
from lifelog_resources.machine import cores
from lifelog_resources.speech import vad
from lifelog_resources.speech.tables import SpeechSegment
from lifelog_resources.storage.day_tables import RAW_CHUNKS, RAW_EVENTS
from lifelog_resources.storage.memo import memo_key

_SEAM = timedelta(seconds=1)
_PAST_MIDNIGHT = timedelta(hours=12)
"""An episode that never pauses is cut this long after midnight, so that a day depends only on its neighbours."""


def day_speech(home: Home, day: date) -> PartitionOutput[SpeechSegment]:
    """The speech of the episodes that began on this day, with what they hold of the next."""
    start, midnight = bounds(day, home.zone)
    cuts = (start + _PAST_MIDNIGHT, midnight + _PAST_MIDNIGHT)
    own = home.days.read(RAW_CHUNKS, day)
    events = home.days.read(RAW_EVENTS, day)
    heard, causes = hear(home, own)
    reach = midnight
    # A chunk that ends at midnight may hold the start of a word, and so of an episode, that only the next one shows.
    least = midnight + _SEAM if any(abs(chunk.ended_at - midnight) < _SEAM for chunk in own) else midnight
    while True:
        copies = copies_among(home, heard)
        once = [speech for speech in heard if speech.chunk.id not in copies]
        found = episodes_of(segments_of(once, played_aloud(events)), once, start, midnight, cuts)
        further = min(max([least, *(episode.open_until for episode in found)]), cuts[1])
        if further <= reach:
            break
        if reach == midnight:
            both = {event.uid: event for event in events + home.ledger.events_of(day + DAY, home.zone)}
            events = sorted(both.values(), key=lambda event: (event.ts, event.uid))
        known = {speech.chunk.id for speech in heard} | causes.keys()
        more, failed = hear(
            home,
            [later_chunk for later_chunk in home.ledger.chunks_between(reach, further) if later_chunk.id not in known],
        )
        heard, causes, reach = heard + more, causes | failed, further
    rows = [segment for episode in found for segment in episode.segments]
    failures = [
        Failure(episode.id, causes[episode.id])
        for episode in own
        if episode.id in causes and episode.started_at >= start
    ]
    counts = {"episodes": len(found), "speech_seconds": round(sum(row.seconds for row in rows))}
    return PartitionOutput(rows, failures, counts, reach=reach if reach > midnight else None)


def hear(home: Home, chunks: Sequence[Chunk]) -> tuple[list[ChunkSpeech], dict[str, str]]:
    """The speech in each chunk that can be read, and by id the cause for each that cannot."""
    keys = [memo_key("speech", vad.VERSION, chunk.sha256, bool(meeting_of(chunk))) for chunk in chunks]
    stored = home.memo.get(keys)
    causes: dict[str, str] = {}
    if missing := [(key, chunk) for key, chunk in zip(keys, chunks, strict=True) if key not in stored]:
        finder = home.shared(vad.SpeechFinder)

        def listen(key: str, chunk: Chunk) -> None:
            path = home.raw.path(chunk.sha256)
            try:
                tracks = finder.find(path, two_sided=bool(meeting_of(chunk)) and probe(path).channels > 1)
            except UnreadableAudioError as error:
                causes[chunk.id] = str(error)
            else:
                stored[key] = json.dumps(tracks).encode()
                home.memo.put(key, stored[key], [chunk.id])

        pool = ThreadPoolExecutor(cores())
        try:
            list(pool.map(listen, *zip(*missing, strict=True)))
        finally:
            pool.shutdown(cancel_futures=True)
    heard = [
        ChunkSpeech(
            chunk, {track: [(start, end) for start, end in spans] for track, spans in json.loads(found).items()}
        )
        for key, chunk in zip(keys, chunks, strict=True)
        if (found := stored.get(key))
    ]
    return heard, causes
