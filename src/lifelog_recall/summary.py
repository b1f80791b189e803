"""The journal of a day, a week or a month, from the data so far."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date, datetime

from pydantic import BaseModel

from lifelog_core.dates.typed import parse_span
from lifelog_core.days import DAY, each_day, now, shown, start_of
from lifelog_core.errors import LifelogError
from lifelog_core.facts import Fact
from lifelog_core.journal import Journal, Outline, joined, with_names
from lifelog_core.journal_items import decisions_in, open_items_in
from lifelog_core.outlines import outlines_of
from lifelog_core.time_use.highlights import highlights_of, spent_in
from lifelog_core.time_use.slots import blocks_of
from lifelog_core.understanding.follow_ups import HORIZON
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.local_days import on_local_days
from lifelog_recall.pending_notes import pending_note
from lifelog_recall.quotes import AWAY, only_if_set
from lifelog_resources.catalog.pending import pending_days
from lifelog_resources.catalog.spans import Span
from lifelog_resources.current_episodes import LONGEST_EPISODE, current_transcripts
from lifelog_resources.decisions.names import Names
from lifelog_resources.decisions.reviews import has_reviews, with_reviewed_outlines
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.home import Home
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.rendering.journal_text import JournalText
from lifelog_resources.schedule import Schedule
from lifelog_resources.storage.day_tables import (
    DAY_JOURNAL,
    EPISODES,
    JOURNALS,
    SUMMARIES,
    TRANSCRIPTS,
    WEEK_JOURNAL,
    DamagedTableError,
)

LONGEST = 31 * DAY


class SummaryEntry(BaseModel):
    episode_id: str
    kind: str
    title: str
    summary: str
    started_at: str
    ended_at: str
    local_started_at: str | None = only_if_set(AWAY)
    local_ended_at: str | None = only_if_set(AWAY)
    place: str
    speakers: list[str]
    turn_count: int


class Summary(BaseModel):
    first: date
    last: date
    text: str
    """The journal, as Markdown."""
    episodes: list[SummaryEntry]
    notes: list[str]


def summary(
    home: Home,
    day: date,
    period: str = "day",
    detail: bool = False,
    kinds: Collection[str] | None = None,
    language: str | None = None,
) -> Summary:
    if period not in JOURNALS:
        raise LifelogError(f"The period is `day`, `week` or `month`, not {period[:20]!r}")
    return summary_between(home, *Span(period).bounds(day), detail, kinds, language)


def summary_of(
    home: Home,
    typed: str,
    period: str = "day",
    detail: bool = False,
    kinds: Collection[str] | None = None,
    language: str | None = None,
) -> Summary:
    """The journal of the days that were typed, or of the week or month that holds the first of them."""
    first, last = parse_span(typed, OwnerClock(home).zone_at(now()))
    if period != "day":
        return summary(home, first, period, detail, kinds, language)
    return summary_between(home, first, last, detail, kinds, language)


def summary_between(
    home: Home,
    first: date,
    last: date,
    detail: bool = False,
    kinds: Collection[str] | None = None,
    language: str | None = None,
) -> Summary:
    names = Names(home)
    presenter = FactPresenter(home, kinds, names)
    journal, notes = journal_between(presenter, first, last)
    journal = _with_current_items(presenter, journal, notes)
    text = JournalText(home, names, language=language).render(journal, detail) + "".join(
        f"\nNote: {note}" for note in notes
    )
    entries = [_entry(home, names, outline) for outline in journal.outlines]
    return Summary(first=first, last=last, text=text.rstrip(), episodes=entries, notes=notes)


def journal_between(presenter: FactPresenter, first: date, last: date) -> tuple[Journal, list[str]]:
    """As much of the days' journal as may be seen, and what it lacks."""
    if last - first >= LONGEST:
        raise LifelogError(f"A journal covers at most a month, and {first} to {last} is longer")
    home, clock = presenter.home, presenter.names.clock
    margin = DAY if clock.was_away_near(first, last) else 0 * DAY
    notes = pending_note(home, "transcripts", first - margin, last + margin)
    journal = _journal(home, first - margin, last + margin, notes)
    if margin:
        journal = on_local_days(home, clock, journal, first, last)
    if presenter.kinds is None:
        return journal, notes
    # The prose may speak of any episode, and time use of anything at all.
    outlines = tuple(outline for outline in journal.outlines if outline.kind in presenter.kinds)
    return replace(journal, spent=(), highlights=(), prose="", outlines=outlines), notes


def _journal(home: Home, first: date, last: date, notes: list[str]) -> Journal:
    behind = {
        pending_day.day for pending_day in pending_days(home, first, last) if DAY_JOURNAL.name in pending_day.assets
    }
    days = []
    for day in each_day(first, last):
        try:
            days.append(_day(home, day, day in behind))
        except DamagedTableError as error:
            notes.append(str(error))
    whole = joined(first, last, [*days, _to_come(home, first, last)])
    # A paragraph stands while what it tells of is unchanged. A week's tells of the days that are over.
    end = start_of(last + DAY if first == last else home.today(), home.zone)
    told = days if first == last else home.days.read(WEEK_JOURNAL, first) if whole.period == "week" else []
    prose = "".join(outline.prose for outline in told if _before(end, outline) == _before(end, whole))
    return replace(whole, prose=prose)


def _to_come(home: Home, first: date, last: date) -> Journal:
    """The calendar's events on those of the days that have not come, which the pipeline has therefore not made."""
    first = max(first, home.today() + DAY)
    events = home.shared(Schedule).beginning(first, last) if first <= last else []
    turns = [turn for event in events for turn in event.turns]
    outlines = outlines_of([event.episode for event in events], turns, home.settings.language)
    return Journal(first, last, tuple(outlines))


def _before(end: datetime, journal: Journal) -> list[Outline]:
    return [outline for outline in journal.outlines if outline.started_at < end]


def _with_current_items(presenter: FactPresenter, journal: Journal, notes: list[str]) -> Journal:
    """The period's decisions, and its commitments that are open now, with the earlier ones that press.

    Those are overdue by its end, or fall due the day after. A week or a month looks a week ahead.
    """
    zone, shown_ids = presenter.home.zone, {outline.episode_id for outline in journal.outlines}
    start, end = start_of(journal.first, zone), start_of(journal.last + DAY, zone)
    among = FactFilter(["decision", "commitment"], presenter.kinds, start - HORIZON, end + LONGEST_EPISODE)
    try:
        facts = presenter.standing(presenter.stated.all(among))
    except GraphLostError as error:
        notes += presenter.lost(error)
        return replace(journal, decisions=(), open_items=())

    def belongs(fact: Fact) -> bool:
        falls_due = fact.due and fact.due <= journal.last + (DAY if journal.period == "day" else 7 * DAY)
        return fact.episode_id in shown_ids or bool(falls_due and fact.said_at < end)

    facts = list(filter(belongs, facts))
    return replace(journal, decisions=decisions_in(facts), open_items=open_items_in(facts))


def _day(home: Home, day: date, behind: bool) -> Journal:
    stored = next(iter(home.days.read(DAY_JOURNAL, day)), Journal(day, day, ()))
    if not behind:
        return stored
    events = home.ledger.events_of(day, home.zone)
    stored = replace(
        stored, spent=spent_in(blocks_of(events, day, home.zone)), highlights=highlights_of(events, day, home.zone)
    )
    # The transcripts may be newer than the journal, which can wait on a language model.
    is_reviewed = has_reviews(home, stored.outlines)  # Its journal may then hold a title that was rejected since.
    earlier = home.days.read(SUMMARIES, day) if is_reviewed else stored.outlines
    told = {outline.episode_id: outline for outline in earlier if outline.summary}
    fresh = outlines_of(home.days.read(EPISODES, day), home.days.read(TRANSCRIPTS, day), home.settings.language)
    outlines = [
        known if (known := told.get(outline.episode_id)) and known.turns == outline.turns else outline
        for outline in fresh
    ]
    if has_reviews(home, outlines):
        outlines = list(with_reviewed_outlines(home, outlines, current_transcripts(home, day)))
    return replace(stored, outlines=tuple(outlines)) if fresh else stored


def _entry(home: Home, names: Names, outline: Outline) -> SummaryEntry:
    clock = names.clock.of_episode(outline.kind, outline.started_at, outline.ended_at)
    return SummaryEntry(
        episode_id=outline.episode_id,
        kind=outline.kind,
        title=with_names(outline.title, names.speaker),
        summary=with_names(outline.summary, names.speaker) or " … ".join(line.text for line in outline.lines[:2]),
        started_at=shown(outline.started_at, home.zone),
        ended_at=shown(outline.ended_at, home.zone),
        local_started_at=clock.shown_if_away(outline.started_at),
        local_ended_at=clock.shown_if_away(outline.ended_at),
        place=names.place(outline.place) if outline.place else "",
        speakers=list(dict.fromkeys(filter(None, map(names.speaker, outline.speakers)))),
        turn_count=outline.turns,
    )
