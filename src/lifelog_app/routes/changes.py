"""What an open page asks each second: whether its data has changed, and what is being worked on."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lifelog_app.request_home import ServedHome
from lifelog_app.web.background_sync import BackgroundSync
from lifelog_core.ids import digest
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.progress import steps_under_way
from lifelog_resources.storage.failed_files import failed_folder
from lifelog_resources.storage.run_locks import held_run_locks

router = APIRouter(prefix="/api", tags=["system"])


class Step(BaseModel):
    name: str = Field(description="An asset's name, `download`, `speech to text`, `speakers` or `shrinking audio`.")
    share: float = Field(description="How much of it is done, from 0 to 1.")


class Changes(BaseModel):
    version: str = Field(description="It changes with the ledger, any derived table, the settings and the date.")
    working: bool = Field(description="Whether a sync or a run is going.")
    steps: list[Step]


@router.get("/changes")
def get_changes(home: ServedHome) -> Changes:
    # Work is asked for first, so that one who sees it end has the version with all that it wrote.
    steps = [Step(name=name, share=round(done / total, 3)) for name, done, total in steps_under_way(home.root)]
    working = bool(home.shared(BackgroundSync).working or steps or held_run_locks(home))
    written = [path.stat().st_mtime_ns for path in (home.config, failed_folder(home)) if path.exists()]
    version = digest(home.ledger.position(), home.stamps.version(), written, OwnerClock(home).today())
    return Changes(version=version, working=working, steps=steps)
