"""Forgetting, for the web app."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lifelog_app.forgetting import carry_out, choose
from lifelog_app.request_home import ServedHome
from lifelog_maintenance.forgetting.preview import Preview
from lifelog_recall.episodes import outlines_by_id

router = APIRouter(prefix="/api", tags=["forget"])


class ForgetRequest(BaseModel):
    episode: str | None = None
    person: str | None = Field(None, max_length=200)
    mentions: bool = False
    exact: bool = Field(False, description="`person` is the whole name, though others' names hold it.")
    since: str | None = None
    until: str | None = None
    last: str | None = None
    keep: list[str] = Field([], description="Ids of the preview's matches to spare.")
    also: list[str] = Field([], description="Ids of its doubtful matches to erase too, or `all`.")
    shown: str | None = Field(None, description="From the preview. If more or other things would now go, it is a 409.")
    confirm: bool = Field(False, description="Without it, nothing is erased and the reply says what would be.")


@router.post("/forget")
def post_forget(home: ServedHome, body: ForgetRequest) -> Preview:
    """Erase an episode, a person or a span of time."""
    erasure = choose(home, **body.model_dump(exclude={"confirm"}))
    preview = erasure.preview()
    outlines = outlines_by_id(home, erasure.days(), {episode.episode_id for episode in preview.episodes})
    for episode in preview.episodes:
        if outline := outlines.get(episode.episode_id):
            episode.title, episode.speakers = outline.title, outline.speakers
    preview.notes += carry_out(erasure, patience=20) if body.confirm else []
    return preview
