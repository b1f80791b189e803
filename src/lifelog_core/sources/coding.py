"""Coding: a stretch of one agent session, or a day of one repository's commits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on, newest_texts, sent_order
from lifelog_core.event_payloads import folder_name
from lifelog_core.handover import handover_of
from lifelog_core.paragraphs import first_line
from lifelog_core.records import OWNER, Event
from lifelog_core.routing import Lane, Route, revised_uid, route_as_time_use
from lifelog_core.source_declarations import EpisodeKind, EventType, JournalSection, Source
from lifelog_core.time_use.observations import SESSION_GAP, Observation
from lifelog_core.time_use.records import Highlight
from lifelog_core.words import clipped

_EPISODE_GAP = timedelta(hours=1)
_AGENT = "Claude"


def _route_turn(event: Event) -> Route:
    return replace(route_as_time_use(event, Lane.TEXT), about=revised_uid(event))


PROMPT, REPLY, ACTION = _SESSION_TYPES = tuple(
    EventType(name, ("session", "cwd", "branch", "order", "text", "queued", "revises"), _route_turn)
    for name in ("prompt", "reply", "action")
)
TITLE = EventType("title", ("session", "title", "custom"))
COMMIT = EventType("commit", ("repository", "commit", "message"), lambda _: Route((Lane.TEXT, Lane.ACTIVITY)))
CODING = EpisodeKind(
    "coding",
    JournalSection("Work", "coding session", 40, ("Công việc", "phiên lập trình")),
    project_work=True,
    summarized_by_ends=True,
    highlighted_sources=("git",),
    names_people=False,  # Its names and terms are the code's, not the owner's.
    stated_facts=False,
    without_quotes=lambda draft: replace(draft, title=draft.details["project"], details=draft.details | {"gist": ""}),
)


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    by_session: dict[str, list[list[Event]]] = defaultdict(list)
    for event in sorted(events_on(events, day, zone, *_SESSION_TYPES), key=sent_order):
        stretches = by_session[event.text("session")]
        if not stretches or event.ts - stretches[-1][-1].ts >= _EPISODE_GAP:
            stretches.append([])
        stretches[-1].append(event)
    titles = sorted(
        events_on(events, day, zone, TITLE), key=lambda title: (title.payload.get("custom") is True, title.ts)
    )
    for session, stretches in by_session.items():
        own_titles = [title for title in titles if title.text("session") == session]
        yield from (_session_draft(stretch, own_titles) for stretch in stretches if _has_text(stretch))
    by_project: dict[str, list[Event]] = defaultdict(list)
    for commit in events_on(events, day, zone, COMMIT, holding="message"):
        by_project[folder_name(commit.text("repository"))].append(commit)
    yield from (_commits_draft(project, commits) for project, commits in by_project.items())


def _commits_draft(project: str, commits: list[Event]) -> EpisodeDraft:
    gist = "committed: " + "; ".join(commit.text("message").partition("\n")[0] for commit in commits[::-1][:10])
    said = [DraftTurn(commit, OWNER, f"{commit.text('message')} ({commit.text('commit')[:8]})") for commit in commits]
    return EpisodeDraft(CODING.name, f"Commits to {project}", said, {"project": project, "gist": clipped(gist, 300)})


def _has_text(events: Iterable[Event]) -> bool:
    return any(event.text("text").strip() for event in events)


def _said(stretch: Sequence[Event]) -> Iterator[DraftTurn]:
    """Each turn in its newest text. A queued prompt that was stored from both of its records is said once."""
    texts = newest_texts(stretch)
    prompts = [event for event in stretch if PROMPT.has(event) and event.uid in texts]
    # Of the two records, only the one of the queue itself has no folder.
    removed = Counter(event.text("text") for event in prompts if not event.text("cwd"))
    for event in stretch:
        if event.payload.get("queued") is True and removed[event.text("text")]:
            removed[event.text("text")] -= 1
        elif texts.get(event.uid, "").strip():
            yield DraftTurn(event, OWNER if PROMPT.has(event) else _AGENT, texts[event.uid])


def _session_draft(stretch: list[Event], titles: list[Event]) -> EpisodeDraft:
    # An agent moves into subfolders as it works.
    folder = min((event.text("cwd") for event in stretch if event.text("cwd")), key=len, default="")
    project = folder_name(folder)
    said = list(_said(stretch))
    asked = next((turn.text for turn in said if turn.speaker == OWNER), "")
    title = titles[-1].text("title") if titles else clipped(asked, 80)
    draft = EpisodeDraft(CODING.name, ": ".join(filter(None, [project, title])), said, unsaid=[*stretch, *titles])
    report = handover_of(draft.turns()).report
    answer = report.text if report else next((event.text("text") for event in stretch if REPLY.has(event)), "")
    details = {
        "project": project,
        "folder": folder,
        "branch": next(filter(None, (event.text("branch") for event in reversed(stretch))), ""),
        "gist": " → ".join(filter(None, [title, clipped(answer, 200)])),
    }
    return replace(draft, details=details)


def highlights(events: Sequence[Event]) -> Iterator[Highlight]:
    for commit in filter(COMMIT.has, events):
        yield Highlight("commit", commit.ts, first_line(commit.text("message")), folder_name(commit.text("repository")))


def sessions(events: Iterable[Event]) -> Iterator[Observation]:
    """The time spent in agent sessions, each named by its folder."""
    by_session = defaultdict(list)
    for event in events:
        if event.type in (PROMPT.name, REPLY.name, ACTION.name) and not event.text("revises"):
            by_session[event.text("session")].append(event)
    for session in by_session.values():
        folder = ""
        for event, following in pairwise(session):
            folder = event.text("cwd") or folder
            if following.ts - event.ts <= SESSION_GAP:
                yield Observation(session[0].ts.timestamp(), event.ts.timestamp(), following.ts.timestamp(), folder)


SOURCE = Source((*_SESSION_TYPES, TITLE, COMMIT), (CODING,), drafts, highlights)
