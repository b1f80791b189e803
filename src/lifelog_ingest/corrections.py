"""The owner's corrections of a turn. A spoken one's is stored by its span of audio, since turn numbers can shift."""

from lifelog_core.errors import LifelogError, NotFoundError, TooLargeError
from lifelog_core.masking import mask
from lifelog_ingest.voices import voice_called
from lifelog_ingest.written_corrections import correct_sender, correct_text, written_turn
from lifelog_resources.corrections import SPEAKER, WORDS
from lifelog_resources.day_tables import TRANSCRIPTS
from lifelog_resources.home import Home
from lifelog_resources.speech import tables
from lifelog_resources.speech.spoken import spoken_episode

_LONGEST_TEXT = 10_000


def correct_speaker(home: Home, episode_id: str, turn: int, name: str) -> None:
    """Give one turn to the voice with this name, or to `me`. It shows after the next sync."""
    if written := written_turn(home, episode_id, turn):
        correct_sender(home, written, name)
        return
    span = _span(home, episode_id, turn)
    home.decide(SPEAKER, **span, voice=voice_called(home, name))


def correct_words(home: Home, episode_id: str, turn: int, text: str) -> None:
    """Replace what a turn says. An empty text takes the turn out. It shows after the next sync."""
    if len(text) > _LONGEST_TEXT:
        raise TooLargeError(f"A turn's text has at most {_LONGEST_TEXT:,} characters")
    if written := written_turn(home, episode_id, turn):
        correct_text(home, written, text)
        return
    if not (text := " ".join(text.split())).isprintable():
        raise LifelogError("A turn's text has no control characters")
    home.decide(WORDS, **_span(home, episode_id, turn), text=mask(text))


def _span(home: Home, episode_id: str, number: int) -> dict[str, object]:
    day, episode = spoken_episode(home, episode_id)
    turn = next((t for t in home.days.read(TRANSCRIPTS, day) if (t.episode_id, t.n) == (episode.id, number)), None)
    if not turn or turn.start is None or turn.end is None:
        raise NotFoundError(f"Episode {episode.id} has no turn {number}")
    words = [word for word in home.days.read(tables.WORDS, day) if word.chunk_id == turn.chunk_id]
    # In a meeting both sides can speak at once. The turn's own track has a word that starts with it.
    first = min(
        words, key=lambda word: (abs(word.start - (turn.start or 0)), word.text.strip() not in turn.text), default=None
    )
    return {
        "chunk_id": turn.chunk_id,
        "track": first.track if first else tables.MIX,
        "start": turn.start,
        "end": turn.end,
        "from": episode.started_at.isoformat(),
        "until": max(turn.ts, episode.started_at).isoformat(),
    }
