from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import reply


def tool(
    access: Access,
    date: Annotated[str | None, Field(description="YYYY-MM-DD, or words such as `next week`. Else today.")] = None,
    days: Annotated[int | None, Field(description="Else seven, or those of the period.")] = None,
) -> CallToolResult:
    """The coming days: calendar events, commitments that fall due, and birthdays. Call it before saying that the
    owner is free.
    """
    from lifelog_recall.agenda import agenda

    found = agenda(access.home, date, days, access.kinds)
    return reply(found.text, found)
