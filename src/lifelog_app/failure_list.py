"""What has failed, by name and date, and which failures the owner has dismissed."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from lifelog_app.uploading import WAITS_FOR_ANSWER
from lifelog_core.errors import NotFoundError
from lifelog_core.ids import digest, point_of
from lifelog_core.questions import Question
from lifelog_core.records import Failure
from lifelog_resources.current_episodes import find_transcript
from lifelog_resources.decisions.failures import DISMISSED, dismissals
from lifelog_resources.home import Home
from lifelog_resources.storage.failed_files import read_cause, set_aside
from lifelog_resources.storage.stamps import ALL_TIME


class NamedFailure(BaseModel):
    id: str
    kind: Literal["file", "recording", "episode", "step"]
    name: str = Field(description="A file's name, an episode's title or an asset's name. It may be empty.")
    day: date | None
    at: datetime | None = None
    causes: list[str]
    episode_id: str | None = None
    question: Question | None = None
    is_upload: bool = Field(default=False, description="Whether it is an upload that only waits for an answer.")
    is_dismissed: bool = False


def list_failures(home: Home) -> list[NamedFailure]:
    """Newest first. A dismissed one that fails for another cause is no longer dismissed."""
    dismissed = dismissals(home)
    failed = {failure.id: (partition, asset, failure) for partition, asset, failure in home.stamps.failures()}
    failures = [*_failed_files(home), *(_named(home, *found) for found in failed.values())]
    for failure in failures:
        failure.is_dismissed = dismissed.get(_key(failure), False)
    return sorted(failures, key=lambda failure: failure.day or date.max, reverse=True)


def dismiss(home: Home, failure_id: str, is_dismissed: bool) -> None:
    """Only the list changes: what failed is kept, and can still be tried again."""
    if not (failure := next((listed for listed in list_failures(home) if listed.id == failure_id), None)):
        raise NotFoundError("That is no longer failing.")
    home.decide(DISMISSED, key=_key(failure), dismissed=is_dismissed)


def _key(failure: NamedFailure) -> str:
    """A digest, since a file's name and its cause must not outlive a forget."""
    return digest(failure.id, *failure.causes)


def _failed_files(home: Home) -> Iterator[NamedFailure]:
    for path, failure in set_aside(home).items():
        try:
            causes, question = read_cause(path)
            at = datetime.fromtimestamp(int(path.stat().st_ctime), home.zone)
        except FileNotFoundError:  # It is being tried again.
            continue
        yield NamedFailure(
            id=failure.id,
            kind="file",
            name=path.name,
            day=at.date(),
            at=at,
            causes=causes,
            question=question,
            is_upload=causes == [WAITS_FOR_ANSWER],
        )


def _named(home: Home, partition: str, asset: str, failure: Failure) -> NamedFailure:
    named = NamedFailure(
        id=failure.id,
        kind="step",
        name=asset,
        day=None if partition == ALL_TIME else date.fromisoformat(f"{partition}-01"[:10]),
        causes=[failure.cause],
    )
    try:
        item, _ = point_of(failure.id)
    except NotFoundError:
        return named
    if chunk := home.ledger.chunk(item):
        named.kind, named.name = "recording", str(chunk.metadata.get("file_name") or "")
        named.at = chunk.started_at.astimezone(home.zone)
    elif transcript := find_transcript(home, failure.id):
        episode = transcript.episode
        named.kind, named.name, named.episode_id = "episode", episode.title, episode.id
        named.at = episode.started_at.astimezone(home.zone)
    return named
