"""Settings of speech to text and speakers."""

from pydantic import BaseModel, Field


class SpeechSettings(BaseModel):
    asr_model: str | None = Field(None, description="A Whisper checkpoint, by hub name or folder.")
