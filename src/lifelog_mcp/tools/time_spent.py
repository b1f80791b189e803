from typing import Annotated, Literal

from mcp.types import CallToolResult
from pydantic import Field

from lifelog_mcp.access import Access
from lifelog_mcp.replies import refusal, reply


def tool(
    access: Access,
    date: Annotated[str, Field(description="YYYY-MM-DD, YYYY-MM, YYYY, or words such as `last week`.")] = "today",
    period: Literal["day", "week", "month", "year"] | None = None,
) -> CallToolResult:
    """Where the owner's hours at the computer went: by category, app, site, YouTube channel and project folder, beside
    the period before, with focus runs, parallel coding and goals. Use it for "how long did I spend on…".
    """
    from lifelog_recall.time_use.report import report_on

    if access.kinds is not None:
        return refusal("This server shows only some kinds of episode, and no time use.")
    found = report_on(access.home, date, period)
    for totals in (found, found.before):
        totals.sites, totals.folders = (dict(list(part.items())[:50]) for part in (totals.sites, totals.folders))
        totals.channels = dict(list(totals.channels.items())[:50])
    if found.period == "year":
        found.days = []
    return reply(found.text, found)
