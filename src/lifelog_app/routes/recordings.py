"""Changing when a recording began."""

from fastapi import APIRouter
from pydantic import BaseModel

from lifelog_app.request_home import ServedHome
from lifelog_ingest.edits.recordings import Retimed, retime

router = APIRouter(prefix="/api", tags=["episodes"])


class RecordingStart(BaseModel):
    started_at: str


@router.put("/episodes/{episode_id}/time")
def put_time(home: ServedHome, episode_id: str, body: RecordingStart) -> Retimed:
    """Say when the episode's first recording began. It shows there once its days are made again."""
    return retime(home, episode_id, body.started_at)
