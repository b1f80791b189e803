"""The steps of a first run that are no setting: the owner's name and voice, and the files for agents."""

import shlex
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from lifelog_app.client_files import lifelog_command, write_clients
from lifelog_app.pairing import server_address
from lifelog_app.request_home import ServedHome
from lifelog_core.errors import LifelogError
from lifelog_ingest.edits.voices import enroll, name_voice
from lifelog_ingest.request_bodies import FILE_BODY, MAX_UPLOAD, receive_file
from lifelog_resources.voices.decisions import DecidedVoices
from lifelog_resources.voices.keys import ME

router = APIRouter(prefix="/api/setup", tags=["system"])


class SetupState(BaseModel):
    name: str = Field(description="The owner's, or empty.")
    has_voice: bool
    device_address: str = Field(description="The server's address in a pairing link, unless another is given.")
    mcp_command: str


class OwnerName(BaseModel):
    name: str


class ClientsFolder(BaseModel):
    folder: str = Field(min_length=1, max_length=1000, pattern=r"^[^\x00]+$")


class WrittenClients(BaseModel):
    steps: str = Field(description="What is left to do in each of the other programs, one on a line.")


@router.get("")
def get_setup(home: ServedHome) -> SetupState:
    owner = DecidedVoices.of(home).get(ME)
    return SetupState(
        name=owner.name if owner else "",
        has_voice=bool(owner and (owner.enrolments or owner.samples)),
        device_address=server_address(home, None),
        mcp_command=f"env LIFELOG_HOME={shlex.quote(str(home.root))} {shlex.quote(lifelog_command())} mcp",
    )


@router.put("/name", status_code=204)
def put_name(home: ServedHome, body: OwnerName) -> None:
    """Give the owner's name. It needs no voice."""
    name_voice(home, ME, body.name, me=True)


@router.post("/voice", status_code=204, openapi_extra=FILE_BODY)
async def post_voice(request: Request, home: ServedHome) -> None:
    """Learn the owner's voice. The body is a recording of about 30 seconds of them speaking alone."""
    with home.raw.staging() as staged:
        await receive_file(request, staged, MAX_UPLOAD)
        try:
            await run_in_threadpool(enroll, home, staged, me=True)
        except LifelogError as error:
            cause = str(error).removeprefix(f"{staged.name}: ")  # The temporary file's name would mean nothing.
            raise type(error)(f"The voice was not learned: {cause}") from None


@router.post("/clients")
def post_clients(home: ServedHome, body: ClientsFolder) -> WrittenClients:
    """Write the Claude Code plugin, the Chrome extension, the shell hooks and the Zalo sensor into a folder."""
    if not body.folder.startswith(("/", "~/")):
        raise LifelogError("Give a folder's whole path, beginning with / or ~.")
    try:
        return WrittenClients(steps=write_clients(home, Path(body.folder).expanduser()))
    except OSError as error:
        raise LifelogError(f"Nothing can be written to {body.folder}.") from error
