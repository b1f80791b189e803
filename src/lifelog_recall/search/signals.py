"""What speaks for a turn as the answer to a question: its words, its meaning, its neighbours, who said it and when.

Each signal is a number of about 0 to 1 for every candidate turn. `words` is BM25 of the question's terms, and `meaning`
the cosine to the question. Their endings say of which text:

    _of_best          the turn, as a share of the best turn's
    _beside, _nearby  the best of the turns up to one, or up to three, before and after it
    _in_episode       the best of its episode's turns
    _asked            the question that it replies to
    _with_last        the turn joined with the one before it; `_with_next` with the one after
    _beyond_others    the turn, less what all candidates have in common, which `like_all_others` measures
"""

import re
from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

import numpy as np

from lifelog_core.dates import Dates
from lifelog_core.days import day_of, today
from lifelog_recall.search.candidate_turns import CandidateTurns, Scores
from lifelog_recall.search.candidates import TOLD_LATER, QuestionMeaning, WeightedQuestion
from lifelog_recall.search.exact_text import exactness_of
from lifelog_resources.models.embedder import unit

Signals = dict[str, Scores]

_TELLS_WHEN = re.compile(
    r" (yesterday|today|tonight|tomorrow|ago|last|next|recent|sinc|week|weekend|month|year|(mon|tues|wednes|thurs|fri"
    r"|satur|sun)day|hom (qua|nay|kia)|ngay mai|(tuan|thang|nam) (truoc|sau|toi|nay|ngoai)|cuoi tuan) "
)
_FIRST_PERSON = re.compile(r" (i|im|my|me|we|our|toi|minh|tui|tao) ")
_NAME_OR_NUMBER = re.compile(r"\d|[a-zà-ỹ,] [A-ZĐ]\w")
_VIETNAMESE_LETTER = re.compile("[ăđơưạ-ỹ]")
_READ_CHARACTERS = 400
_TELLING_MATCH = 0.25
"""The best of matches that are all slighter than this does not stand out for being the best."""
_BY_LANGUAGE = ("words", "words_nearby", "meaning", "meaning_with_last", "meaning_in_episode", "meaning_beyond_others")


@dataclass(frozen=True)
class _Forms:
    """What a turn is like, whatever the question."""

    asks: Scores
    length: Scores
    first_person: Scores


def signals_of(
    pool: CandidateTurns, clues: WeightedQuestion, meaning: QuestionMeaning | None, zone: ZoneInfo
) -> Signals:
    question = clues.question
    forms = _Forms(
        asks=pool.each(lambda candidate: "?" in candidate.turn.text[-120:] or "？" in candidate.turn.text[-120:]),
        length=pool.each(lambda candidate: candidate.terms.count(" ")),
        first_person=pool.each(lambda candidate: bool(_FIRST_PERSON.search(candidate.terms))),
    )
    signals = _of_words(pool, clues, forms) | _of_people(pool, clues, forms) | _of_time(pool, clues, zone)
    signals |= _of_form(pool, forms) | _of_exact_text(pool, clues)
    signals |= _of_meaning(pool, meaning, forms)
    # In another language than the question's, few words can match, so that meaning must count for more.
    foreign = pool.best_in_episode(
        pool.each(lambda candidate: bool(_VIETNAMESE_LETTER.search(candidate.turn.text, 0, _READ_CHARACTERS)))
    )
    foreign = foreign if question.english else (1 - foreign) * question.vietnamese
    signals |= {f"{name}_if_foreign": foreign * signals[name] for name in _BY_LANGUAGE} | {"foreign": foreign}
    # The model makes little sense of Vietnamese without its marks, so that words must count for more.
    is_unmarked = question.vietnamese and question.text.isascii()
    signals |= {f"{name}_if_unmarked": is_unmarked * signals[name] for name in _BY_LANGUAGE}
    return signals


def _of_words(pool: CandidateTurns, clues: WeightedQuestion, forms: _Forms) -> Signals:
    terms = {f" {term} ": weight for term, weight in clues.weights.items() if weight} or {"\0": 1.0}
    weights = np.array(list(terms.values())) / clues.whole
    counts = np.array([[candidate.terms.count(term) for term in terms] for candidate in pool.candidates], float)
    matched = counts * 1.9 / (counts + 0.9 * (0.6 + 0.4 * forms.length / forms.length.mean())[:, None])  # BM25
    own = matched @ weights
    headings = {candidate.heading for candidate in pool.candidates}
    titled = {heading: weights @ [term in heading for term in terms] for heading in headings}
    pairs = [f" {pair} " for pair in clues.question.pairs]
    nearby = pool.best_within(matched, 3)
    return {
        "words": own,
        "words_of_best": own / max(own.max(), _TELLING_MATCH),
        "words_beside": pool.best_within(matched, 1) @ weights,
        "words_nearby": nearby @ weights,
        "rarest_word_nearby": np.minimum(nearby[:, weights.argmax()], 1),
        "words_in_episode": pool.best_in_episode(matched) @ weights,
        "words_asked": pool.best_in_burst_before(own * forms.asks),
        "words_after": pool.beside(own, 1),
        "pairs": pool.each(lambda candidate: sum(pair in candidate.terms for pair in pairs)) / max(len(pairs), 1),
        "title": pool.each(lambda candidate: titled[candidate.heading]),
    }


def _of_meaning(pool: CandidateTurns, meaning: QuestionMeaning | None, forms: _Forms) -> Signals:
    nothing: Scores = np.zeros(len(pool.candidates))
    own = key_words = with_last = with_next = usual = unusual_meaning = nothing
    if meaning:
        pieces, starts = pool.vectors(meaning.model, meaning.vectors.shape[1])
        # A long turn is as close as its closest piece.
        own, key_words = np.maximum(np.maximum.reduceat(pieces @ meaning.vectors.T, starts), 0).T
        turns = pieces if len(pieces) == len(starts) else unit(np.add.reduceat(pieces, starts))
        together = turns @ meaning.centre
        with_last, with_next = (
            _together(pool, together, np.einsum("ij,ij->i", turns, np.roll(turns, -step, 0)), step) for step in (-1, 1)
        )
        # A turn such as "I do enjoy both" is close to any question, and to all the other candidates too.
        middle = turns.mean(axis=0)
        usual, unusual_meaning = turns @ unit(middle), unit(turns - middle) @ unit(meaning.centre - middle)
    both = (own + key_words) / 2
    return {
        "meaning": own,
        "meaning_of_key_words": key_words,
        "meaning_with_last": with_last,
        "meaning_with_next": with_next,
        "meaning_nearby": pool.best_within(both, 3),
        "meaning_in_episode": pool.best_in_episode(both),
        "meaning_asked": pool.best_in_burst_before(both * forms.asks),
        "like_all_others": usual,
        "meaning_beyond_others": unusual_meaning,
    }


def _together(pool: CandidateTurns, cosines: Scores, alike: Scores, step: int) -> Scores:
    """The cosine of the question to the sum of each turn's vector and that of the turn `step` later."""
    is_there = pool.beside(np.ones(len(cosines)), step)
    lengths = np.sqrt(np.maximum(1 + is_there * (1 + 2 * alike), 1e-9))
    return np.maximum((cosines + pool.beside(cosines, step)) / lengths, 0)


def _of_people(pool: CandidateTurns, clues: WeightedQuestion, forms: _Forms) -> Signals:
    spoken = [pool.spoken_by(person.labels) for person in clues.people] or [np.zeros(len(pool.candidates))]
    speaker = np.max(spoken, axis=0)
    return {
        "speaker": speaker,
        "first_named": spoken[0],
        "present": np.mean([pool.best_in_episode(turns) for turns in spoken], axis=0),
        "owner": pool.spoken_by(clues.owner) * clues.question.about_owner,
        "speaker_of_self": speaker * forms.first_person,
    }


def _of_form(pool: CandidateTurns, forms: _Forms) -> Signals:
    names = pool.each(lambda candidate: bool(_NAME_OR_NUMBER.search(candidate.turn.text, 0, _READ_CHARACTERS)))
    return {
        "length": np.minimum(np.log(forms.length) / 4, 1),
        "asks": forms.asks,
        "first_person": forms.first_person,
        "name_or_number": names,
        "opens_episode": pool.each(lambda candidate: 1 / (1 + candidate.turn.n / 5)),
        "marked": pool.each(lambda candidate: candidate.turn.marked),
    }


def _of_time(pool: CandidateTurns, clues: WeightedQuestion, zone: ZoneInfo) -> Signals:
    tells_when: Scores = np.zeros(len(pool.candidates))
    if clues.question.asks_when:
        tells_when = pool.each(lambda candidate: bool(_TELLS_WHEN.search(candidate.terms)))
    return {"date": _dated(pool, clues.question.dates, zone), "tells_when": tells_when}


def _dated(pool: CandidateTurns, dates: Dates, zone: ZoneInfo) -> Scores:
    current = today(zone)

    def fit(day: date) -> float:
        if day > current:
            return float(any(first <= day <= last for first, last in dates.coming))
        late = [(day - last) / TOLD_LATER for first, last in dates.spans if first <= day <= last + TOLD_LATER]
        return max((1.0 if share <= 0 else 0.8 - 0.4 * share for share in late), default=0.0)

    if not dates.spans and not dates.coming:
        return np.zeros(len(pool.candidates))
    days = [day_of(candidate.turn.ts, zone) for candidate in pool.candidates]
    fits = {day: fit(day) for day in set(days)}
    return np.array([fits[day] for day in days])


def _of_exact_text(pool: CandidateTurns, clues: WeightedQuestion) -> Signals:
    signals: Signals = {"literal": np.zeros(len(pool.candidates)), "quoted": np.zeros(len(pool.candidates))}
    for literal in clues.question.literals:
        signals["quoted" if literal.quoted else "literal"] += pool.each(exactness_of(literal))
    return signals
