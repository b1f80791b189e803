"""What a query asks for: its terms, what must match exactly, and the days it speaks of. No text is an operator."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from lifelog_core.dates import Dates, dates_in
from lifelog_core.understanding.languages import is_vietnamese
from lifelog_resources.index.terms import (
    character_pairs,
    forms,
    plain_terms,
    unmarked,
    unspaced_runs,
    whole_numbers,
    words,
)

LONGEST_QUERY = 1000
_MOST_TERMS = 48
_MOST_LITERALS = 6

# "an" is not here, being a common Vietnamese name.
_FUNCTION_WORDS = frozenset(
    """a about after all also am and any are as at be been before being but by can could d did do does doing for from
    had has have having he her hers him his how i if in into is it its just kind ll m many me might much my of on or our
    re s she should so some t than that the their them then there these they this those to type us ve was we were what
    when where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)
_ENGLISH_ONLY = frozenset(
    """about after and are before did does for from had has have his how is many much of our she should that their they
    was were what when where which who whom whose why will with would""".split()  # noqa: SIM905
)
_NOT_VIETNAMESE = re.compile(r"[fjwz]|[aeiouy][^aeiouy]+[aeiouy]|[bdklrsvx]$|ea|ee|ou")
"""What no Vietnamese syllable has."""
_ENGLISH_REQUEST = re.compile(
    r"(?:brief|prepare|prep|catch|tell|show|remind|give) me\b|(?:am|do|can) i\b", re.IGNORECASE
)
_ASKS_WHEN = re.compile(
    r"^when\b|\bhow long\b|\b(what|which) (year|month|day|date|time)\b|\b(khi|luc|hom|ngay) nao\b|\bbao (gio|lau)\b"
)
_SAYS_I = re.compile(r"\bi\b|(?<!của )\b(?:tôi|mình|tui)\b", re.IGNORECASE)
_QUOTED = re.compile(r"""["“„«「『]([^"“”„«»「」『』]+)["”“»」』]|(?<!\w)['‘`]([^'‘’`]+)['’`](?!\w)""")
_CODE = re.compile(r"\d|\w[_/\\.:@#=]+\w|[a-z][A-Z]|\w[+#]+$")
_EDGES = "\"'“”‘’`()[]{}<>,;:!?."


@dataclass(frozen=True)
class ExactText:
    """Text to be found as it was typed."""

    text: str
    terms: tuple[str, ...]
    quoted: bool

    @property
    def coded(self) -> bool:
        """A number, an error code or a path, for which one that is merely alike will not do."""
        return " " not in self.text and bool(_CODE.search(self.text)) and not unspaced_runs(self.text)


@dataclass(frozen=True)
class Question:
    text: str
    words: tuple[str, ...]
    """As typed, less those that say nothing of the subject."""
    terms: dict[str, float]
    """Each with its share of a full weight."""
    pairs: tuple[str, ...]
    """Terms that stand side by side, as the syllables of a Vietnamese word do."""
    literals: tuple[ExactText, ...]
    dates: Dates
    english: bool
    vietnamese: bool
    asks_when: bool
    about_owner: bool
    """Whether it says "I", as in "what did I tell Lan?"."""

    @property
    def subject_words(self) -> list[str]:
        return [word for word in self.words if unmarked(word) not in self.dates.words]

    @property
    def subject(self) -> str:
        """The text less its dates, which to a model would mean any talk of days."""
        dated = self.dates.words
        kept = [word for word in self.text.split() if not dated or not dated.issuperset(words(unmarked(word)))]
        return " ".join(kept) or self.text


def read_question(query: str, today: date) -> Question:
    text = unicodedata.normalize("NFKC", query[:LONGEST_QUERY].encode(errors="replace").decode())
    text = " ".join(text.replace("\0", " ").split())
    dates, typed = dates_in(text, today), words(text)
    # Typed without marks, many Vietnamese words are spelled as English function words: can, do, me, to.
    english = is_english(typed, _ENGLISH_ONLY)
    wordy = english or sum(bool(_NOT_VIETNAMESE.search(word)) for word in typed) > len(typed) / 2
    telling = [word for at, word in enumerate(typed) if not (wordy and _says_nothing(word, at))] or typed
    terms: dict[str, float] = {}
    for word in telling[:_MOST_TERMS]:
        share = 0.15 / len(dates.words) if unmarked(word) in dates.words else 0.3 if unspaced_runs(word) else 1.0
        terms |= {term: share for term in forms(word) if term}
    terms |= dict.fromkeys((whole_numbers(text) + character_pairs(text))[:_MOST_TERMS], 1.0)
    plain = [forms(word)[0] for word in typed[:_MOST_TERMS]]
    paired = terms.keys() - {forms(word)[0] for word in dates.words}
    pairs = tuple(f"{term} {next_}" for term, next_ in pairwise(plain) if term in paired and next_ in paired)
    literals, asks_when = _literals(text, dates), bool(_ASKS_WHEN.search(unmarked(text)))
    may_lack_marks = not wordy and len(typed) > 3 and not _ENGLISH_REQUEST.match(text)
    vietnamese = not english and (is_vietnamese(word.lower() for word in typed) or may_lack_marks)
    kept, about_owner = tuple(telling[:_MOST_TERMS]), bool(_SAYS_I.search(text))
    return Question(text, kept, terms, pairs, literals, dates, english, vietnamese, asks_when, about_owner)


def is_english(
    typed: Sequence[str], signs: Collection[str] = _ENGLISH_ONLY | {"i", "it", "the", "this", "you"}
) -> bool:
    return sum(word.isascii() for word in typed) >= 0.8 * len(typed) and any(word.lower() in signs for word in typed)


def _says_nothing(word: str, at: int) -> bool:
    """A capital inside a sentence makes a name of it: Will, My, IT."""
    return word.lower() in _FUNCTION_WORDS and (word.islower() or word == "I" or (at == 0 and word.istitle()))


def _literals(text: str, dates: Dates) -> tuple[ExactText, ...]:
    found = {(match[1] or match[2]).strip(" .,?!"): True for match in _QUOTED.finditer(text)}
    rest = _QUOTED.sub(" ", text)
    for token in (token.strip(_EDGES) for token in rest.split()):
        # A small number in a long question is one word among others.
        coded = len(token) > 2 and _CODE.search(token) and not unspaced_runs(token)
        if coded and not dates.words.issuperset(words(unmarked(token))):
            found.setdefault(token, False)
    if len(words(text)) <= (8 if unspaced_runs(text) else 6) and rest == text:
        found[text.strip(_EDGES)] = False  # A few words are most often a name, or a phrase half remembered.
    literals = [ExactText(text, tuple(plain_terms(text)), quoted) for text, quoted in found.items()]
    return tuple(literal for literal in literals if literal.terms)[:_MOST_LITERALS]
