"""What becomes of a derived row when something is forgotten. Each rule gives the row to keep, or None to drop it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import Protocol, TypeVar

from lifelog_core.facts import TOOK_PART, Fact, Trait
from lifelog_core.records import Episode, Turn
from lifelog_resources.index.windows import IndexWindow
from lifelog_resources.pictures import PictureEmbedding
from lifelog_resources.voices.table import Voice


@dataclass(frozen=True)
class Forgotten:
    """What was forgotten, and what is left of the days that it was on."""

    days: Collection[date]
    items: Collection[str]
    """The ids of the events and chunks that were erased or cut."""
    touched: set[str]
    """The ids of the episodes that held one of those items."""
    untouched: set[str]
    """The ids of the days' other episodes."""
    kept_turns: dict[str, set[int]]
    """The numbers of the turns that stay, by episode. An episode with none is left out."""

    def keeps(self, episode_id: str, turn_number: int) -> bool:
        return turn_number in self.kept_turns.get(episode_id, ())


class _OfEpisode(Protocol):
    @property
    def episode_id(self) -> str: ...


_Row = TypeVar("_Row", bound=_OfEpisode)


def by_episode(row: _Row, forgotten: Forgotten) -> _Row | None:
    """For any table with an `episode_id`: a row stays if nothing in its episode was forgotten."""
    return row if row.episode_id in forgotten.untouched else None


def of_episode(episode: Episode, forgotten: Forgotten) -> Episode | None:
    return episode if episode.id in forgotten.untouched or episode.id in forgotten.kept_turns else None


def of_turn(turn: Turn, forgotten: Forgotten) -> Turn | None:
    return turn if forgotten.keeps(turn.episode_id, turn.n) else None


def of_window(window: IndexWindow, forgotten: Forgotten) -> IndexWindow | None:
    """In a touched episode a window stays if all its turns do, unless it holds the episode's summary."""
    is_intact = all(forgotten.keeps(turn.episode_id, turn.n) for turn in window.turns)
    return window if window.episode_id in forgotten.untouched or (is_intact and not window.summary) else None


def of_picture(picture: PictureEmbedding, forgotten: Forgotten) -> PictureEmbedding | None:
    return picture if forgotten.keeps(picture.episode_id, picture.n) else None


def of_fact(fact: Fact, forgotten: Forgotten) -> Fact | None:
    if fact.episode_id in forgotten.untouched:
        return fact
    # That someone else took part still holds, though the sentence that says so may name the person who is gone.
    if fact.kind in TOOK_PART and forgotten.keeps(fact.episode_id, fact.n):
        return replace(fact, sentence="")
    return None


def of_trait(trait: Trait, forgotten: Forgotten) -> Trait | None:
    return trait if forgotten.touched.isdisjoint(trait.episodes) else None


def of_voice(voice: Voice, forgotten: Forgotten) -> Voice:
    """Every voice keeps its name. One that was heard on these days loses its clip, which may hold erased sound."""
    if not any(day in forgotten.days for day in voice.days):
        return voice
    samples = tuple(sample for sample in voice.samples if sample.chunk_id not in forgotten.items)
    return replace(voice, samples=samples, clip="")
