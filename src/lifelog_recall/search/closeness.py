"""Whether the best turns answer a question at all. There are best turns also when the record does not say."""

import numpy as np
from numpy.typing import NDArray

from lifelog_recall.search.candidate_turns import Scores
from lifelog_recall.search.candidates import WeightedQuestion
from lifelog_recall.search.scoring import fitted_weights
from lifelog_recall.search.signals import Signals
from lifelog_resources.index.terms import forms

FAR = -1.0
"""From this closeness down, the evidence is hardly ever among the turns."""
_BEST = 5
_OWN_WORDS = 0.6
_OWN_MEANING = 0.55


def closeness(clues: WeightedQuestion, signals: Signals, scores: Scores) -> float:
    """Zero or more if the best turns are close. A point is a factor of e in the odds that they are."""
    if (signals["literal"] + signals["quoted"]).max() > 0:
        return 0.0
    if not _subject_of(clues):  # It is only a name or a date.
        return 0.0 if (signals["speaker"] + signals["date"] + signals["words"]).max() > 0 else FAR
    if not signals["meaning"].any():  # Without vectors, words are all there is to go by.
        held = clues.known * np.maximum(signals["words_beside"], signals["title"]).max()
        return 0.0 if held >= _OWN_WORDS / 2 else FAR
    weights = fitted_weights("closeness")
    return sum(weights[name] * value for name, value in evidence_of_closeness(clues, signals, scores).items())


def is_on_subject(clues: WeightedQuestion, signals: Signals) -> NDArray[np.bool_]:
    """Which turns by themselves hold most of the question's words, or mean much the same."""
    has_words = clues.known * np.maximum(signals["words"], signals["title"]) >= _OWN_WORDS
    means_it: NDArray[np.bool_] = np.maximum(signals["meaning"], signals["meaning_of_key_words"]) >= _OWN_MEANING
    return has_words | means_it


def _subject_of(clues: WeightedQuestion) -> list[str]:
    names = {word for person in clues.people for word in person.words}
    return [word for word in clues.question.subject_words if word not in names]


def evidence_of_closeness(clues: WeightedQuestion, signals: Signals, scores: Scores) -> dict[str, float]:
    """How well the best few turns fit, and what of the question they leave unmet."""
    question, subject, best = clues.question, _subject_of(clues), np.argsort(-scores)[:_BEST]

    def top(name: str) -> float:
        return float(signals[name][best].max())

    unknown = [word for word in subject if not clues.weights.get(forms(word)[0], 1)]
    fit = {
        "known": clues.known,
        "words": clues.known * top("words"),
        "words_nearby": clues.known * top("words_nearby"),
        "rarest_word_nearby": top("rarest_word_nearby") * (not unknown),
        "pairs": top("pairs"),
        "meaning": top("meaning"),
        "meaning_of_key_words": top("meaning_of_key_words"),
        "meaning_beyond_others": top("meaning_beyond_others"),
        "always": 1.0,
    }
    # Words and meaning count for more or less by language, as they do in ranking.
    foreign, is_unmarked = float(signals["foreign"][best].mean()), question.vietnamese and question.text.isascii()
    by_language = {"foreign": foreign, "unmarked": is_unmarked, "vietnamese": question.vietnamese}
    varying = ("known", "words_nearby", "meaning", "always")
    return {
        **fit,
        **{f"{name}_if_{case}": holds * fit[name] for case, holds in by_language.items() for name in varying},
        "title": top("title"),
        "length": float(np.log1p(len(subject))),
        "unknown_name": any(word[0].isupper() and not question.text.startswith(word) for word in unknown),
        "speaker_met": top("speaker"),
        "speaker_unmet": bool(clues.people) * (1 - top("speaker")),
        "date_met": top("date"),
        "date_unmet": bool(question.dates.spans) * (1 - top("date")),
    }
