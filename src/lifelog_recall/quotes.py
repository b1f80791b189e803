"""Turns as an answer quotes them: with names joined, times in the owner's zone, and a line of text for each."""

from collections.abc import Sequence
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from lifelog_core.days import shown
from lifelog_core.records import Turn
from lifelog_resources.decisions.names import Names
from lifelog_resources.owner_clock import OwnerClock

AWAY = "The same moment by the clock where the owner was, if that was not the home zone's."


def only_if_set(description: str, default: object = None) -> Any:
    return Field(default, description=description, exclude_if=lambda value: value is default)


class QuotedTurn(BaseModel):
    n: int
    ts: str
    local_ts: str | None = only_if_set(AWAY)
    speaker: str
    text: str
    uid: str | None = only_if_set("The event that it was made from.")
    chunk_id: str | None = only_if_set("The audio file that it was spoken in.")
    start: float | None = only_if_set("Seconds from the start of that file.")
    end: float | None = only_if_set("Seconds from the start of that file.")
    marked: bool = only_if_set("Whether the owner pressed the mark button here.", False)


def quoted(turn: Turn, names: Names, zone: ZoneInfo, clock: OwnerClock | None = None) -> QuotedTurn:
    return QuotedTurn(
        n=turn.n,
        ts=shown(turn.ts, zone),
        local_ts=(clock or names.clock).shown_if_away(turn.ts),
        speaker=names.speaker(turn.speaker),
        text=turn.text,
        uid=turn.uid,
        chunk_id=turn.chunk_id,
        start=turn.start,
        end=turn.end,
        marked=turn.marked,
    )


def one_line(text: str) -> str:
    return " ".join(text.split())


def heading(
    episode_id: str, kind: str, started_at: str, title: str, place: str, agent_title_id: str | None = None
) -> str:
    about = [f"{started_at[:10]} {started_at[11:16]}", kind, title and f'"{title}"', place and f"at {place}"]
    line = one_line(f"## {' '.join(about)} (episode {episode_id})")
    return f"{line} (title by an agent; id {agent_title_id})" if agent_title_id else line


def turn_lines(turns: Sequence[QuotedTurn], started_at: str) -> list[str]:
    """A turn's later lines are indented, so that no quoted text can pass for a heading or another turn."""
    lines = []
    for turn in turns:
        ts = turn.local_ts or turn.ts
        when = ts[11:16] if ts[:10] == started_at[:10] else f"{ts[:10]} {ts[11:16]}"
        who = f" {one_line(turn.speaker)}" if turn.speaker else ""
        text = "\n    ".join(line for line in turn.text.splitlines() if line.strip())
        lines.append(f"[{turn.n}] {when}{who}{' (marked)' if turn.marked else ''}: {text}")
    return lines
