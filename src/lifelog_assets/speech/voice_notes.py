"""Where there is speech in the chats' voice notes."""

from collections.abc import Sequence

from lifelog_assets.speech.detection import hear
from lifelog_core.records import Chunk, Failure
from lifelog_resources.home import Home
from lifelog_resources.speech.tables import MIX, SpeechSegment


def speech_of_voice_notes(home: Home, notes: Sequence[Chunk]) -> tuple[list[SpeechSegment], list[Failure]]:
    """The segments belong to no spoken episode: a note's speaker and its place in time are its message's."""
    heard, causes = hear(home, notes)
    segments = [
        SpeechSegment("", note.chunk.id, note.chunk.sha256, MIX, note.chunk.at(start), start, end)
        for note in heard
        for start, end in note.tracks[MIX]
    ]
    return segments, [Failure(note_id, cause) for note_id, cause in causes.items()]
