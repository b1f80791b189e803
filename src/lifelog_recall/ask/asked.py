"""A question to `ask`, with what each source needs to tell whether it is meant."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from lifelog_core.dates import DaySpan
from lifelog_core.understanding.details.patterns import any_of
from lifelog_core.words import plain, words_of
from lifelog_recall.ask.answer import Answer, Source, listing
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.graph.items import Item
from lifelog_recall.graph.naming import people_in
from lifelog_recall.search import ranked_turns
from lifelog_recall.search.question import read_question
from lifelog_recall.search.ranking import Ranking
from lifelog_resources.decisions.people import Person
from lifelog_resources.home import Home
from lifelog_resources.index.rows import WindowFilter
from lifelog_resources.index.terms import plain_terms
from lifelog_resources.owner_clock import OwnerClock

SAYS_I = any_of("i|my|me|we|our|i'm|i've|tôi|mình|tui|tớ")
_PAST = any_of(
    r"did|was|were|happened|had|went|ago|last(?! (?:day|week) of)|yesterday",
    r"đã|vừa rồi|vừa qua|(?:hôm|tuần|tháng) (?:qua|trước|rồi)|ngoái",
)
_TURNS = 30
_FRAMING = any_of(
    "a|about|again|all|am|an|and|any|anyone|anybody|anything|are|at|be|been|by|can|could|current|currently|d|did|do",
    "does|doing|else|exactly|for|from|get|give|got|had|has|have|he|her|him|his|how|i|i'm|i've|in|is|it|just|know",
    "left|like|list|look|looks|me|my|now|of|on|our|people|please|remind|right|s|she|should|show|so|someone",
    "something|still|tell|that|the|their|them|there|they|thing|things|this|to|up|us|was|we|were|what|what's|when",
    "when's|where|where's|which|who|who's|whom|whose|will|with|yet|you",
    "à|ạ|ai|anh|bao giờ|bao nhiêu|biết|các|cái|chị|cho|chú|chưa|có|cô|còn|của|cuộc|đã|đang|đâu|đây|điều|được|em|gì",
    "giúp|hả|hãy|hiện (?:tại|giờ|nay)|hôm nào|khi nào|không|ko|là|lúc nào|mấy giờ|mấy|mình|một|nào|này|ngày nào|nhé",
    "ngày|nhỉ|những|nữa|ở|ra sao|rồi|sẽ|ta|thế|thì|tôi|tớ|trong|tui|và|vào|vậy|về|với|xem",
)
"""Words that frame a question, and say nothing of its subject."""


class Asked:
    def __init__(self, home: Home, text: str, kinds: Collection[str] | None, language: str | None) -> None:
        self.home, self.kinds, self.question = home, kinds, read_question(text, OwnerClock(home).today())
        self.text, self.dates = self.question.text, self.question.dates
        is_english = self.question.english or (self.text.isascii() and len(self.text.split()) > 2)
        own_language = "vi" if self.question.vietnamese else "en" if is_english else None
        self.language = language or own_language
        self.presenter = FactPresenter(home, kinds, language=self.language)
        self.say = self.presenter.say

    def has(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.text))

    @property
    def is_past(self) -> bool:
        """Whether it looks back, by its tense or because none of its days is still to come."""
        return self.has(_PAST) or bool(self.dates.spans and not self.dates.coming)

    @property
    def past_days(self) -> DaySpan | None:
        """The latest days that it may speak of, up to today."""
        return next(((first, min(last, self.presenter.today)) for first, last in self.dates.spans), None)

    @cached_property
    def names(self) -> dict[str, list[Person]]:
        """Each name as it is written, with those whom it may mean."""
        found = people_in(self.presenter.people, self.text)
        is_date = {name: name.islower() and self.dates.words.issuperset(words_of(plain(name))) for name in found}
        # "Mai có gì?" asks what is on tomorrow, though Mai is a name too.
        begins_with_date = bool(self.dates.coming) and plain(self.text).startswith("mai ") and "mai" in self.dates.words
        return {
            name: meant
            for name, meant in found.items()
            if not is_date[name] and not (begins_with_date and name == "Mai")
        }

    @property
    def people(self) -> list[Person]:
        return list({person.id: person for meant in self.names.values() for person in meant}.values())

    def is_named_in(self, text: str) -> bool:
        """Whether a text has every name of the question: those of people, and other words that have a capital."""
        capitalised = [word for word in self.rest() if word.istitle() and not self.text.startswith(word)]
        return all(share_held([name], text) == 1 for name in (*self.names, *capitalised) if not name.islower())

    def rest(self, *understood: re.Pattern[str]) -> list[str]:
        """The words that are left without these patterns, the names, the dates and the question's frame.

        A source that would ignore such words is not the right one: "Lan's address" is a detail, and "the address of
        Lan's dentist" is not.
        """
        text = self.text
        for name in sorted(self.names, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?:['’]s)?(?!\w)", " ", text)
        for pattern in (*understood, _FRAMING):
            text = pattern.sub(" ", text)
        return [
            word for word in words_of(text) if plain(word).removesuffix("'s").removesuffix("’s") not in self.dates.words
        ]

    def search(self, text: str | None = None, where: WindowFilter | None = None) -> Ranking:
        question = read_question(text, self.presenter.today) if text else self.question
        return ranked_turns(self.home, question, where or WindowFilter(kinds=self.kinds), self.presenter.names, _TURNS)

    def listing(self, source: Source, lead: str, items: Sequence[Item], notes: Sequence[str] = ()) -> Answer:
        return listing(source, lead, items, self.say("and {} more", "{}"), notes)


def share_held(words: Sequence[str], text: str) -> float:
    """What share of these words a text holds, whatever their endings and marks."""
    wanted = set(plain_terms(" ".join(words)))
    return len(wanted.intersection(plain_terms(text))) / max(len(wanted), 1)
