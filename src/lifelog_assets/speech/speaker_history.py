"""Every episode's speakers, over all days, from the `speaker_turns` tables."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

from lifelog_core.days import day_of
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import point_in
from lifelog_resources.speech.tables import SPEAKER_TURNS
from lifelog_resources.voices.decisions import DecidedVoice, Sample

_SPEAKERS = """
SELECT speaker, any_value(episode_id), max(ts), list(DISTINCT print_key),
    arg_max((chunk_id, track, start, "end"), ("end" - start, ts), 4)
FROM rows GROUP BY speaker ORDER BY min(ts), speaker
"""
_PRINTS = 'SELECT print_key, round(sum("end" - start), 2) FROM rows GROUP BY print_key'
_TURNS = 'SELECT chunk_id, track, start, "end", speaker FROM rows WHERE chunk_id IN (SELECT unnest(?))'
_MOST_OF_A_SAMPLE = 0.6


@dataclass(frozen=True)
class EpisodeSpeaker:
    key: str
    day: date
    last_heard: datetime
    prints: dict[str, float]
    """The seconds of speech behind each of its prints, by memo key."""
    longest: list[Sample]

    @property
    def seconds(self) -> float:
        return sum(self.prints.values())


def heard_speakers(home: Home) -> list[EpisodeSpeaker]:
    """Every speaker of every episode, oldest first."""
    days = home.days.days(SPEAKER_TURNS)
    seconds = dict(home.days.query(SPEAKER_TURNS, days, _PRINTS))
    return [
        EpisodeSpeaker(
            key,
            day_of(point_in(home.ledger, episode)[1], home.zone),
            last.replace(tzinfo=UTC),
            {print_key: seconds.get(print_key, 0) for print_key in sorted(prints)},
            [Sample(*turn) for turn in longest],
        )
        for key, episode, last, prints, longest in home.days.query(SPEAKER_TURNS, days, _SPEAKERS)
    ]


def pointed_at(home: Home, voices: Sequence[DecidedVoice]) -> dict[str, str | None]:
    """The speakers that now hold the owner's samples, with their voice: None if the diarizer took two for one."""
    chunks = list({sample.chunk_id for voice in voices for sample in voice.samples})
    days = home.days.days(SPEAKER_TURNS) if chunks else []
    turns = defaultdict(list)
    for chunk_id, track, *turn in home.days.query(SPEAKER_TURNS, days, _TURNS, chunks):
        turns[chunk_id, track].append(turn)
    found: dict[str, str | None] = {}
    for voice in voices:
        for sample in voice.samples:
            shares: Counter[str] = Counter()
            for start, end, speaker in turns[sample.chunk_id, sample.track]:
                shares[speaker] += max(round(100 * (min(end, sample.end) - max(start, sample.start))), 0)
            for speaker, share in shares.most_common(1):
                if share > _MOST_OF_A_SAMPLE * shares.total():
                    found[speaker] = voice.id if found.get(speaker, voice.id) == voice.id else None
    return found
