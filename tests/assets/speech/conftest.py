import os

import pytest

from lifelog_resources.speech.voice_model import VoiceModel
from lifelog_resources.speech.whisper import FasterWhisper


@pytest.fixture
def no_speakers(monkeypatch):
    monkeypatch.setitem(os.environ, "LIFELOG_DIARIZER", "none")


@pytest.fixture
def model_calls(monkeypatch):
    """The seconds of each window that Whisper is given, and of each slice that the voice model is."""
    calls = {"whisper": [], "voice": []}
    transcribe, prints = FasterWhisper.transcribe, VoiceModel.prints

    def counted_transcribe(self, windows):
        calls["whisper"] += [window.seconds for window in windows]
        return transcribe(self, windows)

    def counted_prints(self, pieces):
        calls["voice"] += [len(piece) / 16000 for piece in pieces]
        return prints(self, pieces)

    monkeypatch.setattr(FasterWhisper, "transcribe", counted_transcribe)
    monkeypatch.setattr(VoiceModel, "prints", counted_prints)
    return calls
