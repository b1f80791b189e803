"""What a search returns."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from lifelog_core.days import DAY
from lifelog_core.sources.calendar import ALL_DAY
from lifelog_recall.graph.fact_views import CitedFact
from lifelog_recall.quotes import AWAY, QuotedTurn, heading, only_if_set, quoted, turn_lines
from lifelog_recall.search.candidate_turns import Candidate
from lifelog_resources.decisions.names import Names


class Passage(BaseModel):
    """Turns in a row of one episode."""

    episode_id: str
    kind: str
    title: str
    place: str
    started_at: str = Field(description="When its first turn was said.")
    local_started_at: str | None = only_if_set(AWAY)
    speakers: list[str]
    turns: list[QuotedTurn]
    best_turn: int | None = Field(default=None, description="In a search, the number of the turn that ranks highest.")

    @property
    def text(self) -> str:
        started_at = self.local_started_at or self.started_at
        top = heading(self.episode_id, self.kind, started_at, self.title, self.place)
        return "\n".join([top, *turn_lines(self.turns, started_at)])


class SearchAnswer(BaseModel):
    passages: list[Passage] = Field(description="Best first.")
    facts: list[CitedFact] = []
    notes: list[str] = Field(description="What the answer lacks.")
    next_offset: int | None = Field(
        default=None, description="The `offset` that gives the next best turns, if there are any."
    )

    @property
    def text(self) -> str:
        blocks = [passage.text for passage in self.passages]
        if self.facts:
            blocks.append("\n".join(["## Closest facts", *(fact.line for fact in self.facts)]))
        return "\n\n".join([*blocks, *(f"Note: {note}" for note in self.notes)])


def passages_of(chosen: Sequence[Candidate], names: Names, zone: ZoneInfo) -> list[Passage]:
    """The chosen turns come best first. Those that touch are merged, and a passage ranks as its best turn."""
    left = {(candidate.turn.episode_id, candidate.turn.n): candidate for candidate in chosen}
    passages = []
    for best in chosen:
        episode_id, n = best.turn.episode_id, best.turn.n
        if (episode_id, n) not in left:
            continue
        while (episode_id, n - 1) in left:
            n -= 1
        # A window does not know its episode's end, but an event that takes all day says so.
        start, is_all_day = best.window.started_at, ALL_DAY in best.window.turns[0].text
        turns, clock = [], names.clock.of_episode(best.window.kind, start, start + DAY if is_all_day else start)
        while candidate := left.pop((episode_id, n), None):
            turns.append(quoted(candidate.turn, names, zone, clock))
            n += 1
        passages.append(
            Passage(
                episode_id=episode_id,
                kind=best.window.kind,
                title=best.window.title,
                place=names.place(best.window.place) if best.window.place else "",
                started_at=turns[0].ts,
                local_started_at=turns[0].local_ts,
                speakers=list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker)),
                turns=turns,
                best_turn=best.turn.n,
            )
        )
    return passages
