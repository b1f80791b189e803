"""Dates as people say them, in English and Vietnamese, resolved against the day they were said."""

import re
from datetime import date, datetime

from dateutil import parser
from dateutil.relativedelta import relativedelta

from lifelog_core.days import DAY, monday_of
from lifelog_core.words import plain

_DAYS = {
    "day after tomorrow|ngay kia|ngay mot": 2,
    "hom kia|day before yesterday": -2,
    "tomorrow|mai": 1,
    "yesterday|last night|(?:hom|toi|dem) qua": -1,
    "today|tonight|this (?:morning|afternoon|evening)|(?:hom|sang|trua|chieu|toi) nay": 0,
}
_WEEKDAYS = (
    "monday|thu (?:hai|2)",
    "tuesday|thu (?:ba|3)",
    "wednesday|thu (?:tu|4)",
    "thursday|thu (?:nam|5)",
    "friday|thu (?:sau|6)",
    "saturday|thu (?:bay|7)|weekend|cuoi tuan",
    "sunday|chu nhat",
)
_UNITS = {"day": "days", "ngay": "days", "week": "weeks", "tuan": "weeks", "month": "months", "thang": "months"}
_UNITS |= {"year": "years", "nam": "years"}
_NUMBERS = {"a": 1, "an": 1} | {
    word: number
    for words in ("one two three four five six seven eight nine ten", "mot hai ba bon nam sau bay tam chin muoi")
    for number, word in enumerate(words.split(), 1)
}
_UNIT = "|".join(_UNITS)
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"


def said_date(phrase: str, said: date, ahead: bool) -> date | None:
    """`ahead` says that "Friday" or "in May" is the coming one, as for a promise, and not the last one."""
    text = " ".join(plain(phrase[:80]).split())
    try:
        day = _calendar(text, said, ahead) or _weekday(text, said, ahead) or _relative(text, said)
    except (ValueError, OverflowError):
        return None
    return day if day and 1900 <= day.year <= 2999 else None


def _calendar(text: str, said: date, ahead: bool) -> date | None:
    if iso := re.search(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(iso[0])
    year = re.search(r"\b(?:19|20)\d\d\b", text)
    if month := re.search(r"(?:(\d\d?) )?thang (\d\d?)\b|ngay (\d\d?)/(\d\d?)", text):
        day = date(int(year[0]) if year else said.year, int(month[2] or month[4]), int(month[1] or month[3] or 1))
    elif re.search(_MONTH, text):
        day = parser.parse(text, default=datetime(said.year, said.month, 1), fuzzy=True).date()  # noqa: DTZ001
    else:
        return date(int(year[0]), 1, 1) if year else None
    if year or day.month == said.month:
        return day
    ahead = "next" in text or (ahead and "last" not in text)
    return day + relativedelta(years=(day < said) if ahead else -(day > said))


def _weekday(text: str, said: date, ahead: bool) -> date | None:
    for number, names in enumerate(_WEEKDAYS):
        if re.search(rf"\b(?:{names})\b", text):
            this_week = monday_of(said) + number * DAY
            if re.search("next|tuan (?:sau|toi)", text):
                return this_week + 7 * DAY
            if re.search("last week|tuan (?:truoc|roi)", text):
                return this_week - 7 * DAY
            if "last" in text or not ahead:
                return this_week - 7 * DAY * (this_week > said or (this_week == said and "last" in text))
            return this_week + 7 * DAY * (this_week < said)
    return None


def _relative(text: str, said: date) -> date | None:
    for names, days in _DAYS.items():
        if re.search(rf"\b(?:{names})\b", text):
            return said + days * DAY
    counted = re.search(rf"\b(\d+|{'|'.join(_NUMBERS)}) ({_UNIT})s?\b", text)
    unit = re.search(rf"\b({_UNIT})\b", text)
    back = re.search(r"\b(?:ago|last|truoc|ngoai|roi|cach day)\b", text)
    if counted and (back or re.search(r"\b(?:in|within|nua|sau|trong|from now)\b", text)):
        count, name = int(_NUMBERS.get(counted[1], counted[1])), counted[2]
    elif unit and (back or re.search(r"\b(?:next|sau|toi)\b", text)):
        count, name = 1, unit[1]
    else:
        return None
    return said + relativedelta(**{_UNITS[name]: -count if back else count})  # type: ignore[arg-type]
