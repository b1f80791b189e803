"""Who is who: a person's name and likely duplicates, and an episode's speakers."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lifelog_app.request_home import ServedHome
from lifelog_ingest.edits.identities import identify_speaker, rename_person
from lifelog_recall.graph.duplicates import Duplicate, duplicates
from lifelog_recall.speakers import Speaker, speakers_in

router = APIRouter(prefix="/api", tags=["people"])


class PersonRenaming(BaseModel):
    name: str = Field(description="The person's whole name, or `me`.")
    new_name: str = Field(description="Another person's name, or `me`, joins the two.")


class SpeakerNaming(BaseModel):
    key: str
    name: str = Field(description="`me` is the owner.")
    everywhere: bool = Field(False, description="Rename the speaker's voice, and not say that someone else spoke here.")


@router.post("/person/name", status_code=204)
def post_person_name(home: ServedHome, body: PersonRenaming) -> None:
    """Rename a person, or join them to another."""
    rename_person(home, body.name, body.new_name)


@router.get("/person/duplicates")
def get_duplicates(home: ServedHome, name: str) -> list[Duplicate]:
    """Who else may be this person, and why."""
    return duplicates(home, name)


@router.get("/episodes/{episode_id}/speakers")
def get_speakers(home: ServedHome, episode_id: str) -> list[Speaker]:
    """Who speaks or writes in an episode."""
    return speakers_in(home, episode_id)


@router.post("/episodes/{episode_id}/speakers", status_code=204)
def post_speaker(home: ServedHome, episode_id: str, body: SpeakerNaming) -> None:
    """Say who a speaker or a sender is, however little they said."""
    identify_speaker(home, episode_id, body.key, body.name, everywhere=body.everywhere)
