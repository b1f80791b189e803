"""How far an uploaded file has come. Only what happened to its own items counts."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from lifelog_core.chunk_metadata import is_undated
from lifelog_core.days import DAY, day_of
from lifelog_core.records import Chunk, Event
from lifelog_core.sources import type_of
from lifelog_resources.catalog.entries import SPEECH_MODEL_TABLES, downstream_of
from lifelog_resources.catalog.pending import pending_days
from lifelog_resources.current_episodes import changed_days, find_transcript, stored_transcripts
from lifelog_resources.home import Home
from lifelog_resources.index.windows import WINDOWS
from lifelog_resources.ledger.lookups import arrival_order
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.storage.stamps import is_partition_failure

State = Literal["failed", "pending", "searchable", "silent", "forgotten"]
_WORST_FIRST: tuple[State, ...] = ("failed", "pending", "searchable", "silent", "forgotten")


class Outcome(BaseModel):
    state: State
    cause: str = ""
    episode_id: str | None = None
    first_day: date | None = None
    last_day: date | None = None
    began: datetime | None = Field(default=None, description="For a single recording: its start, by the owner's clock.")
    time_from: str = Field(default="", description="How that start is known.")
    is_time_guessed: bool = False


def outcome_of(home: Home, chunk_ids: Sequence[str], uids: Sequence[str]) -> Outcome:
    """`uids` are those of the file's earliest and latest events. A file of several items is as far as its worst."""
    chunks = list(filter(None, map(home.ledger.chunk, chunk_ids)))
    outcomes = [_of_recording(home, chunk) for chunk in chunks]
    if events := home.ledger.events_by_uid(uids):
        outcomes.append(_of_events(home, sorted(events, key=lambda event: event.ts)))
    if len(outcomes) < 2:
        return outcomes[0] if outcomes else Outcome(state="forgotten")
    worst = min(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.state))
    days = [day for outcome in outcomes for day in (outcome.first_day, outcome.last_day) if day]
    return Outcome(
        state=worst.state, cause=worst.cause, episode_id=worst.episode_id, first_day=min(days), last_day=max(days)
    )


def _unindexed_days(home: Home, first: date, last: date) -> set[date]:
    return {pending.day for pending in pending_days(home, first, last) if WINDOWS.name in pending.assets}


def _failure(home: Home, items: Collection[str], days: Collection[date], needs_speech: bool) -> str:
    """The cause of one of these items' own failure, or of a failure of a table that they have to pass through."""
    for partition, asset, failure in home.stamps.failures():
        is_on_the_way = WINDOWS.name in downstream_of(asset) and (needs_speech or asset not in SPEECH_MODEL_TABLES)
        if is_partition_failure(failure):
            is_theirs = partition in map(str, days)
        else:
            item_id = failure.id.split("-")[0]  # An episode's id is its first item's, a hyphen and an offset.
            is_theirs = item_id in items
        if is_on_the_way and is_theirs:
            return failure.cause
    return ""


def _of_recording(home: Home, chunk: Chunk) -> Outcome:
    first, last = day_of(chunk.started_at, home.zone), day_of(chunk.ended_at, home.zone)
    unindexed = _unindexed_days(home, first, last)
    position = arrival_order(home.ledger, [chunk.id]).get(chunk.id, 0)
    heard_in = [
        transcript
        for day in (first - DAY, first, last)  # An episode is stored in the day on which it began.
        for transcript in stored_transcripts(home, day)
        if any(turn.chunk_id == chunk.id for turn in transcript.turns)
    ]
    stamp = home.stamps.of(str(first)).get(WINDOWS.name)
    was_indexed = not unindexed or bool(stamp and stamp.digest and not stamp.failed and stamp.position >= position)
    state: State
    if cause := _failure(home, [chunk.id], () if heard_in and was_indexed else unindexed, needs_speech=True):
        state = "failed"
    elif heard_in and was_indexed:
        state = "searchable"
    else:
        state = "pending" if unindexed or first > home.today() else "silent"
    away = OwnerClock(home).of_episode("conversation", chunk.started_at, chunk.ended_at).shown_if_away(chunk.started_at)
    return Outcome(
        state=state,
        cause=cause,
        episode_id=heard_in[0].episode.id if heard_in else None,
        first_day=first,
        last_day=last,
        began=datetime.fromisoformat(away) if away else chunk.started_at.astimezone(home.zone),
        time_from=str(chunk.metadata.get("time_from", "")),
        is_time_guessed=is_undated(chunk),
    )


def _of_events(home: Home, events: Sequence[Event]) -> Outcome:
    first, last = day_of(events[0].ts, home.zone), day_of(events[-1].ts, home.zone)
    unindexed = _unindexed_days(home, first, last)
    if not any(event.text("sha256") and type_of(event).raw_file_source for event in events):
        unindexed -= set(changed_days(home, WINDOWS.name))  # Search reads these days' text straight from the ledger.
    cause = _failure(home, [event.id for event in events], unindexed, needs_speech=False)
    transcript = find_transcript(home, events[-1].id)
    return Outcome(
        state="failed" if cause else "pending" if unindexed else "searchable",
        cause=cause,
        episode_id=transcript.episode.id if transcript else None,
        first_day=first,
        last_day=last,
    )
