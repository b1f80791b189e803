"""The morning brief: today's agenda, what is due, who waits for a reply, and the birthdays that are near."""

from collections.abc import Iterator
from datetime import date

from lifelog_core.days import DAY
from lifelog_core.facts import SURE
from lifelog_recall.agenda.events import event_item, events_during, events_to_come
from lifelog_recall.agenda.occasions import OCCASION, occasions_between
from lifelog_recall.briefs.answer import Brief, within_budget
from lifelog_recall.briefs.waiting import unanswered
from lifelog_recall.graph.commitments import PRESSING
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.graph.items import Item
from lifelog_recall.graph.statements import commitment_statement, open_commitments
from lifelog_resources.graph.database import GraphLostError

_NEAR = 7 * DAY


def morning_brief(presenter: FactPresenter, budget: int) -> Brief:
    today, notes = presenter.today, presenter.gaps(presenter.today - _NEAR, stated_only=True)
    events = (event_item(presenter, event) for event in events_during(presenter, today, today))
    sections: dict[str, list[Item]] = {
        "agenda": [event for event in events if not event.declined],
        "due": [],
        "waiting": unanswered(presenter),
    }
    try:
        sections["due"] = list(_due(presenter))
        sections["occasions"] = [item for _, item in occasions_ahead(presenter, today + _NEAR)]
    except GraphLostError as error:
        notes += presenter.lost(error)
    sections["occasions"] = [item for item in sections.get("occasions", ()) if item not in sections["agenda"]]
    title = presenter.say("Morning brief, {}", presenter.say.day(today))
    return within_budget(presenter, "morning", title, sections, notes, budget)


def _due(presenter: FactPresenter) -> Iterator[Item]:
    """Due today or tomorrow, then overdue, the most recent first. What is unsure is not told once it is overdue."""
    today = presenter.today
    dated = [(fact.due, fact) for fact in open_commitments(presenter) if fact.due]
    for due, fact in sorted(dated, key=lambda pair: (pair[0] < today, abs(pair[0] - today))):
        if today - PRESSING <= due <= today + DAY and (due >= today or fact.confidence >= SURE):
            yield commitment_statement(presenter, fact)


def occasions_ahead(presenter: FactPresenter, last: date) -> list[tuple[date, Item]]:
    """The birthdays and anniversaries from today to `last`: those that were told of, and those in the calendar."""
    told = occasions_between(presenter, presenter.today, last)
    dated: list[tuple[date, Item]] = [(occasion.date, occasion) for occasion in told]
    for event in events_to_come(presenter):
        title = event.episode.title
        is_told = any(occasion.date == event.day and occasion.who and occasion.who in title for occasion in told)
        if event.day <= last and OCCASION.search(title) and not is_told:
            dated.append((event.day, event_item(presenter, event)))
    return sorted(dated, key=lambda pair: pair[0])
