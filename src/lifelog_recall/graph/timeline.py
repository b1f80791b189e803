"""How a topic changed: its facts and passages, oldest first."""

from collections.abc import Collection
from datetime import date, datetime

from pydantic import BaseModel

from lifelog_core.days import DAY, start_of
from lifelog_core.errors import LifelogError
from lifelog_core.facts import searchable
from lifelog_core.outlines import clipped
from lifelog_core.words import plain, words_of
from lifelog_recall.graph.facts import nodes_named, telling_words
from lifelog_recall.graph.telling import Teller, ToldFact, asked, noted
from lifelog_recall.limits import period
from lifelog_recall.quotes import heading, turn_lines
from lifelog_recall.search import search
from lifelog_recall.search.answer import Passage
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import Among
from lifelog_resources.home import Home

DEFAULT_LIMIT = 20
MOST = 200


class Moment(BaseModel):
    at: str
    fact: ToldFact | None = None
    passage: Passage | None = None

    @property
    def text(self) -> str:
        if one := self.passage:
            top = heading(one.episode_id, one.kind, one.started_at, one.title, one.place)
            return "\n".join([top, *turn_lines(one.turns, one.started_at)])
        return self.fact.line if self.fact else ""


class Timeline(BaseModel):
    topic: str
    moments: list[Moment]
    notes: list[str]

    @property
    def text(self) -> str:
        return noted([one.text for one in self.moments] or ["Nothing was found."], self.notes)


def timeline(
    home: Home,
    topic: str,
    since: str | date | None = None,
    until: str | date | None = None,
    limit: int = DEFAULT_LIMIT,
    kinds: Collection[str] | None = None,
) -> Timeline:
    """Up to `limit` turns, and as many facts."""
    if not 1 <= limit <= MOST:
        raise LifelogError(f"limit must be from 1 to {MOST}")
    topic, teller = asked(topic, "a topic"), Teller(home, kinds)
    first, last = period(since, until, home.zone)
    found = search(home, topic, since=first, until=last, kinds=kinds, turns=limit)
    start, end = start_of(first, home.zone) if first else None, start_of(last + DAY, home.zone) if last else None
    among = Among(None, kinds, start, end)
    try:
        stated = teller.graph.stated_with(telling_words(topic, home.settings.language), True, among)
        stated += teller.graph.touching("Stated", nodes_named(teller, topic)[0], among, MOST)
        by_id = {fact.id: fact for fact in stated}
        later = (teller.graph.fact(key) for key in {one.replaced_by for one in stated[-limit:]} - {None, *by_id} if key)
        by_id |= {one.id: one for one in later if one and (kinds is None or one.episode_kind in kinds)}
    except GraphLostError:
        by_id = {}  # The search has said so.
    facts = sorted(teller.standing(by_id.values()), key=lambda fact: (fact.said_at, fact.id))
    if len(facts) > limit:
        found.notes.append(f"{len(facts) - limit} older facts are left out: give `until`, or a larger limit.")
    # A search fills its budget, and in order of time its weakest passages would look as good as its best.
    words = set(telling_words(topic, home.settings.language))
    found.passages = [one for one in found.passages if _names(one, topic, words)] or found.passages
    for turn in (turn for passage in found.passages for turn in passage.turns):
        turn.text = clipped(turn.text, 600)
    moments = [Moment(at=one.started_at, passage=one) for one in found.passages]
    moments += [Moment(at=teller.time(one.said_at), fact=teller.told(one)) for one in facts[-limit:]]
    return Timeline(
        topic=topic, moments=sorted(moments, key=lambda one: datetime.fromisoformat(one.at)), notes=found.notes
    )


def _names(passage: Passage, topic: str, telling: set[str]) -> bool:
    """Whether it has the whole topic, or one of its telling words with any marks that were typed: mái is not Mai."""
    text = " ".join([passage.title, *(f"{turn.speaker} {turn.text}" for turn in passage.turns)])
    told = f"{searchable(text)}{' '.join(words_of(text.casefold()))}"
    stems = (word[: max(len(word) - 2, 5)] for word in words_of(topic.casefold()) if plain(word) in telling)
    return searchable(topic) in told or any(f" {stem}" in told for stem in stems)
