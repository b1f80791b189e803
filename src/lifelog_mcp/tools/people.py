from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import reply


def tool(
    access: Access, name: Annotated[str, Field(description="A name or a whole word of one, a handle, or `me`.")]
) -> CallToolResult:
    """Who someone is: the conversations, meetings and chats with them, who else was there, current facts and open
    commitments. If several people match they are listed: ask again with a whole name.
    """
    from lifelog_recall.graph.people import people

    found = people(access.home, name, access.kinds)
    return reply(found.text, found)
