"""The owner's corrections of who spoke and what was said. Each is tied to a span of audio, so it outlives any model."""

from collections import defaultdict
from dataclasses import dataclass

from lifelog_resources.home import Home
from lifelog_resources.voices.keys import voice_key

SPEAKER, WORDS = "speaker_corrected", "words_corrected"


@dataclass(frozen=True, slots=True)
class Correction:
    track: str
    start: float
    end: float
    speaker: str
    text: str | None
    """What was said. None if the correction is of the speaker."""


def corrections_of(home: Home) -> dict[str, list[Correction]]:
    """By chunk, in the order they were made."""
    found = defaultdict(list)
    for decision in home.ledger.decisions(SPEAKER, WORDS):
        said = decision.payload
        speaker = voice_key(said["voice"]) if decision.type == SPEAKER else ""
        found[said["chunk_id"]].append(Correction(said["track"], said["start"], said["end"], speaker, said.get("text")))
    return dict(found)
