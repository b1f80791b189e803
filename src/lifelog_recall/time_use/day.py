"""One day's time use, block by block, and in brief for a menu bar."""

from collections import Counter
from datetime import date

from pydantic import BaseModel

from lifelog_core.days import day_of
from lifelog_core.event_payloads import folder_name
from lifelog_core.sources.coding import COMMIT
from lifelog_core.time_use.rules import RULE_SET, Rules
from lifelog_recall.time_use.blocks import blocks_on
from lifelog_recall.time_use.report import shown_second
from lifelog_resources.home import Home


class ShownBlock(BaseModel):
    start: str
    end: str
    seconds: int
    app: str
    site: str
    folder: str
    title: str
    channel: str
    category: str


class AppToday(BaseModel):
    app: str
    seconds: int
    context: str | None = None


class Today(BaseModel):
    total_seconds: int
    commits: int
    apps: list[AppToday]
    first: str | None = None
    last: str | None = None


def ribbon(home: Home, day: date) -> list[ShownBlock]:
    rules = Rules(home.ledger.decisions(RULE_SET))
    return [
        ShownBlock(
            start=shown_second(block.start, home.zone),
            end=shown_second(block.start + block.seconds, home.zone),
            seconds=block.seconds,
            app=block.app,
            site=block.site,
            folder=block.folder,
            title=block.title,
            channel=block.channel,
            category=rules.category(block.app, block.site, block.folder),
        )
        for block in blocks_on(home, day)
    ]


def today_in_brief(home: Home) -> Today:
    """Today's time use for a menu bar. A device's token may read this, so it holds no window title."""
    day = home.today()
    blocks, by_app = ribbon(home, day), dict[str, Counter[str]]()
    for block in blocks:
        by_app.setdefault(block.app, Counter())[block.site or folder_name(block.folder)] += block.seconds
    apps = [
        AppToday(app=app, seconds=parts.total(), context=next((name for name, _ in parts.most_common() if name), None))
        for app, parts in by_app.items()
    ]
    events = home.ledger.events_of(day, home.zone)
    return Today(
        total_seconds=sum(block.seconds for block in blocks),
        commits=sum(COMMIT.has(event) and day_of(event.ts, home.zone) == day for event in events),
        apps=sorted(apps, key=lambda app_today: -app_today.seconds),
        first=blocks[0].start[11:16] if blocks else None,
        last=blocks[-1].end[11:16] if blocks else None,
    )
