"""Birthdays and anniversaries, from what people said of them."""

import contextlib
import re
from collections.abc import Iterator
from datetime import date

from dateutil.relativedelta import relativedelta
from pydantic import Field

from lifelog_core.dates import due_date
from lifelog_core.days import day_of
from lifelog_core.facts import SURE
from lifelog_core.sources import kind_named, kind_names
from lifelog_core.understanding.details.candidates import DATE
from lifelog_core.understanding.details.patterns import any_of
from lifelog_core.understanding.languages import is_vietnamese
from lifelog_core.understanding.sentences import sentences_of
from lifelog_core.words import words_of
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.graph.items import Item, fact_item, turn_item, with_text
from lifelog_recall.search.unindexed import Unindexed
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.index.reader import IndexLostError, IndexReader
from lifelog_resources.index.rows import FoundWindow, WindowFilter
from lifelog_resources.index.terms import plain_terms
from lifelog_resources.index.window_store import WindowStore

OCCASION = any_of("birthday|b-?day|anniversary|sinh nhật|kỷ niệm|kỉ niệm|giỗ")
"""In a calendar event's title."""
_ANNIVERSARIES = ("anniversary", "kỷ niệm", "kỉ niệm", "ngày cưới")
_OWN_ANNIVERSARY = any_of(
    r"(?:our|my|their|wedding|\w+'s?)(?: \w+)? anniversary",
    r"k(?:ỷ|ỉ) niệm(?: \w+){0,3} (?:cưới|yêu|quen)",
    "ngày cưới",
)
_LUNAR = any_of("âm(?: lịch)?|lunar")
_NUMERIC = re.compile(r"(\d\d?)[/.-](\d\d?)(?:[/.-]\d{2,4})?")
_LEAP_YEAR = 2000
_MOST_WINDOWS = 40


class Occasion(Item):
    date: date
    who: str = Field(description="Whose birthday it is. Empty for an anniversary.")


def occasions_between(presenter: FactPresenter, first: date, last: date) -> list[Occasion]:
    """In order of their days. A date of the lunar calendar is left out, since it moves from year to year."""
    found = {}
    for yearly, who, item in (*_birthdays(presenter), *_anniversaries(presenter)):
        for day in (yearly + relativedelta(year=year) for year in range(first.year, last.year + 1)):
            if first <= day <= last:
                dated = with_text(item, f"{presenter.say.day(day)}: {item.text}")
                found[day, who] = Occasion(**dict(dated), date=day, who=who)
    return [found[key] for key in sorted(found)]


def _birthdays(presenter: FactPresenter) -> Iterator[tuple[date, str, Item]]:
    say, facts = presenter.say, presenter.stated.all(FactFilter(["fact"], presenter.kinds, predicates=["birthday"]))
    for fact in presenter.standing(facts):
        who, said_on = presenter.person_name(fact.subject), day_of(fact.said_at, presenter.home.zone)
        if who and not fact.held_until and not fact.ends and (day := _yearly(fact.value, fact.quote, said_on)):
            text = say("Birthday: {}", say.speaker(who)) + (f" ({say('unsure')})" if fact.confidence < SURE else "")
            yield day, who, with_text(fact_item(presenter, fact), text)


def _anniversaries(presenter: FactPresenter) -> Iterator[tuple[date, str, Item]]:
    """Sentences that give one with its day and month, in what was said by or to the owner."""
    home, kinds = presenter.home, map(kind_named, kind_names() if presenter.kinds is None else presenter.kinds)
    where = WindowFilter(kinds=[kind.name for kind in kinds if kind.taking_part or kind.editable])

    def windows(stored: WindowStore) -> list[FoundWindow]:
        index = home.shared(Unindexed).over(stored)
        return index.take(
            {row for said in _ANNIVERSARIES for row in index.by_phrase(plain_terms(said), where, _MOST_WINDOWS)}
        )

    with contextlib.suppress(IndexLostError):
        turns = [turn for found in home.shared(IndexReader).read(windows) for turn in found.window.turns]
        for sentence in sentences_of(sorted(turns, key=lambda turn: turn.ts)):
            written = DATE.findall(sentence.text) if _OWN_ANNIVERSARY.search(sentence.text) else []
            said_on = day_of(sentence.turn.ts, home.zone)
            if len(written) == 1 and (day := _yearly(written[0], sentence.text, said_on)):
                item = turn_item(presenter, sentence.turn, sentence.text)
                yield day, "", with_text(item, presenter.say("Anniversary: {}", item.text))


def _yearly(written: str, sentence: str, said_on: date) -> date | None:
    """The day and month that a date was written with. 3/5 is day first in Vietnamese, and else says too little."""
    if _LUNAR.search(sentence):
        return None
    if numbers := _NUMERIC.fullmatch(written.strip()):
        day, month = map(int, numbers.groups())
        if day != month and max(day, month) <= 12 and not is_vietnamese(words_of(sentence.lower())):
            return None
        with contextlib.suppress(ValueError):
            return date(_LEAP_YEAR, month, day) if month <= 12 else date(_LEAP_YEAR, day, month)
        return None
    return due_date(re.sub(r"\bthg ?", "tháng ", written), said_on) if DATE.search(written) else None
