from typing import Annotated, Literal

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.arguments import Limit, Offset
from lifelog_mcp.replies import MOST_CHARACTERS, reply


def tool(
    access: Access,
    status: Literal["open", "overdue", "done", "dismissed", "all"] = "open",
    who: Annotated[str | None, Field(description="Who owes them: a name, or `me` for the owner.")] = None,
    to: Annotated[str | None, Field(description="To whom they are owed: a name, or `me`.")] = None,
    since: Annotated[str | None, Field(description="Made on this day or later: YYYY-MM-DD, or words.")] = None,
    until: str | None = None,
    limit: Limit = 30,
    offset: Offset = 0,
) -> CallToolResult:
    """Promises and tasks: who owes what to whom and by when, the most pressing first, each with its quote. They are
    found by a small model, which misses some; one marked `suggested` is unsure.
    """
    from lifelog_recall.graph.commitments import commitments

    found = commitments(access.home, status, who, to, since, until, limit, offset, access.kinds)
    while len(found.text) > MOST_CHARACTERS and len(found.commitments) > 1:  # Else the next page would skip the cut.
        found.commitments.pop()
        found.next_offset = offset + len(found.commitments)
    return reply(found.text, found, f"More: offset={found.next_offset}, of {found.total}" if found.next_offset else "")
