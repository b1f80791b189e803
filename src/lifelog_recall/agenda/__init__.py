"""The coming days: calendar events, commitments that fall due, birthdays and anniversaries."""

from collections.abc import Collection
from datetime import date

from pydantic import BaseModel, Field

from lifelog_core.dates.typed import parse_span
from lifelog_core.days import DAY, LAST_DAY, each_day, now
from lifelog_core.errors import LifelogError
from lifelog_recall.agenda.events import AgendaEvent, event_item, events_during, last_day_of, shows_calendar
from lifelog_recall.agenda.occasions import Occasion, occasions_between
from lifelog_recall.graph.fact_views import FactPresenter, noted
from lifelog_recall.graph.items import Commitment, Item, commitment_item
from lifelog_recall.graph.statements import commitment_statement, open_commitments
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.home import Home
from lifelog_resources.schedule import Schedule

DEFAULT_DAYS = 7
MOST_DAYS = 366
_ALL_LISTED = 31


class AgendaDay(BaseModel):
    date: date
    events: list[AgendaEvent] = Field(description="One that lasts several days stands on each.")
    commitments: list[Commitment] = Field(description="The open ones that are due on this day.")
    birthdays: list[Occasion] = Field(description="Anniversaries too.")


class Agenda(BaseModel):
    first: date
    last: date
    days: list[AgendaDay] = Field(description="Past a month, only the days that have something.")
    text: str
    notes: list[str]


def agenda(
    home: Home,
    start: str | None = None,
    days: int | None = None,
    kinds: Collection[str] | None = None,
    language: str | None = None,
) -> Agenda:
    """Seven days from `start`, or from today. A `start` such as "next month" gives its own days, unless `days` does."""
    presenter = FactPresenter(home, kinds, language=language)
    first, last = parse_span((start or "").strip() or "today", presenter.names.clock.zone_at(now()), ahead=True)
    count = days if days is not None else DEFAULT_DAYS if first == last else (last - first).days + 1
    if not 1 <= count <= MOST_DAYS:
        raise LifelogError(f"An agenda covers 1 to {MOST_DAYS} days")
    last = min(first + (count - 1) * DAY, LAST_DAY)
    listed, statements, notes = agenda_days(presenter, first, last)
    listed = [day for day in listed if count <= _ALL_LISTED or statements[day.date]]
    say = presenter.say
    lines = [f"# {say('Agenda')}: {say('{} to {}', first, last)}"]
    for day in listed:
        own = [f"- {item.text.removeprefix(f'{say.day(day.date)}: ')} {item.source}" for item in statements[day.date]]
        lines += [f"## {say.day(day.date)}", *(own or [say("Nothing is planned.")])]
    return Agenda(first=first, last=last, days=listed, text=noted(lines, notes), notes=notes)


def agenda_days(
    presenter: FactPresenter, first: date, last: date
) -> tuple[list[AgendaDay], dict[date, list[Item]], list[str]]:
    """Each day, all that is on it as statements, and what the answer lacks."""
    days = {day: AgendaDay(date=day, events=[], commitments=[], birthdays=[]) for day in each_day(first, last)}
    statements: dict[date, list[Item]] = {day: [] for day in days}
    events = events_during(presenter, first, last)
    for event in events:
        item = event_item(presenter, event)
        for day in each_day(max(event.day, first), min(last_day_of(presenter, event), last)):
            days[day].events.append(item)
            statements[day].append(item)
    notes = presenter.gaps(stated_only=True) + ([] if events else _calendar_missing(presenter))
    try:
        for fact in open_commitments(presenter):
            if fact.due and fact.due in days:
                days[fact.due].commitments.append(commitment_item(presenter, fact))
                statements[fact.due].append(commitment_statement(presenter, fact))
        for occasion in occasions_between(presenter, first, last):
            days[occasion.date].birthdays.append(occasion)
            statements[occasion.date].append(occasion)
    except GraphLostError as error:
        notes += presenter.lost(error)
    return list(days.values()), statements, notes


def has_calendar(presenter: FactPresenter) -> bool:
    return shows_calendar(presenter) and bool(presenter.home.shared(Schedule).coming())


def _calendar_missing(presenter: FactPresenter) -> list[str]:
    if not shows_calendar(presenter):
        return ["The calendar is not shown here, so an empty day may not be free."]
    return [] if has_calendar(presenter) else ["No coming calendar event is known, so an empty day may not be free."]
