"""The owner's changes over HTTP, and their undoing."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from lifelog_app.request_home import ServedHome
from lifelog_ingest.edits.history import undo_change
from lifelog_recall.history import ChangeList, list_changes
from lifelog_resources.decisions.history import ChangeKind

router = APIRouter(prefix="/api/history", tags=["history"])


@router.get("")
def get_history(
    home: ServedHome,
    kind: ChangeKind | None = None,
    after: Annotated[int, Query(ge=0, le=2**53, description="A ledger position. Only later changes are listed.")] = 0,
    limit: Annotated[int, Query(ge=0)] = 50,
    offset: Annotated[int, Query(ge=0)] = 0,
    language: Literal["en", "vi"] | None = None,
) -> ChangeList:
    """The changes that the owner and their agents have made, newest first. A forget is not listed."""
    return list_changes(home, kind, after=after, limit=limit, offset=offset, language=language)


@router.post("/{change_id}/undo", status_code=204)
def post_undo(home: ServedHome, change_id: str) -> None:
    """Take a change back. That is a change too, and can be taken back. 409 if it is undone, or a later one needs it."""
    undo_change(home, change_id)
