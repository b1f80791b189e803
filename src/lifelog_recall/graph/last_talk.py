"""What the owner and a person last spoke of."""

import contextlib
from collections.abc import Iterable

from pydantic import BaseModel, Field

from lifelog_core.days import day_of
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.quotes import QuotedTurn, one_line, quoted, turn_lines
from lifelog_resources.ledger.lookups import point_in
from lifelog_resources.storage.day_tables import SUMMARIES, DamagedTableError

_MOST_TRIED = 10
_LINES = 3


class LastTalk(BaseModel):
    episode_id: str
    started_at: str
    topic: str = Field(description="Empty if no phrase names it.")
    turns: list[QuotedTurn] = Field(description="Its key lines, cut if they are long.")

    @property
    def lines(self) -> list[str]:
        about = one_line(f"{self.started_at[:10]} {self.topic} [{self.episode_id}]")
        return ["## Last spoke of", about, *turn_lines(self.turns, self.started_at)]


def last_talk(presenter: FactPresenter, episode_ids: Iterable[str]) -> LastTalk | None:
    """The first of these episodes that is more than small talk."""
    home = presenter.home
    for episode_id in list(episode_ids)[:_MOST_TRIED]:
        with contextlib.suppress(DamagedTableError):
            for outline in home.days.read(SUMMARIES, day_of(point_in(home.ledger, episode_id)[1], home.zone)):
                if outline.episode_id == episode_id and outline.lines:
                    lines = sorted(outline.lines[:_LINES], key=lambda line: line.n)
                    return LastTalk(
                        episode_id=episode_id,
                        started_at=presenter.time(outline.started_at),
                        topic=presenter.text(outline.topic),
                        turns=[quoted(line, presenter.names, home.zone) for line in lines],
                    )
    return None
