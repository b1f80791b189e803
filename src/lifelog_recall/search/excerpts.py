"""Which part of a long turn to show."""

import re
from itertools import pairwise

from lifelog_core.days import FIRST_DAY
from lifelog_recall.search.question import read_question
from lifelog_resources.index.terms import terms_line

_QUOTED_CHARACTERS = 280
_SENTENCE_GAP = re.compile(r"(?<=[.?!…])\s+|\n+")


def best_sentence(text: str, query: str) -> str:
    """A short text whole. Of a longer one, the sentences from the one that holds the most of the query, as they fit."""
    if len(text) <= _QUOTED_CHARACTERS:
        return text
    wanted = read_question(query, FIRST_DAY).terms.keys()
    starts = [0, *(gap.end() for gap in _SENTENCE_GAP.finditer(text))]
    sentences = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    held = [sum(map(len, wanted & set(terms_line(sentence).split()))) for sentence in sentences]
    start = starts[held.index(max(held))]
    ends = [end for end in [*starts, len(text)] if start < end <= start + _QUOTED_CHARACTERS]
    return text[start : max(ends, default=len(text))].strip() or text


def best_start(text: str, query: str, length: int) -> int:
    """Where the stretch of this length begins that holds the most of the query, counting a term less as it recurs."""
    if len(text) <= length:
        return 0
    wanted = read_question(query, FIRST_DAY).terms.keys()
    starts = [*range(0, len(text) - length, length // 2), len(text) - length]
    held = [wanted & set(terms_line(text[start : start + length]).split()) for start in starts]
    worth = {term: 1 / max(sum(term in terms for terms in held), 1) for term in wanted}
    return max(zip(starts, held, strict=True), key=lambda part: sum(map(worth.__getitem__, part[1])))[0]
