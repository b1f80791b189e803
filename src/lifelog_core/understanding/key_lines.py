"""The lines that sum an episode up. `training/fit_key_lines.py` fits the model of what is worth telling."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifelog_core.records import Episode, Turn
from lifelog_core.sources import kind_named
from lifelog_core.understanding.features import Features, hashed, tokens_of
from lifelog_core.understanding.fitted import load_weights, probability
from lifelog_core.understanding.meeting_model import meeting_scores
from lifelog_core.understanding.meetings import suits_meeting_model, summary_sentences
from lifelog_core.understanding.sentences import Sentence, sentences_of
from lifelog_core.words import plain

MOST_LINES = 10
LINE_CHARACTERS = 280
BUCKETS = 2**16
LEAST_WORTH = 0.25
"""Below this probability, what people say to each other is small talk."""
_FEWEST_SUBJECT_WORDS = 2
_MOST_REPEATED = 0.7
_ROUTINE = re.compile(r"\b(?:no blockers?|blockers? : none|nothing blocking|(?:khong|ko|k) (?:co )?blockers?)\b")
_COURTESIES = frozenset(
    """good great welcome team guys everyone folks night please sorry sure alright cheers noted worries problem help
    chào cảm cám ơn xin ngủ ngon khỏe khoẻ""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class KeyLine:
    turn: Turn
    text: str
    """The turn's text, or the telling sentence of a long one."""
    worth: float
    """The probability that it is worth telling."""


def key_lines(episode: Episode, turns: Sequence[Turn], stop: frozenset[str]) -> list[KeyLine]:
    """Best first, and no two from one turn. Small talk has none."""
    if suits_meeting_model(episode, turns):
        chosen = summary_sentences(meeting_scores(turns), MOST_LINES)
        return [KeyLine(sentence.turn, sentence.text, worth) for sentence, worth in chosen]
    kind = kind_named(episode.kind)
    is_exchange = kind.threaded or (kind.taking_part is not None and len({turn.speaker for turn in turns}) > 1)
    lines = [line for line in _candidates(turns, kind.is_own_words) if not is_routine(line.tokens)]
    # A heading, a table or code says little on one line.
    lines = [line for line in lines if not line.turn.text.startswith(("#", "|", "```"))] or lines
    # What the owner only read is often long, and says nothing of the owner's life.
    worths = np.zeros(len(lines)) if kind.only_read else worth_telling([line.tokens for line in lines])
    subjects = [subject_words(line.tokens, stop) for line in lines]
    fewest_words, least_worth = (_FEWEST_SUBJECT_WORDS, LEAST_WORTH) if is_exchange else (1, 0)
    scored = [
        (KeyLine(line.turn, line.text, float(worth)), words)
        for line, worth, words in zip(lines, worths, subjects, strict=True)
        if len(words) >= fewest_words and worth >= least_worth
    ]
    counts = Counter(word for words in subjects for word in words)
    return _diverse(scored, counts, min(MOST_LINES, 2 + len(lines) // 3))


def _candidates(turns: Sequence[Turn], is_own_words: Callable[[str], bool]) -> list[Sentence]:
    """Each turn whole, or in sentences if it is longer than a line."""
    lines = []
    for turn in turns:
        if not is_own_words(turn.text):  # A sentence of it would pass for the sender's.
            continue
        is_long = len(turn.text) > LINE_CHARACTERS
        lines += sentences_of([turn]) if is_long else [Sentence(turn, turn.text, tokens_of(turn.text))]
    return lines


def is_routine(tokens: Sequence[str]) -> bool:
    """Whether it is a stand-up report with nothing the matter."""
    return _ROUTINE.search(plain(" ".join(tokens))) is not None


def subject_words(tokens: Sequence[str], stop: frozenset[str]) -> set[str]:
    """Its words and numbers, less those of grammar and courtesy."""
    return {token for token in tokens if token[0].isalnum() and token not in stop and token not in _COURTESIES}


def line_features(lines: Sequence[Sequence[str]]) -> Features:
    """Each line's tokens, and one for its length."""
    return hashed([[*tokens, "#" * len(tokens).bit_length()] for tokens in lines], BUCKETS)


def worth_telling(lines: Sequence[Sequence[str]]) -> NDArray[np.float32]:
    """For each line's tokens, the probability that it is news, a request, a promise, a plan or someone's detail."""
    weights = load_weights("key_lines")
    return probability(line_features(lines).times(weights["wording"])[:, 0] + weights["bias"])


def _diverse(scored: list[tuple[KeyLine, set[str]]], counts: Counter[str], most: int) -> list[KeyLine]:
    """Chosen greedily, by worth and by the episode's frequent words that a line has and earlier choices lack."""
    weight = {word: math.log1p(count) for word, count in counts.items()}
    chosen: list[KeyLine] = []
    covered: set[str] = set()

    def gain(candidate: tuple[KeyLine, set[str]]) -> float:
        line, words = candidate
        return (line.worth + 0.1) * math.sqrt(math.fsum(weight[word] for word in words - covered))

    while scored and len(chosen) < most:
        best, new_words = max(scored, key=gain)
        chosen.append(best)
        covered |= new_words
        scored = [
            (line, words)
            for line, words in scored
            if line.turn is not best.turn and len(words & covered) <= _MOST_REPEATED * len(words)
        ]
    return chosen
