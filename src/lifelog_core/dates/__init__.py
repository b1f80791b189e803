"""Dates as people say them, in English and Vietnamese. One grammar serves both directions.

General date parsers take "may", "march", "sat" and most Vietnamese syllables for dates wherever they stand, and give a
moment where a search needs a span.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from lifelog_core.dates.grammar import END_OF, START_OF, rules
from lifelog_core.dates.readings import Period
from lifelog_core.dates.vocabulary import NUMBER, compiled
from lifelog_core.days import FIRST_DAY, LAST_DAY
from lifelog_core.words import plain

DaySpan = tuple[date, date]
"""The first and the last day."""
_LONGEST_PHRASE = 80
_STRETCH = compiled(f"(?:next|within|trong(?: vòng)?) {NUMBER} \\w+|{NUMBER} (?:ngày|hôm|tuần|tháng) tới")
_SURELY_AHEAD = compiled(
    r"\w{3,6}day|tomorrow|weekend|cuối tuần|chủ nhật|thứ (?:[2-7]|ba|tư|năm|sáu|bảy|hai)|t[2-7]|mai|ngày kia|ngày mốt"
    rf"|(?:next|in) {NUMBER} \w+|{NUMBER} \w+ (?:nữa|tới)|the \d\d?(?:st|nd|rd|th)|the next (?:week|month)"
)
"""Of what is a date only where one is expected, the forms that a question seldom uses otherwise."""
_AS_A_NAME = re.compile(
    r"(?<=.)Mai\b|^Mai\b(?! (?:tôi|toi|mình|minh|em|anh|có (?:gì"
    r"|lịch|họp|hẹn))\b)|(?:với|voi|của|cua|chị|chi|cô|em) mai\b"
)
"""`Mai` is tomorrow, and a name."""


@dataclass(frozen=True)
class Dates:
    spans: tuple[DaySpan, ...]
    """Newest first. "In May" is every May."""
    words: frozenset[str]
    """The words that said so, in lower case and without marks."""
    coming: tuple[DaySpan, ...] = ()
    """The days from today on that it may mean. "On Monday" is both the last one and the next."""


def dates_in(question: str, today: date) -> Dates:
    """The days that a question speaks of. Most of its words are not dates."""
    spans: set[DaySpan] = set()
    words: set[str] = set()
    for said, periods in _readings(_normalized(question), today, ahead=False):
        if past := [period for period in periods if period.first <= today and period.last >= FIRST_DAY]:
            spans.update((period.first, period.last) for period in past)
            words.update(re.findall(r"\w+", plain(said)))
    coming = set()
    for said, periods in _readings(_normalized(_AS_A_NAME.sub("|", question)), today, ahead=True):
        if ahead := [period for period in periods if today <= period.last <= LAST_DAY]:
            coming.add((today, ahead[0].day) if is_stretch(said) else (max(ahead[0].first, today), ahead[0].last))
            words.update(re.findall(r"\w+", plain(said)))
    return Dates(tuple(sorted(spans, reverse=True)), frozenset(words), tuple(sorted(coming)))


def _readings(text: str, today: date, ahead: bool) -> Iterator[tuple[str, list[Period]]]:
    """Each date in running text, as it is written, with the periods that it may mean."""
    for rule in (rule for rule in rules() if not rule.is_too_loose and (ahead or not rule.only_in_phrase)):
        for match in list(rule.pattern.finditer(text)):
            is_date = not rule.only_in_phrase or _SURELY_AHEAD.search(match[0])
            if is_date and (periods := rule.periods(match, today, ahead)):
                text = text.replace(match[0], "|", 1)
                yield match[0], periods


def is_stretch(phrase: str) -> bool:
    """Whether it means all days up to its date, as "the next 3 days" does and "in 3 days" does not."""
    return bool(_STRETCH.search(phrase))


def due_date(phrase: str, said_on: date) -> date | None:
    """Looking forward: the day that a deadline such as "by Friday" or "t6 tuần sau" means. None if it is not clear.

    The phrase must be known to be a date, since "mai" and "sat" are taken for days in it.
    """
    return _day_of(phrase, said_on, ahead=True)


def past_date(phrase: str, said_on: date) -> date | None:
    """As `due_date`, for when something began: "Friday" is the last one, and "for three years" counts back."""
    return _day_of(phrase, said_on, ahead=False)


def _normalized(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _day_of(phrase: str, said_on: date, ahead: bool) -> date | None:
    text = _normalized(phrase[:_LONGEST_PHRASE])
    for rule in rules():
        if match := rule.pattern.search(text):
            periods = rule.periods(match, said_on, ahead)
            if not periods or periods[0].ambiguous:
                return None
            nearest, said = periods[0], text[: match.end()]
            day = nearest.last if END_OF.search(said) else nearest.first if START_OF.search(said) else nearest.day
            return day if 1900 <= day.year <= LAST_DAY.year else None
    return None
