"""The speech models: finding speech, turning it into words, and telling voices apart. Each loads only when used."""

from lifelog_core.errors import LifelogError
from lifelog_resources.home import Home
from lifelog_resources.speech.backlog import note_no_speakers, status_notes

__all__ = ["pull", "status_notes"]


def pull(home: Home) -> list[str]:
    """Download and convert the models ahead of time. Returns a note if transcripts will have no speakers."""
    from lifelog_resources.speech.backend import chosen_backend
    from lifelog_resources.speech.diarizer import chosen_diarizer

    home.shared(chosen_backend).pull()
    try:
        if home.settings.diarizer != "none":
            home.shared(chosen_diarizer)
    except LifelogError as error:
        note_no_speakers(home, str(error))
        return [f"Transcripts will have no speakers. {error}"]
    note_no_speakers(home, "")
    return []
