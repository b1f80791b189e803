"""Imported subtitles and wearables' transcripts: one episode for each transcript and day."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on, newest_texts
from lifelog_core.event_payloads import sender_of
from lifelog_core.fingerprints import DISTINCTIVE_LENGTH, normalized
from lifelog_core.records import VOICE_PREFIX, Event
from lifelog_core.source_declarations import EpisodeKind, EventType, Source, StoredEvents
from lifelog_core.sources.recordings import CONVERSATIONS


def _fingerprints(cue: Event, minutes_off: Sequence[int] = (0,)) -> list[str]:
    minute, text = int(cue.ts.timestamp()) // 60, normalized(cue.text("text"))
    return [f"cue {minute + off} {text}" for off in minutes_off if len(text) >= DISTINCTIVE_LENGTH]


def _tombstones(cues: Sequence[Event], stored: StoredEvents) -> list[str]:
    return [fingerprint for cue in cues for fingerprint in _fingerprints(cue, (-1, 0, 1))]


CUE = EventType(
    "cue",
    ("transcript", "title", "sender", "speaker_number", "is_self", "text", "revises"),
    label="transcript",
    fingerprints=_fingerprints,
    tombstones=_tombstones,
)
TRANSCRIPT = EpisodeKind("transcript", CONVERSATIONS, taking_part="spoke")


def _speaker(cue: Event) -> str:
    """A numbered speaker is a voice of this transcript alone, and no person of that name."""
    number = cue.text("speaker_number")
    return sender_of(cue) or (f"{VOICE_PREFIX}{number}:{cue.text('transcript')}" if number.isdecimal() else "")


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    by_file = defaultdict(list)
    for cue in events_on(events, day, zone, CUE, holding="text"):
        by_file[cue.text("transcript")].append(cue)
    for cues in by_file.values():
        texts = newest_texts(cues)
        newest = {cue.text("revises") or cue.uid: cue for cue in sorted(cues, key=lambda cue: cue.position)}
        said = [DraftTurn(cue, _speaker(newest.get(cue.uid, cue)), texts[cue.uid]) for cue in cues if cue.uid in texts]
        yield EpisodeDraft(TRANSCRIPT.name, cues[0].text("title"), said, unsaid=cues)


SOURCE = Source((CUE,), (TRANSCRIPT,), drafts)
