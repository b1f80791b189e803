"""The days that a question speaks of, in English or Vietnamese.

General date parsers take "may", "march", "sat" and most Vietnamese syllables for dates wherever they stand, and give a
moment where a search needs a span.
"""

import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from lifelog_core.days import DAY, FIRST_DAY, monday_of
from lifelog_resources.index.terms import unmarked

Span = tuple[date, date]
"""The first and the last day."""
_Reading = Callable[[re.Match[str], date], list[Span]]

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_VI_WEEKDAYS = [
    "thu (?:hai|2)",
    "thu (?:ba|3)",
    "thu (?:tu|4)",
    "thu (?:nam|5)",
    "thu (?:sau|6)",
    "thu (?:bay|7)",
    "chu nhat",
]
_COUNTS = {
    word: number
    for words in ("one two three four five six seven eight nine ten", "mot hai ba bon nam sau bay tam chin muoi")
    for number, word in enumerate(words.split(), 1)
} | {"a": 1, "an": 1, "tu": 4, "gieng": 1, "muoi mot": 11, "muoi hai": 12, "chap": 12}
_UNITS = {"ngay": "day", "hom": "day", "tuan": "week", "thang": "month", "nam": "year"}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

_MONTH = f"(?P<month>{'|'.join(_MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\b\\.?)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>20\d\d)"
_THEN_YEAR = rf"(?:(?:,? ?| of ){_YEAR}|(?: of)? (?P<which>last|this) year)?"
_VI_MONTH = (
    r"thang (?P<month>\d\d?|muoi mot|muoi hai|mot|gieng|hai|ba|tu|nam(?! (?:20|nay|ngoai))|bay|tam|chin|muoi|chap)"
)
_VI_YEAR = rf"(?:(?:[/-]|,? (?:nam )?){_YEAR}| nam (?P<which>ngoai|truoc|nay))?"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_WEEKDAY = f"(?P<weekday>{'|'.join(_WEEKDAYS + _VI_WEEKDAYS)})"
_UNIT = "(?P<unit>day|week|month|year)s?"
_VI_UNIT = f"(?P<unit>{'|'.join(_UNITS)})"


@dataclass(frozen=True)
class Dates:
    spans: tuple[Span, ...]
    """Newest first. "In May" is every May."""
    words: frozenset[str]
    """The words that said so, without marks."""


def dates_in(question: str, today: date) -> Dates:
    text, spans, said = " ".join(unmarked(question).split()), [], []
    for pattern, reading in _READINGS:
        for match in list(pattern.finditer(text)):
            with contextlib.suppress(ValueError, OverflowError):  # Such as 31 February.
                if found := reading(match, today):
                    spans += [span for span in found if span[0] <= today]
                    said += re.findall(r"\w+", match[0])
                    text = text.replace(match[0], "|", 1)
    return Dates(tuple(sorted(set(spans), reverse=True)), frozenset(said))


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    return _COUNTS.get(word) or next(at for at, month in enumerate(_MONTHS, 1) if month.startswith(word[:3]))


def _is_current(match: re.Match[str]) -> bool:
    return match["which"] in ("this", "nay")


def _years(match: re.Match[str], today: date) -> range:
    parts = match.groupdict()
    if parts.get("year") or parts.get("which"):
        year = int(parts["year"]) if parts.get("year") else today.year - (not _is_current(match))
        return range(year, year + 1)
    return range(FIRST_DAY.year, today.year + 1)


def _whole(unit: str, day: date) -> Span:
    """The day, week, month or year that holds the day."""
    first = {"day": day, "week": monday_of(day), "month": day.replace(day=1), "year": day.replace(month=1, day=1)}[unit]
    return first, first + _length(unit, 1) - DAY


def _length(unit: str, count: int) -> relativedelta:
    return relativedelta(years=unit == "year", months=unit == "month", weeks=unit == "week", days=unit == "day") * count


def _unit(match: re.Match[str]) -> str:
    return _UNITS.get(match["unit"], match["unit"])


def _calendar(match: re.Match[str], today: date) -> list[Span]:
    def spans() -> Iterator[Span]:
        parts = match.groupdict()
        for year in _years(match, today):
            with contextlib.suppress(ValueError):
                day = date(year, _number(parts.get("month") or "1"), int(parts.get("day") or 1))
                yield _whole("day" if parts.get("day") else "month" if parts.get("month") else "year", day)

    return list(spans())


def _either_order(match: re.Match[str], today: date) -> list[Span]:
    """3/5 is the third of May or the fifth of March. Both only score higher, so neither needs ruling out."""
    pair = int(match["one"]), int(match["other"])
    days = []
    for year in _years(match, today):
        for day, month in (pair, pair[::-1]):
            with contextlib.suppress(ValueError):
                days.append(date(year, month, day))
    return [(day, day) for day in days]


def _latest_month(match: re.Match[str], today: date) -> list[Span]:
    month = _number(match["month"])
    return [_whole("month", date(today.year - (not _is_current(match) and month >= today.month), month, 1))]


def _season(match: re.Match[str], today: date) -> list[Span]:
    starts = [date(year, _SEASONS[match["season"]], 1) for year in range(FIRST_DAY.year, today.year + 1)]
    spans = [(first, first + _length("month", 3) - DAY) for first in starts if first <= today]
    if match["year"]:
        return [span for span in spans if int(match["year"]) in (span[0].year, span[1].year)]
    if match["which"]:
        return [span for span in spans if _is_current(match) or span[1] < today][-1:]
    return spans


def _weekday(match: re.Match[str], today: date) -> list[Span]:
    names = enumerate(zip(_WEEKDAYS, _VI_WEEKDAYS, strict=True))
    weekday = next(at for at, pair in names if re.fullmatch("|".join(pair), match["weekday"]))
    if match.groupdict().get("which"):
        day = monday_of(today) + (weekday - 7 * (not _is_current(match))) * DAY
    else:
        day = today - ((today.weekday() - weekday - 1) % 7 + 1) * DAY
    return [(day, day)]


def _weekend(match: re.Match[str], today: date) -> list[Span]:
    saturday = monday_of(today) + (5 if _is_current(match) and today.weekday() >= 5 else -2) * DAY
    return [(saturday, saturday + DAY)]


def _ago(match: re.Match[str], today: date) -> list[Span]:
    return [_whole(_unit(match), today - _length(_unit(match), _number(match["count"])))]


def _up_to_now(match: re.Match[str], today: date) -> list[Span]:
    return [(today - _length(_unit(match), _number(match["count"] or "1")), today)]


def _this_or_last(match: re.Match[str], today: date) -> list[Span]:
    return [_whole(_unit(match), today - _length(_unit(match), not _is_current(match)))]


def _days_back(count: int) -> _Reading:
    return lambda _, today: [_whole("day", today - count * DAY)]


# What one reading takes, no later one sees, so the more exact come first.
_READINGS: list[tuple[re.Pattern[str], _Reading]] = [
    (re.compile(rf"(?<![\w/.-])(?:{pattern})(?![\w/]|[.-]\w)"), reading)
    for pattern, reading in (
        (rf"{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?", _calendar),
        (rf"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.]{_YEAR}", _either_order),
        (rf"(?:ngay|hom) {_DAY}[/-](?P<month>\d\d?)", _calendar),
        (r"on (?P<one>\d\d?)/(?P<other>\d\d?)", _either_order),
        (rf"(?:ngay )?{_DAY} {_VI_MONTH}{_VI_YEAR}", _calendar),
        (rf"{_DAY}(?: of)? {_MONTH}{_THEN_YEAR}", _calendar),
        (rf"{_MONTH} {_DAY}{_THEN_YEAR}", _calendar),
        (rf"{_MONTH}(?:,? | of ){_YEAR}", _calendar),
        (rf"(?:in|during|of|early|late|mid|around|since|from)[ -]{_MONTH}{_THEN_YEAR}", _calendar),
        (rf"(?P<which>last|this) {_MONTH}", _latest_month),
        (rf"{_VI_MONTH}{_VI_YEAR}", _calendar),
        (
            rf"(?:(?P<which>last|this)|in|during)(?: the)? (?P<season>{'|'.join(_SEASONS)})(?:(?: of)? {_YEAR})?",
            _season,
        ),
        (rf"{_WEEKDAY}(?: of)? (?P<which>last|this) week", _weekday),
        (rf"{_WEEKDAY} tuan (?P<which>truoc|roi|nay)", _weekday),
        (rf"(?P<which>this) {_WEEKDAY}", _weekday),
        (rf"(?:last|on|hom|sang|chieu|toi) {_WEEKDAY}", _weekday),
        (rf"{_WEEKDAY} (?:vua roi|vua qua|truoc)", _weekday),
        (r"(?P<which>last|this) weekend", _weekend),
        (r"cuoi tuan (?P<which>truoc|roi|qua|vua roi|nay)", _weekend),
        (r"day before yesterday|hom kia", _days_back(2)),
        (r"yesterday|last night|(?:hom|toi|dem|chieu|sang) qua", _days_back(1)),
        (r"today|tonight|this (?:morning|afternoon|evening)|(?:hom|sang|trua|chieu|toi) nay", _days_back(0)),
        (rf"{_COUNT} {_UNIT} ago", _ago),
        (rf"{_COUNT} {_VI_UNIT} truoc", _ago),
        (rf"cach day {_COUNT} {_VI_UNIT}", _ago),
        (rf"(?:past|last(?= {_COUNT.replace('?P<count>', '?:')} ))(?: {_COUNT})? {_UNIT}", _up_to_now),
        (rf"{_COUNT} {_VI_UNIT} (?:qua|vua qua|gan day)", _up_to_now),
        (r"(?<!the )(?P<which>last|this) (?P<unit>week|month|year)", _this_or_last),
        (r"(?P<unit>tuan|thang|nam) (?P<which>truoc|roi|qua|vua roi|ngoai|nay)", _this_or_last),
        (rf"(?:in|during|of|nam) {_YEAR}", _calendar),
    )
]
