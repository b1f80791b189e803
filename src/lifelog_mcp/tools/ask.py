from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import reply


def tool(
    access: Access, question: Annotated[str, Field(description='In English or Vietnamese. "I" is the owner.')]
) -> CallToolResult:
    """One everyday question, answered from the right source: the agenda, commitments, a person's details, time use,
    a journal or search. A short answer comes first, then its evidence. It says when the record does not tell.
    """
    from lifelog_recall.ask import ask

    found = ask(access.home, question, access.kinds)
    return reply(found.text, found)
