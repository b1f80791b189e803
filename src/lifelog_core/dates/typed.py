"""A date argument as people and agents type it: 2026-03-02, "last week" or "tháng sáu"."""

import re
import unicodedata
from datetime import date, tzinfo

from lifelog_core.dates import DaySpan, is_stretch
from lifelog_core.dates.grammar import rules
from lifelog_core.dates.vocabulary import compiled
from lifelog_core.days import LAST_DAY, parse_day, today
from lifelog_core.errors import LifelogError

_LONGEST = 80
_LEADING = compiled("(?:in|on|the|vào|trong|hôm|ngày) ?")


def parse_span(text: str, zone: tzinfo, *, ahead: bool = False) -> DaySpan:
    """The first and the last day that the whole text means. "June" and "Monday" are the last ones, unless `ahead`."""
    try:
        day = parse_day(text, zone)
    except LifelogError:
        if span := _span_in_words(text, today(zone), ahead):
            return span
        raise
    return day, day


def first_day(text: str, zone: tzinfo) -> date:
    return parse_span(text, zone)[0]


def last_day(text: str, zone: tzinfo) -> date:
    return parse_span(text, zone)[1]


def _span_in_words(typed: str, current: date, ahead: bool) -> DaySpan | None:
    text = " ".join(unicodedata.normalize("NFKC", typed[:_LONGEST]).casefold().replace("_", " ").split()).strip("?. ")
    text = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text)
    bare = text[leading.end() :].strip() if (leading := _LEADING.match(text)) else text
    for spelling in (text, bare, f"in {bare}"):
        for rule in rules():
            if match := rule.pattern.fullmatch(spelling):
                periods = rule.periods(match, current, ahead) or rule.periods(match, current, not ahead)
                if not periods or periods[0].ambiguous or not 1900 <= periods[0].first.year <= LAST_DAY.year:
                    return None
                return (current, periods[0].day) if is_stretch(spelling) else (periods[0].first, periods[0].last)
    return None
