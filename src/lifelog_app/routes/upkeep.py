"""Downloading the models, backing up, checking and syncing, from System."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lifelog_app.request_home import ServedHome
from lifelog_app.web.upkeep_tasks import Task, TaskName, UpkeepTasks
from lifelog_core.errors import LifelogError
from lifelog_resources.catalog.pending import pending_days
from lifelog_resources.speech.backend_choice import CLOUD, backend_name
from lifelog_resources.speech.backlog import unapproved_hours

router = APIRouter(prefix="/api/upkeep", tags=["system"])


class Upkeep(BaseModel):
    task: Task | None = Field(description="The last one since the server started.")
    unapproved_hours: float = Field(description="Of audio that goes to a paid service only by `paid_sync`.")
    speech_service: str


class TaskRequest(BaseModel):
    name: TaskName
    folder: str = Field("", max_length=1000, pattern=r"^[^\x00]*$", description="Where `backup` goes.")


@router.get("")
def get_upkeep(home: ServedHome) -> Upkeep:
    service = backend_name(home.settings)
    hours = unapproved_hours(home, pending_days(home)) if service in CLOUD else 0
    return Upkeep(task=home.shared(UpkeepTasks).last, unapproved_hours=hours, speech_service=service)


@router.post("", status_code=202)
def post_upkeep(home: ServedHome, body: TaskRequest) -> Task:
    """Start a task. `check` also repairs, and `sync` transcribes even on battery."""
    if body.name != "backup":
        return home.shared(UpkeepTasks).start(body.name)
    if not body.folder.startswith(("/", "~/")):
        raise LifelogError("Give a folder's whole path, beginning with / or ~.")
    return home.shared(UpkeepTasks).start(body.name, body.folder)
