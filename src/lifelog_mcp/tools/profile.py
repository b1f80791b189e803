from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import reply


def tool(
    access: Access,
    section: Annotated[
        str | None, Field(description="patterns, people, projects, interests, background, skills or decisions.")
    ] = None,
) -> CallToolResult:
    """A portrait of the owner: what they are like, who and what matters to them, and what they decided. Each entry
    cites its episodes. With no section, gives all.
    """
    from lifelog_recall.graph.profile import profile

    found = profile(access.home, section, access.kinds)
    return reply(found.text, found)
