from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import reply


def tool(
    access: Access,
    about: Annotated[str | None, Field(description="A meeting's title or id, or a person's name.")] = None,
    budget: Annotated[int, Field(description="The most tokens.")] = 1500,
) -> CallToolResult:
    """Before a meeting or a person: what was last said and decided, what each side owes, their details and notes.
    With no `about`, the morning brief: today's agenda, what is due, and who waits for a reply.
    """
    from lifelog_recall.briefs import brief

    found = brief(access.home, about, budget, access.kinds)
    return reply(found.text, found)
