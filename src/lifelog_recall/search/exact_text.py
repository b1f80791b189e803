"""How exactly a turn holds text that must be found as it was typed."""

import re
import unicodedata
from collections.abc import Callable

from lifelog_recall.search.candidate_turns import Candidate
from lifelog_recall.search.question import ExactText
from lifelog_resources.index.terms import lowered, unmarked, unspaced_runs, whole_numbers


def exactness_of(literal: ExactText) -> Callable[[Candidate], float]:
    """1 for the text as typed, less if only its letter case differs, its marks too, or its endings and punctuation."""
    run = f" {' '.join(literal.terms)} "
    numbers = [f" {number} " for number in whole_numbers(literal.text)]  # 2,750,000 is also 2750000.
    edge = ("", "") if unspaced_runs(literal.text) else (r"(?<!\w)(?<!\d[.,])", r"(?!\w|[.,]\d)")
    # Lower case and no marks are how people type anything, so only a capital or a mark asks for its like.
    any_case = 1.0 if literal.text.islower() else 0.55
    tried = ((str, 1.0), (lowered, any_case), (unmarked, any_case - 0.05 if literal.text.isascii() else 0.3))
    patterns = [(spell, re.compile(re.escape(spell(literal.text)).join(edge)), worth) for spell, worth in tried]

    def exactness(candidate: Candidate) -> float:
        if run not in candidate.terms:
            if literal.coded and any(number in candidate.terms for number in numbers):
                return 0.5
            return 0.4 * (
                run in candidate.heading and candidate.turn is candidate.window.turns[0] and not candidate.window.number
            )
        text = " ".join(unicodedata.normalize("NFKC", candidate.turn.text).split())
        return next((worth for spell, pattern, worth in patterns if pattern.search(spell(text))), 0.25)

    return exactness
