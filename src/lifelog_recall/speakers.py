"""Who speaks or writes in one episode, with what the owner needs to say who each is."""

from collections import defaultdict

from pydantic import BaseModel, Field

from lifelog_core.records import OWNER, VOICE_PREFIX, Turn
from lifelog_core.sources import kind_named
from lifelog_recall.episodes import visible_transcript
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home


class Speaker(BaseModel):
    key: str = Field(description="What names them in a `POST` to the same address.")
    name: str = Field(description="As the episode's turns give it.")
    is_voice: bool = Field(description="Whether they are known by their voice, and not as a sender.")
    named: bool
    me: bool
    changeable: bool = Field(description="False if the source itself says that it is the owner.")
    turn_count: int


def speakers_in(home: Home, episode_id: str) -> list[Speaker]:
    """In the order of their first turn. Empty for a kind in which nobody takes part, such as an article."""
    transcript, names = visible_transcript(home, episode_id, None), Names(home)
    kind = kind_named(transcript.episode.kind)
    if not kind.taking_part or kind.scheduled:
        return []
    turns_by_key: dict[str, list[Turn]] = defaultdict(list)
    for turn in transcript.turns:
        turns_by_key[turn.speaker].append(turn)
    return [
        Speaker(
            key=key,
            name=names.speaker(key),
            is_voice=key.startswith(VOICE_PREFIX),
            named=key == OWNER or names.is_named(key),
            me=names.is_owner(key),
            changeable=key != OWNER,
            turn_count=len(turns),
        )
        for key, turns in turns_by_key.items()
        if key
    ]
