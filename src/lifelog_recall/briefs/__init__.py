"""A brief for the morning, a meeting or a person, within a budget and with each line cited."""

import contextlib
from collections.abc import Collection, Sequence
from itertools import islice

from lifelog_core.days import DAY
from lifelog_core.errors import NotFoundError
from lifelog_core.person_names import matches
from lifelog_core.sources import kind_named
from lifelog_core.words import plain
from lifelog_recall.agenda.events import (
    event_item,
    events_during,
    events_to_come,
    meetings_naming,
    meetings_with,
    people_at,
)
from lifelog_recall.briefs.answer import Brief, within_budget
from lifelog_recall.briefs.history import history_with
from lifelog_recall.briefs.morning import morning_brief
from lifelog_recall.budget import check_budget
from lifelog_recall.episodes import visible_transcript
from lifelog_recall.graph.fact_views import FactPresenter, asked
from lifelog_recall.graph.items import Item, turn_item
from lifelog_recall.graph.people import people
from lifelog_recall.quotes import one_line
from lifelog_resources.current_episodes import Transcript
from lifelog_resources.decisions.people import Person
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.home import Home

__all__ = ["DEFAULT_BUDGET", "Brief", "brief", "meeting_brief", "person_brief"]

DEFAULT_BUDGET = 1500
_LOOKED_BACK = 14 * DAY
_NEXT_MEETINGS = 2


def brief(
    home: Home,
    about: str | None = None,
    budget: int = DEFAULT_BUDGET,
    kinds: Collection[str] | None = None,
    language: str | None = None,
) -> Brief:
    """`about` is a meeting's id or title, or a name. A person's whole name goes before a title that only holds it."""
    check_budget(budget)
    presenter = FactPresenter(home, kinds, language=language)
    if not about or not about.strip():
        return morning_brief(presenter, budget)
    about = asked(about, "a meeting or a name")
    with contextlib.suppress(NotFoundError):
        if kind_named((event := visible_transcript(home, about, kinds)).episode.kind).scheduled and event.turns:
            return meeting_brief(presenter, event, budget)
    known, titled = people(home, about, kinds), _titled(presenter, about)
    is_whole_title = titled and plain(titled.episode.title) == plain(about)
    if known.person and not is_whole_title:
        person = next(person for person in presenter.people.matching(about) if person.name == known.person.name)
        return person_brief(presenter, person, budget)
    if titled:
        return meeting_brief(presenter, titled, budget)
    if not known.matches and (invited := next(meetings_naming(presenter, about), None)):
        return meeting_brief(presenter, visible_transcript(home, invited.episode_id, kinds), budget)
    several = ", ".join(match.name for match in known.matches[:20])
    cause = (
        f"Several people match, so ask for one: {several}." if several else "No meeting and no person has that name."
    )
    return within_budget(presenter, "none", about[:80], {}, [cause, *known.notes], budget)


def _titled(presenter: FactPresenter, about: str) -> Transcript | None:
    """The next event whose title is these words, or else holds them. If none is coming, the last of two weeks."""
    recent = events_during(presenter, presenter.today - _LOOKED_BACK, presenter.today)
    for events in (events_to_come(presenter), recent[::-1]):
        fitting = [
            event
            for event in events
            if plain(event.episode.title) == plain(about) or matches(about, event.episode.title)
        ]
        if fitting:
            return min(fitting, key=lambda event: plain(event.episode.title) != plain(about))
    return None


def meeting_brief(presenter: FactPresenter, event: Transcript, budget: int = DEFAULT_BUDGET) -> Brief:
    description = (turn_item(presenter, turn, text=one_line(turn.text)[:300]) for turn in event.turns[1:3])
    when: list[Item] = [event_item(presenter, event), *description]
    title, notes = one_line(event.episode.title)[:80], presenter.gaps()
    try:
        history = history_with(presenter, people_at(presenter, event), event.episode.title)
    except GraphLostError as error:
        history, notes = {}, notes + presenter.lost(error)
    return within_budget(presenter, "meeting", title, {"when": when, **history}, notes, budget)


def person_brief(presenter: FactPresenter, person: Person, budget: int = DEFAULT_BUDGET) -> Brief:
    when: Sequence[Item] = list(islice(meetings_with(presenter, person), _NEXT_MEETINGS))
    sections = {"when": when, **history_with(presenter, [person])}
    return within_budget(presenter, "person", one_line(person.name)[:80], sections, presenter.gaps(), budget)
