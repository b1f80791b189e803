"""The first stage: from all windows, the hundred or so that are worth reading turn by turn."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from lifelog_core.days import DAY, start_of
from lifelog_recall.search.named_people import NamedPerson, owner_labels
from lifelog_recall.search.question import Question
from lifelog_resources.decisions.names import Names
from lifelog_resources.index.rows import FoundWindow, WindowFilter
from lifelog_resources.index.terms import forms
from lifelog_resources.index.window_store import WindowStore
from lifelog_resources.index.windows import window_id
from lifelog_resources.models.embedder import Vectors, unit

_SPANS_SEARCHED = 2
_WITH_NEIGHBOURS = 30
_NAME_SHARE = 0.3
TOLD_LATER = 7 * DAY
"""People tell of a day for about this long after it."""
_queries = ThreadPoolExecutor(4, thread_name_prefix="search")
"""The index answers outside Python's lock, so a search's queries run side by side."""


@dataclass(frozen=True)
class QuestionMeaning:
    model: str
    vectors: Vectors
    """A row for each wording of the question."""

    @property
    def centre(self) -> Vectors:
        return unit(self.vectors.sum(axis=0))


@dataclass(frozen=True)
class WeightedQuestion:
    """A question, with what the index knows of its words."""

    question: Question
    weights: dict[str, float]
    """How much finding each term counts: more for a rare one."""
    whole: float
    """What all the terms count together. The words of a name or a date say little, even when they are all there is."""
    known: float
    """What share of its subject is in words that the index holds anywhere."""
    people: tuple[NamedPerson, ...]
    owner: frozenset[str]
    """The owner's speaker labels."""

    @property
    def speakers(self) -> frozenset[str]:
        return frozenset().union(*(person.labels for person in self.people))


def weighted(question: Question, people: Sequence[NamedPerson], index: WindowStore, names: Names) -> WeightedQuestion:
    named = {term for person in people for word in person.words for term in forms(word) if term}
    shares = question.terms | dict.fromkeys(named, _NAME_SHARE)
    rarities = {term: rarity(index.frequency(term), index.size) for term in shares}
    weights = {term: share * rarities[term] for term, share in shares.items()}
    whole = max([sum(weights.values()), *rarities.values()]) or 1.0
    rarest = rarity(1, index.size)
    unknown = sum(share * rarest for term, share in shares.items() if not rarities[term] and "~" not in term)
    known = sum(weights.values()) / ((sum(weights.values()) + unknown) or 1)
    return WeightedQuestion(question, weights, whole, known, tuple(people), owner_labels(names))


def rarity(holding: int, total: int) -> float:
    """BM25's weight of a term. One that is nowhere can match nothing, and counts for nothing."""
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5)) if holding else 0.0


def gather(
    index: WindowStore,
    clues: WeightedQuestion,
    meaning: QuestionMeaning | None,
    where: WindowFilter,
    zone: ZoneInfo,
    depth: int,
) -> list[FoundWindow]:
    """The candidate windows for a question. Each has a turn that passes the filters, or is beside one that has."""
    terms = {term: share for term, share in clues.question.terms.items() if clues.weights[term]}

    def queries(narrowed: WindowFilter, limit: int) -> Iterator[Future[list[int]]]:
        if terms:
            yield _queries.submit(index.by_terms, terms, narrowed, limit)
        if meaning:
            yield _queries.submit(index.by_meaning, meaning.model, meaning.centre, narrowed, limit)

    asked = [_queries.submit(index.by_phrase, literal.terms, where, depth) for literal in clues.question.literals]
    asked += [
        query for narrowed, limit in _filter_variants(clues, where, zone, depth) for query in queries(narrowed, limit)
    ]
    ordered = _by_votes([query.result() for query in asked])
    taking_rest = _queries.submit(index.take, ordered[_WITH_NEIGHBOURS:])
    best = index.take(ordered[:_WITH_NEIGHBOURS])
    # An answer may stand in the window after its question.
    beside = index.named(
        {window_id(hit.window.episode_id, hit.window.number + step) for hit in best for step in (-1, 1)}
    )
    found = best + taking_rest.result()
    if others := _crowded_out(found, where.kinds or index.kinds(), depth):
        more = _by_votes([query.result() for query in list(queries(replace(where, kinds=others), depth // 2))])
        found += index.take(set(more) - set(ordered))
    return list({hit.window.id: hit for hit in found + beside}.values())


def _by_votes(rankings: Sequence[Sequence[int]]) -> list[int]:
    """The rows of several rankings in one, by reciprocal rank."""
    votes: dict[int, float] = {}
    for ranking in rankings:
        for place, row in enumerate(ranking):
            votes[row] = votes.get(row, 0) + 1 / (10 + place)
    return sorted(votes, key=lambda row: -votes[row])


def _crowded_out(found: Sequence[FoundWindow], kinds: Collection[str], depth: int) -> set[str]:
    """The other kinds, if one kind has filled the queries so that they had no chance."""
    for kind, count in Counter(found_window.window.kind for found_window in found).most_common(1):
        if count >= depth and len(found) - count < depth // 4:
            return set(kinds) - {kind}
    return set()


def _filter_variants(
    clues: WeightedQuestion, where: WindowFilter, zone: ZoneInfo, depth: int
) -> Iterator[tuple[WindowFilter, int]]:
    """The filters to search under, each with how many windows to take.

    The filters as given, then narrowed to the people and days named, whom ten years of others would crowd out.
    """
    named = bool(clues.speakers) and where.speakers is None
    yield where, depth
    if named:
        where = replace(where, speakers=clues.speakers)
        yield where, depth
    spans = [
        (start_of(first, zone), start_of(last + DAY, zone) + TOLD_LATER) for first, last in clues.question.dates.spans
    ]
    within = [(max(start, where.start or start), min(end, where.end or end)) for start, end in spans]
    for start, end in [span for span in within if span[0] < span[1]][:_SPANS_SEARCHED]:
        yield replace(where, start=start, end=end), depth // 2
    for first, last in clues.question.dates.coming[:1]:
        start, end = start_of(first, zone), start_of(last + DAY, zone)
        if (start := max(start, where.start or start)) < (end := min(end, where.end or end)):
            yield replace(where, start=start, end=end), depth // 2
