from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import reply


def tool(
    access: Access,
    entity: Annotated[str, Field(description="A person, place, organisation, project or topic; or `me`.")],
    as_of: Annotated[str | None, Field(description="YYYY-MM-DD. Else today.")] = None,
) -> CallToolResult:
    """What was true of someone or something on a date, such as where they lived or worked then. Each fact has its
    quote and episode.
    """
    from lifelog_recall.graph.facts import facts

    found = facts(access.home, entity, as_of, access.kinds)
    return reply(found.text, found)
