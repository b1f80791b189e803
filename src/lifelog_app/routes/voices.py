"""Listening, and naming voices."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from lifelog_app.request_home import ServedHome
from lifelog_core.dates.typed import first_day
from lifelog_core.errors import NotFoundError
from lifelog_ingest.edits.voices import ignore_voice, name_voice
from lifelog_recall.recorder import RecorderDay, recorder_day
from lifelog_recall.voices import Group, ListedVoice, VoiceGroup, clip_of, list_voices, voice_group
from lifelog_resources.audio_files.decoding import MAX_SECONDS, excerpt, wav_bytes

router = APIRouter(prefix="/api", tags=["voices"])

_WAV: dict[int | str, dict[str, Any]] = {200: {"content": {"audio/wav": {}}}}


class VoiceNameRequest(BaseModel):
    name: str | None = Field(None, description="`me` is the owner. None ignores the voice.")


@router.get("/audio/{chunk_id}", response_class=Response, responses=_WAV)
def get_audio(
    home: ServedHome,
    chunk_id: str,
    start: Annotated[float, Query(ge=0, le=MAX_SECONDS)] = 0,
    seconds: Annotated[float, Query(gt=0, le=330)] = 330,
) -> Response:
    """Part of a recording as WAV, which every browser plays and seeks in, whatever the phone wrote."""
    if not (chunk := home.ledger.chunk(chunk_id)):
        raise NotFoundError("There is no such recording")
    return Response(wav_bytes(excerpt(home.raw.path(chunk.sha256), start, seconds)), media_type="audio/wav")


@router.get("/recorder")
def get_recorder(home: ServedHome, date: str = "today") -> RecorderDay:
    """The hours recorded on a day, its gaps and the owner's marks."""
    return recorder_day(home, first_day(date, home.zone))


@router.get("/voices")
def get_voices(home: ServedHome) -> list[ListedVoice]:
    """The named voices, then those worth naming."""
    return list_voices(home)


@router.get("/voice-group")
def get_voice_group(
    home: ServedHome, group: Group = "worth_naming", limit: Annotated[int, Query(ge=0)] = 10
) -> VoiceGroup:
    """The voices of one group, each with words that it said, and the size of every group."""
    return voice_group(home, group, limit)


@router.get("/voices/{voice}/clip", response_class=FileResponse, responses=_WAV)
def get_clip(home: ServedHome, voice: str) -> FileResponse:
    return FileResponse(clip_of(home, voice), media_type="audio/wav")


@router.post("/voices/{voice}", status_code=204)
def post_name(home: ServedHome, voice: str, body: VoiceNameRequest) -> None:
    if body.name is None:
        ignore_voice(home, voice)
    else:
        name_voice(home, voice, body.name)
