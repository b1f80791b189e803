"""Search: the turns that best answer a question, within a budget of turns."""

from collections.abc import Collection
from datetime import date

from lifelog_core.days import DAY, LAST_DAY, day_of, now, start_of
from lifelog_core.errors import LifelogError
from lifelog_core.sources.calendar import CALENDAR
from lifelog_recall.arguments import period
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.graph.facts import closest
from lifelog_recall.pending_notes import pending_note
from lifelog_recall.search.answer import SearchAnswer, passages_of
from lifelog_recall.search.closeness import FAR
from lifelog_recall.search.coming_events import ComingEvents
from lifelog_recall.search.named_people import labels_for
from lifelog_recall.search.pictures import add_pictures
from lifelog_recall.search.question import LONGEST_QUERY, Question, read_question
from lifelog_recall.search.ranking import Ranking, rank
from lifelog_recall.search.unindexed import Unindexed
from lifelog_resources.decisions.links import ME
from lifelog_resources.decisions.names import Names
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.home import Home
from lifelog_resources.index.reader import IndexLostError, IndexReader
from lifelog_resources.index.rows import WindowFilter
from lifelog_resources.index.scan import WindowScan
from lifelog_resources.index.window_store import WindowStore
from lifelog_resources.index.windows import WINDOWS

__all__ = ["DEFAULT_TURNS", "MOST_TURNS", "NOTHING_IS_CLOSE", "SearchAnswer", "ranked_turns", "search"]

DEFAULT_TURNS = 20
MOST_TURNS = 1000
NOTHING_IS_CLOSE = "Nothing is close to this query. These are only the nearest turns."
_MOST_FILTERS = 50
_OWNER_WORDS = (ME, "tôi", "mình")
_WHEN_NOTHING_IS_CLOSE = 3


def search(
    home: Home,
    query: str,
    *,
    since: str | date | None = None,
    until: str | date | None = None,
    speakers: Collection[str] = (),
    kinds: Collection[str] | None = None,
    place: str | None = None,
    marked: bool = False,
    turns: int = DEFAULT_TURNS,
    offset: int = 0,
    language: str | None = None,
) -> SearchAnswer:
    """`offset` passes over that many of the best turns. With filters, an empty query gives the newest turns."""
    if turns < 1 or offset < 0 or turns + offset > MOST_TURNS:
        raise LifelogError(f"turns must be 1 or more, offset 0 or more, and the two together at most {MOST_TURNS}")
    if len(speakers) > _MOST_FILTERS or len(kinds or ()) > _MOST_FILTERS:
        raise LifelogError(f"A search takes at most {_MOST_FILTERS} speakers and {_MOST_FILTERS} kinds")
    first, last = period(since, until, home.zone)
    names, question = Names(home), read_question(query, home.today())
    meant = {ME if name.strip().lower() in _OWNER_WORDS else name.strip() for name in speakers} - {""}
    labels = {label for name in meant for label in labels_for(name, names)}
    where = WindowFilter(
        start=start_of(first, home.zone) if first else None,
        end=start_of(last + DAY, home.zone) if last else None,
        speakers=labels or None,
        kinds=kinds,
        places=names.place_keys(place.strip()) if place and place.strip() else None,
        marked=marked,
        is_speaker=names.is_owner if meant == {ME} else None,  # Without its mark, "Mẹ" has the label of "me".
    )
    if not question.text and not where.narrows():
        return SearchAnswer(passages=[], notes=["The query is empty: give some words, or a filter."])
    ranking = ranked_turns(home, question, where, names, offset + turns)
    if len(query) > LONGEST_QUERY:
        ranking.notes.append(f"Only the first {LONGEST_QUERY} characters of the query were used.")
    if not ranking.turns:
        ranking.notes.append(
            "Nothing close was found within these filters." if where.narrows() else "Nothing close was found."
        )
    elif not ranking.close:
        ranking.notes.append(NOTHING_IS_CLOSE)
        if ranking.closeness <= FAR and not where.narrows():
            del ranking.turns[_WHEN_NOTHING_IS_CLOSE:]
    facts, lost = closest(
        FactPresenter(home, kinds, names, language=language),
        question.text,
        FactFilter(None, kinds, where.start, where.end),
    )
    if offset or labels or where.places or marked:  # A fact does not know the place or the marks of its turn.
        facts = []
    return SearchAnswer(
        passages=passages_of(ranking.turns[offset : offset + turns], names, home.zone),
        facts=facts,
        notes=ranking.notes + lost + pending_note(home, WINDOWS.name, first, last),
        next_offset=offset + turns if offset + turns < min(len(ranking.turns), MOST_TURNS) else None,
    )


def ranked_turns(home: Home, question: Question, where: WindowFilter, names: Names, wanted: int) -> Ranking:
    """The best turns of all that the home holds: the index, what it still lacks, coming events and pictures."""
    ranking = _ranked_by_words(home, question, where, names, wanted)
    add_pictures(home, ranking, question, where, wanted)
    return ranking


def _ranked_by_words(home: Home, question: Question, where: WindowFilter, names: Names, wanted: int) -> Ranking:
    days_asked = list(question.dates.coming)
    if where.start and (where.end or where.start > now()):
        days_asked.append((day_of(where.start, home.zone), day_of(where.end, home.zone) if where.end else LAST_DAY))

    def ranked(stored: WindowStore) -> Ranking:
        index = home.shared(Unindexed).over(stored)
        # With no words a search gives the newest turns, and next year's meetings are not meant by that.
        if (question.text or days_asked) and (where.kinds is None or CALENDAR.name in where.kinds):
            index = home.shared(ComingEvents).over(index, days_asked)
        return rank(home, index, question, where, names, wanted)

    try:
        return home.shared(IndexReader).read(ranked)
    except IndexLostError as error:
        scan = WindowScan.of_day_tables(home, where)
        ranking = ranked(scan)
        if home.days.partitions(WINDOWS.name):
            reach = f" Only the days from {scan.stopped_at} on were searched." if scan.stopped_at else ""
            ranking.notes.insert(0, f"{error}: `lifelog sync` makes it again.{reach}")
        return ranking
