from typing import Annotated, Literal

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import reply


def tool(
    access: Access,
    date: Annotated[str, Field(description="YYYY-MM-DD, or words such as `today` or `last week`.")] = "yesterday",
    period: Annotated[Literal["day", "week", "month"], Field(description="A week runs from Monday to Sunday.")] = "day",
    detail: Annotated[bool, Field(description="Say more of each episode.")] = False,
) -> CallToolResult:
    """The journal of a day, week or month: what happened and with whom, what was decided and what is open, with episode
    ids. Use it for "what did I do on…". For a topic or a quote, call `search` instead.
    """
    from lifelog_recall.summary import summary_of

    found = summary_of(access.home, date, period, detail, access.kinds)
    return reply(found.text, found)
