from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import clip, reply

_PAGE_CHARACTERS = 16_000
_PAGE_TURNS = 100


def tool(
    access: Access,
    id: Annotated[str, Field(description="An episode id from any other tool.")],
    first_turn: int | None = None,
    last_turn: int | None = None,
    first_character: Annotated[int, Field(ge=0, description="Where to go on in a first turn that was cut.")] = 0,
) -> CallToolResult:
    """Read one conversation, meeting, chat or article word for word. To see the context of a search passage, ask for a
    few turns on each side of it. A long episode comes in pages.
    """
    from lifelog_recall.episodes import episode

    found = episode(access.home, id, first_turn, last_turn, access.kinds)
    turns, found.turns, room, more = found.turns, [], _PAGE_CHARACTERS, ""
    for turn in turns:
        start = 0 if found.turns else min(first_character, len(turn.text))
        size = len(turn.text) - start
        if found.turns and (size > room or len(found.turns) == _PAGE_TURNS):
            more = f"More: first_turn={turn.n}, of {found.turn_count}"
            break
        found.turns.append(turn)
        clip(turn, room, start)
        if size > room:
            more = f"More: first_turn={turn.n}, first_character={start + room}"
            break
        room -= size
    return reply(found.text, found, more if turns else f"No turns there: it has {found.turn_count}.")
