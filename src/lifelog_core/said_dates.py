"""Dates as people say them, in English and Vietnamese, resolved against the day they were said."""

import re
import unicodedata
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
    "today|tonight|eod|end of (?:the )?day|this (?:morning|afternoon|evening)|(?:hom|sang|trua|chieu|toi) nay": 0,
}
_WEEKDAYS = (
    "monday|mon|thu (?:hai|2)|t2|dau tuan",
    "tuesday|tues?|thu (?:ba|3)|t3",
    "wednesday|wed|thu (?:tu|4)|t4",
    "thursday|thurs?|thu (?:nam|5)|t5",
    "friday|fri|thu (?:sau|6)|t6|end of (?:the |this |next )?week",
    "saturday|sat|thu (?:bay|7)|t7|weekend|cuoi tuan",
    "sunday|chu nhat|cn",
)
_UNITS = {"day": "days", "ngay": "days", "week": "weeks", "tuan": "weeks", "month": "months", "thang": "months"}
_UNITS |= {"year": "years", "nam": "years"}
_LAST_DAY = {"days": relativedelta(), "weeks": relativedelta(weekday=6), "months": relativedelta(day=31)}
_LAST_DAY |= {"years": relativedelta(month=12, day=31)}
_NUMBERS = {"a": 1, "an": 1} | {
    word: number
    for words in ("one two three four five six seven eight nine ten", "mot hai ba bon nam sau bay tam chin muoi")
    for number, word in enumerate(words.split(), 1)
}
_UNIT = "|".join(_UNITS)
_MONTH = re.compile(
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b"
)
# With their marks, since "tháng sáu" is June and "tháng sau" is next month.
_MONTHS = ("một", "hai", "ba", "tư", "năm", "sáu", "bảy", "tám", "chín", "mười", "mười một", "mười hai")
_MONTH_IN_WORDS = re.compile(rf"(?<=tháng )(?:{'|'.join(reversed(_MONTHS))})\b")
_END = r"\b(?:end of|cuoi)\b"
_YEARS = {"last year|nam (?:ngoai|truoc)": -1, "this year|nam nay": 0, "next year|nam (?:sau|toi)": 1}
# A time of day, and the "trước" of a deadline, which does not look back as it does after its noun.
_BESIDE = re.compile(r"\b(?:at|luc) \d\d?\b(?::\d\d)?(?: ?[ap]m)?|\b\d\d?(?::\d\d)? ?[ap]m\b|^truoc (?!day)")


def said_date(phrase: str, said: date, ahead: bool) -> date | None:
    """`ahead` says that "Friday" or "in May" is the coming one, as for a promise, and not the last one."""
    text = " ".join(unicodedata.normalize("NFC", phrase[:80]).casefold().split())
    text = _BESIDE.sub("", plain(_MONTH_IN_WORDS.sub(lambda month: str(_MONTHS.index(month[0]) + 1), text)))
    try:
        day = _calendar(text, said, ahead) or _weekday(text, said, ahead) or _relative(text, said, ahead)
    except (ValueError, OverflowError):
        return None
    return day if day and 1900 <= day.year <= 2999 else None


def _calendar(text: str, said: date, ahead: bool) -> date | None:
    if iso := re.search(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(iso[0])
    written = re.search(r"\b(?:19|20)\d\d\b", text)
    spoken = (said.year + years for names, years in _YEARS.items() if re.search(names, text))
    year = int(written[0]) if written else next(spoken, 0)
    if month := re.search(r"(?:(\d\d?) )?thang (\d\d?)\b", text):
        day = date(year or said.year, int(month[2]), int(month[1] or 1))
    elif slashed := re.search(r"\b(\d\d?)/(\d\d?)\b", text):
        first, second = map(int, slashed.groups())
        if max(first, second) <= 12 and first != second and "ngay" not in text:
            return None  # Either may be the month.
        day = date(year or said.year, *((first, second) if second > 12 else (second, first)))
    elif _MONTH.search(text):
        day = parser.parse(text, default=datetime(year or said.year, 1, 1), fuzzy=True).date()  # noqa: DTZ001
    elif written:
        day = date(year, 1, 1)
        return day + relativedelta(month=12, day=31) if re.search(_END, text) else day
    else:
        return _day_of_month(text, said, ahead)
    day += relativedelta(day=31 if re.search(_END, text) else None)
    if year or day.month == said.month:
        return day
    ahead = "next" in text or (ahead and "last" not in text)
    return day + relativedelta(years=(day < said) if ahead else -(day > said))


def _day_of_month(text: str, said: date, ahead: bool) -> date | None:
    if not (found := re.search(r"\b(?:ngay|the) (\d\d?)(?:st|nd|rd|th)?\b", text)) or not 1 <= int(found[1]) <= 31:
        return None
    number = int(found[1])
    if re.search("month|thang", text):
        return (_relative(text[found.end() :], said, ahead) or said) + relativedelta(day=number)
    return said + relativedelta(months=(number < said.day) if ahead else -(number > said.day), day=number)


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


def _relative(text: str, said: date, ahead: bool) -> date | None:
    for names, days in _DAYS.items():
        if re.search(rf"\b(?:{names})\b", text):
            return said + days * DAY
    counted = re.search(rf"\b(\d+|{'|'.join(_NUMBERS)}) ({_UNIT})s?\b", text)
    unit = re.search(rf"\b({_UNIT})\b", text)
    back = re.search(r"\b(?:ago|last|truoc|ngoai|roi|cach day)\b", text)
    if counted and not ahead:
        back = back or re.search(r"\b(?:for|duoc|nay)\b", text)
    if counted and (back or re.search(r"\b(?:in|within|nua|sau|trong|from now)\b", text)):
        count, name = int(_NUMBERS.get(counted[1], counted[1])), counted[2]
    elif unit and (back or re.search(r"\b(?:next|sau|toi)\b", text)):
        count, name = 1, unit[1]
    elif unit and ahead and re.search(rf"\b(?:this|nay)\b|{_END}", text):
        count, name = 0, unit[1]
    else:
        return None
    day = said + relativedelta(**{_UNITS[name]: -count if back else count})  # type: ignore[arg-type]
    return day + _LAST_DAY[_UNITS[name]] if not count or re.search(_END, text) else day
