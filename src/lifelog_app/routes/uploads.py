"""Files that the owner drops on the web app."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from lifelog_app.request_home import ServedHome
from lifelog_app.upload_outcome import Outcome, outcome_of
from lifelog_app.uploading import Answers, Uploaded, answer, cancel_upload, take_upload
from lifelog_ingest.request_bodies import FILE_BODY, MAX_UPLOAD, receive_file
from lifelog_resources.storage.failed_files import free_name

router = APIRouter(prefix="/api", tags=["receiver"])


class UploadedItems(BaseModel):
    chunk_ids: list[str] = []
    uids: list[str] = []


@router.post("/uploads", openapi_extra=FILE_BODY)
async def upload(
    request: Request,
    home: ServedHome,
    name: str,
    modified: Annotated[float | None, Query(ge=0, lt=2**35)] = None,
    may_ask: bool = False,
) -> Uploaded:
    """The body is a file of any format that `lifelog import` reads. Its name and `modified` time can date it.

    With `may_ask`, a file whose date order or whose owner is unclear waits, and the reply has the `question`.
    """
    with home.raw.staging() as staged, tempfile.TemporaryDirectory(dir=staged.parent) as folder:
        path = free_name(Path(folder), Path(name.replace("\0", "")).name.lstrip(".") or "upload")
        await receive_file(request, path, MAX_UPLOAD)
        if modified is not None:
            os.utime(path, (modified, modified))
        return await run_in_threadpool(take_upload, home, path, may_ask)


@router.post("/uploads/answers")
def post_answers(home: ServedHome, body: Answers) -> Uploaded:
    """Import a file that waits for an answer, or a failed file of the inbox that has a question."""
    return answer(home, body)


@router.delete("/uploads", status_code=204)
def delete_upload(home: ServedHome, waiting_id: str) -> None:
    """Take back an upload that waits for an answer."""
    cancel_upload(home, waiting_id)


@router.post("/uploads/outcome")
def post_outcome(home: ServedHome, body: UploadedItems) -> Outcome:
    """How far the items of an upload's reply have come. It changes nothing."""
    return outcome_of(home, body.chunk_ids, body.uids)
