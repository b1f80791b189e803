"""What has failed, as System lists it."""

from fastapi import APIRouter
from pydantic import BaseModel

from lifelog_app.failure_list import NamedFailure, dismiss, list_failures
from lifelog_app.request_home import ServedHome

router = APIRouter(prefix="/api/failures", tags=["system"])


class Failures(BaseModel):
    failures: list[NamedFailure]


class Dismissal(BaseModel):
    id: str
    dismissed: bool = True


@router.get("")
def get_failures(home: ServedHome) -> Failures:
    return Failures(failures=list_failures(home))


@router.post("/dismissals", status_code=204)
def post_dismissal(home: ServedHome, body: Dismissal) -> None:
    """Put a failure out of sight, or bring it back. Nothing is deleted."""
    dismiss(home, body.id, body.dismissed)
