"""The browser: articles that were read, and time on sites."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on
from lifelog_core.event_payloads import site_of
from lifelog_core.paragraphs import first_line, paragraphs_of
from lifelog_core.records import Event
from lifelog_core.routing import route_as_time_use
from lifelog_core.source_declarations import EpisodeKind, EventType, JournalSection, Source
from lifelog_core.time_use.observations import Observation, observation_of
from lifelog_core.time_use.records import Highlight

ARTICLE = EventType("read", ("url", "domain", "title", "byline", "text"), label="web page")
VISIT = EventType("visit", ("url", "domain", "title", "seconds", "playing", "channel"), route_as_time_use)
READING = JournalSection("Reading", "article", 50, ("Đã đọc", "bài viết"), counts_turns=False)
READ = EpisodeKind("read", READING, only_read=True, summarized_by_ends=True)

_WATCHED_SECONDS = 60
_MOST_HIGHLIGHTS = 200
_VIDEO = re.compile(
    r"youtube\.com/(?:watch|shorts|live)|youtu\.be/|vimeo\.com/\d|netflix\.com/watch|twitch\.tv/.|/videos?/"
)
_YOUTUBE = re.compile(r"(?:(?:m|music)\.)?youtube\.com|youtu\.be")
_VIDEO_ID = re.compile(r"(?:[?&]v=|/shorts/|/live/|youtu\.be/)([\w-]{11})")
_CHANNEL_PAGE = re.compile(r"youtube\.com/(@[^/?#]{1,100})")
UNKNOWN_CHANNEL = "(unknown channel)"


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    for article in events_on(events, day, zone, ARTICLE, holding="text"):
        url, site = article.text("url"), site_of(article)
        said = [DraftTurn(article, "", text) for text in [*paragraphs_of(article.text("text")), url] if text]
        title = f"{article.text('title')[:200]} ({site})" if article.text("title") else site
        yield EpisodeDraft(READ.name, title, said, {"url": url, "byline": article.text("byline")})


def highlights(events: Sequence[Event]) -> list[Highlight]:
    """The videos that were watched."""
    by_title = defaultdict(list)
    for visit in filter(VISIT.has, events):
        if _VIDEO.search(visit.text("url")):
            by_title[first_line(visit.text("title") or visit.text("url"))].append(visit)
    return [
        Highlight("video", views[0].ts, title, site_of(views[0]), round(seconds))
        for title, views in by_title.items()
        if (seconds := _seconds_covered(views)) >= _WATCHED_SECONDS
    ][:_MOST_HIGHLIGHTS]


def _seconds_covered(views: Iterable[Event]) -> float:
    """Two watchers may report one visit. `views` are in time order."""
    total, reached = 0.0, 0.0
    for view in (observation_of(event, "") for event in views):
        total, reached = total + max(view.end - max(view.start, reached), 0), max(reached, view.end)
    return total


def _video_id(visit: Event) -> str:
    found = _VIDEO_ID.search(visit.text("url")) if _YOUTUBE.fullmatch(site_of(visit)) else None
    return found[1] if found else ""


def _channel(visit: Event) -> str:
    if not _YOUTUBE.fullmatch(site_of(visit)):
        return ""
    page = _CHANNEL_PAGE.search(visit.text("url"))
    return " ".join(visit.text("channel").split())[:100] or (unquote(page[1]) if page else "")


def visits(events: Iterable[Event]) -> Iterator[Observation]:
    """A video's page names its channel only once it has loaded, so the last name given holds for all its visits."""
    own = list(filter(VISIT.has, events))
    channels = {_video_id(visit): channel for visit in own if (channel := _channel(visit))}
    for visit in own:
        channel = channels.get(video, UNKNOWN_CHANNEL) if (video := _video_id(visit)) else _channel(visit)
        yield observation_of(visit, site_of(visit))._replace(channel=channel)


def watched(events: Iterable[Event]) -> Iterator[Observation]:
    """The visits in which the extension saw a tab playing in the window that had the focus."""
    return (observation_of(event, "") for event in events if VISIT.has(event) and event.payload.get("playing") is True)


SOURCE = Source((ARTICLE, VISIT), (READ,), drafts, highlights)
