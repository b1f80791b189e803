"""Importing a file for the web app. One that raises a question waits in the inbox's `failed/` for the answer."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.questions import Question, QuestionError
from lifelog_ingest.import_questions import question_before_import
from lifelog_ingest.importers import Options
from lifelog_ingest.importing import ImportReport, import_file
from lifelog_ingest.inbox import take_again
from lifelog_resources.home import Home
from lifelog_resources.storage.failed_files import cause_file, read_cause, set_aside, set_aside_file, write_cause

WAITS_FOR_ANSWER = "It was uploaded, and waits for an answer."


class Uploaded(BaseModel):
    format: str = ""
    read: int = 0
    new: int = 0
    forgotten: int = 0
    blocked: int = 0
    unreadable: int = Field(default=0, description="`problems` names the first 100 of them.")
    started: str = ""
    problems: list[str] = []
    remarks: list[str] = []
    chunk_ids: list[str] = []
    uids: list[str] = Field(default=[], description="Those of its earliest and its latest event.")
    question: Question | None = Field(default=None, description="If there is one, nothing went in yet.")
    waiting_id: str | None = Field(default=None, description="The id under which the file waits for the answer.")


class Answers(BaseModel):
    id: str = Field(description="A `waiting_id`, or the id of a failed file.")
    date_order: Literal["dmy", "mdy"] | None = None
    me: str | None = Field(
        default=None, description="The owner's name among the senders. Empty if they are none of them."
    )


def take_upload(home: Home, path: Path, may_ask: bool) -> Uploaded:
    options = Options(home.zone, from_inbox=True)
    if may_ask and (question := question_before_import(home, path, options, asks_sender=True)):
        kept = set_aside_file(home, path, WAITS_FOR_ANSWER, question)
        return Uploaded(question=question, waiting_id=str(kept.relative_to(home.root)))
    return _uploaded(import_file(home, path, options))


def answer(home: Home, answers: Answers) -> Uploaded:
    """Import a waiting file with all the answers so far, unless it raises one more question."""
    options = Options(home.zone, from_inbox=True, date_order=answers.date_order, me=(answers.me,) if answers.me else ())
    with home.lock("answers"):
        path = _waiting_file(home, answers.id)
        if question := question_before_import(home, path, options, asks_sender=answers.me is None):
            if not answers.date_order:  # Else the stored question stays, since its answer is not stored.
                write_cause(path, "\n".join(read_cause(path)[0]), question)
            return Uploaded(question=question, waiting_id=answers.id)
        if not _is_upload(path):
            return _uploaded(take_again(home, path, options))
        uploaded = _uploaded(import_file(home, path, options))
        _delete(path)  # The owner has the original, and this copy is not masked.
        return uploaded


def cancel_upload(home: Home, waiting_id: str) -> None:
    """Delete the server's copy of an upload. A file that came by the inbox may be the only copy, and is refused."""
    with home.lock("answers"):
        path = _waiting_file(home, waiting_id)
        if not _is_upload(path):
            raise LifelogError("That file was not uploaded, so it is kept.")
        _delete(path)


def _is_upload(path: Path) -> bool:
    return read_cause(path)[0] == [WAITS_FOR_ANSWER]


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    cause_file(path).unlink(missing_ok=True)


def _waiting_file(home: Home, failure_id: str) -> Path:
    for path, failure in set_aside(home).items():
        if failure.id == failure_id:
            return path
    raise NotFoundError("That file no longer waits for an answer.")


def _uploaded(report: ImportReport) -> Uploaded:
    if not report.read:
        raise QuestionError(report.failure or f"Nothing went in. {report}", report.question)
    problems = [*report.problems, *([report.failure] if report.failure else [])]
    return Uploaded(
        format=report.format,
        read=report.read,
        new=report.new,
        forgotten=report.forgotten,
        blocked=report.blocked,
        unreadable=report.bad,
        started=report.started,
        problems=problems + [f"{what}: {count:,}" for what, count in report.missed.items()],
        remarks=list(dict.fromkeys(report.remarks)),
        chunk_ids=report.chunk_ids,
        uids=[event.uid for event in (report.earliest, report.latest) if event],
    )
