"""Rules that put apps, sites and folders in categories, and goals for those categories."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import BaseModel, Field

from lifelog_core.event_payloads import host_of
from lifelog_core.records import Event

RULE_SET, GOAL_SET = "time_rule_set", "time_goal_set"
KEEPS_OTHERS = "keeps_others"
"""Set in a goal's payload. A goal without it replaces every goal of its category."""
OTHER = "Other"
RuleKind = Literal["app", "site", "folder"]

_BUILT_IN: dict[str, dict[RuleKind, str]] = {
    "Coding": {
        "app": "claude code,code,visual studio code,cursor,zed,xcode,pycharm,intellij idea,"
        "terminal,iterm2,ghostty,warp",
        "site": "github.com,gitlab.com,stackoverflow.com,localhost",
    },
    "Communication": {
        "app": "slack,mail,messages,outlook,microsoft outlook,zalo,telegram,whatsapp,discord",
        "site": "mail.google.com,slack.com,chat.zalo.me,web.whatsapp.com,messenger.com",
    },
    "Meetings": {"app": "zoom,zoom.us,facetime,microsoft teams", "site": "meet.google.com,zoom.us"},
    "Writing": {"app": "notes,obsidian,notion,pages,microsoft word", "site": "docs.google.com,notion.so"},
    "Reading": {"app": "books,preview,kindle", "site": "wikipedia.org,arxiv.org,news.ycombinator.com,vnexpress.net"},
    "Entertainment": {"app": "spotify,music,vlc,steam", "site": "youtube.com,netflix.com,twitch.tv"},
    "Social": {"site": "facebook.com,instagram.com,tiktok.com,x.com,reddit.com,linkedin.com"},
}


class Rule(BaseModel):
    kind: RuleKind
    pattern: str = Field(max_length=500, description="An app's name, a site or a folder.")
    category: str = Field(max_length=60, description="Empty takes the rule away.")


class Goal(BaseModel):
    category: str = Field(max_length=60)
    minutes: int = Field(ge=0, le=7 * 1440, description="0 takes the goal away.")
    per: Literal["day", "week"] = "day"
    at_most: bool = False

    @property
    def key(self) -> tuple[str, str, bool]:
        """A goal replaces the one with the same key. So a category can have a floor and a ceiling, by day and week."""
        return self.category.casefold(), self.per, self.at_most


def spelled(kind: str, pattern: str) -> str:
    """A pattern in its normal form, so that two patterns that match the same things are equal."""
    pattern = unicodedata.normalize("NFC", pattern.strip()).casefold()
    if kind == "site":
        return host_of(pattern)
    if kind == "folder":
        return pattern.replace("\\", "/").rstrip("/") or pattern[:1]
    return pattern.removesuffix(".exe").removesuffix(".app")


class Rules:
    def __init__(self, decisions: Iterable[Event] = ()) -> None:
        built_in = [
            Rule(kind=kind, pattern=pattern, category=category)
            for category, kinds in _BUILT_IN.items()
            for kind, patterns in kinds.items()
            for pattern in patterns.split(",")
        ]
        own = [Rule(**decision.payload) for decision in decisions]
        latest = {(rule.kind, spelled(rule.kind, rule.pattern)): rule for rule in (*built_in, *own)}
        self._rules: dict[tuple[str, str], Rule] = {key: rule for key, rule in latest.items() if rule.category}

    def all(self) -> list[Rule]:
        return sorted(self._rules.values(), key=lambda rule: (rule.category, rule.kind, rule.pattern))

    def category(self, app: str, site: str = "", folder: str = "") -> str:
        return next((self._rules[key].category for key in _matches(app, site, folder) if key in self._rules), OTHER)


def _matches(app: str, site: str, folder: str) -> Iterator[tuple[str, str]]:
    """Longest first. A folder or a site says more than the app that shows it."""
    parts = spelled("folder", folder).split("/") if folder else []
    yield from (("folder", "/".join(parts[:size]) or "/") for size in range(len(parts), 0, -1))
    parts = site.split(".") if site else []
    yield from (("site", ".".join(parts[at:])) for at in range(len(parts)))
    yield "app", spelled("app", app)


def goals_of(decisions: Iterable[Event]) -> list[Goal]:
    latest: dict[tuple[str, str, bool], Goal] = {}
    for decision in decisions:
        goal = Goal(**decision.payload)
        if not decision.payload.get(KEEPS_OTHERS):
            latest = {key: other for key, other in latest.items() if key[0] != goal.category.casefold()}
        latest[goal.key] = goal
    return [goal for _, goal in sorted(latest.items()) if goal.minutes]
