"""The parts of a turn that have the shape of a detail."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from lifelog_core.sources import kind_named
from lifelog_core.understanding.details.addresses import address_spans
from lifelog_core.understanding.details.allergens import allergen_spans
from lifelog_core.understanding.details.employers import WORKS_AT, name_spans
from lifelog_core.understanding.details.patterns import any_of
from lifelog_core.understanding.details.topics import TOPICS
from lifelog_core.understanding.statements import Conversation

LOOKS_BACK = 4
"""How many turns after its question a bare reply may come."""
_MOST_READ = 2000
_MOST_OF_A_KIND = 8
_EMAIL = re.compile(
    r"(?<![\w.+-])(?:[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{2,63}){1,4}|[\w.]{1,40} at \w{1,40}(?: dot \w{2,20}){1,3})"
)
_PHONE = re.compile(
    r"(?<![\w/.,-])(?<!\d )(?:(?:\+\d|0\d|\(\+?\d{2,4}\))[\d .-]{6,16}\d"
    r"|\d{3}[ .-]\d{3}[ .-]\d{4}|[689]\d{3} ?\d{4})(?![\w/])"
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DAY = (
    r"(?:\d\d?(?:st|nd|rd|th)?|(?:twenty[ -]|thirty[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh)(?:teen)?th"
    "|ninth|tenth|eleventh|twelfth|thirteenth|nineteenth|twentieth|thirtieth))"
)
DATE = any_of(
    rf"{_DAY}(?: of)? {_MONTH}(?:,? \d{{4}})?|{_MONTH}\.?(?: the)? {_DAY}(?:,? \d{{4}})?",
    r"(?:mùng |mồng )?\d\d? (?:tháng|thg) ?(?:\d\d?|giêng|chạp|tư)(?:(?: năm |/| )\d{4})?(?: âm(?: lịch)?)?",
    r"\d{4}-\d\d-\d\d|[0-3]?\d[/.-][0-3]?\d[/.-]\d\d(?:\d\d)?|[0-3]?\d[/.-][0-3]?\d(?: âm(?: lịch)?)?",
)
_ASKS = re.compile(
    r"\?|" + any_of("what|where|which|who|any|anything|gì|j|chi|nào|đâu|mô|không|ko|k|nơi").pattern, re.IGNORECASE
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
_SHARED_MAILBOX = any_of(
    "info|hello|contact|support|help|helpdesk|service|admin|office|sales|billing|accounts|payroll|hr|jobs|careers|team",
    "claims|bookings?|orders|enquiries|no-?reply|cskh|hotro|lienhe|tuyendung|ketoan|vanthu|kinhdoanh",
)
_DEADLINE = re.compile(r"\b(?:by|before|until|due|trước|truoc|hạn|chậm nhất)(?: là| on| the| ngày| ngay)* $", re.I)
_UNIT = any_of("years?|months?|weeks?|days?|hours?|people|[ap]m|tuổi|người|giờ|triệu")
_SUPPOSES = re.compile(
    any_of("imagine|what if|if i (?:was|were)|wish|giá mà|ước gì|giả sử").pattern + "[^.!?,]*$", re.IGNORECASE
)
_DIGIT = re.compile(r"\d")


class Candidate(NamedTuple):
    kind: str
    at: int
    """Its turn's place in the episode."""
    start: int
    end: int


class Exchange:
    """An episode's turns as the patterns read them."""

    def __init__(self, conversation: Conversation) -> None:
        self.texts = [unicodedata.normalize("NFC", turn.text[:_MOST_READ]) for turn in conversation.turns]
        self.speakers = [turn.speaker for turn in conversation.turns]
        self.present = list(dict.fromkeys(self.speakers))
        self.is_note = kind_named(conversation.episode.kind).editable
        self._topics: dict[tuple[str, int], bool] = {}

    def brings_up(self, kind: str, at: int) -> bool:
        if (kind, at) not in self._topics:
            self._topics[kind, at] = bool(TOPICS[kind].search(self.texts[at]))
        return self._topics[kind, at]

    def last_brought_up(self, kind: str, at: int) -> int | None:
        """The nearest of the few turns before this one that speaks of this kind of detail."""
        earlier = range(at - 1, max(at - LOOKS_BACK, 0) - 1, -1)
        return next((place for place in earlier if self.brings_up(kind, place)), None)

    def is_reply(self, kind: str, at: int) -> bool:
        """Whether someone else has just asked about this kind of detail."""
        asked = self.last_brought_up(kind, at)
        if asked is None or self.speakers[asked] == self.speakers[at]:
            return False
        return any(TOPICS[kind].search(part) and _ASKS.search(part) for part in _SENTENCE_END.split(self.texts[asked]))

    def is_in_the_air(self, kind: str, at: int) -> bool:
        return self.brings_up(kind, at) or self.last_brought_up(kind, at) is not None


def candidates_in(exchange: Exchange, at: int) -> Iterator[Candidate]:
    text, spans = exchange.texts[at], dict[str, list[tuple[int, int]]]()
    if "@" in text or " dot " in text:
        spans["email"] = [found.span() for found in _EMAIL.finditer(text) if not _is_shared(found[0])]
    if _DIGIT.search(text):
        spans["phone"] = [found.span() for found in _PHONE.finditer(text) if _is_phone(found[0])]
    for start, end in (span for found in spans.values() for span in found):
        text = text[:start] + ";" * (end - start) + text[end:]
    if _DIGIT.search(text) or exchange.last_brought_up("address", at) is not None:
        spans["address"] = list(address_spans(text))
    if exchange.is_in_the_air("birthday", at):
        spans["birthday"] = [
            found.span()
            for found in DATE.finditer(text)
            if not _UNIT.match(text, found.end() + 1) and not _DEADLINE.search(text, 0, found.start())
        ]
    if exchange.is_in_the_air("allergy", at):
        spans["allergy"] = list(allergen_spans(text, exchange.is_reply("allergy", at)))
    is_reply = exchange.is_reply("employer", at)
    if is_reply or exchange.brings_up("employer", at) or WORKS_AT.search(text):
        spans["employer"] = list(name_spans(text, is_reply))
    for kind, found in spans.items():
        for start, end in found[:_MOST_OF_A_KIND]:
            if not _SUPPOSES.search(text, max(start - 60, 0), start):
                yield Candidate(kind, at, start, end)


def _is_phone(written: str) -> bool:
    most_digits = 13 if "+" in written or written.startswith("00") else 11
    return 8 <= len(_DIGIT.findall(written)) <= most_digits and not DATE.fullmatch(written)


def _is_shared(email: str) -> bool:
    return bool(_SHARED_MAILBOX.fullmatch(email.partition("@")[0]))
