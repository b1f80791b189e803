"""How a topic changed: its facts and passages, oldest first."""

import contextlib
from collections.abc import Collection
from datetime import date, datetime

from pydantic import BaseModel, Field

from lifelog_core.days import DAY, start_of
from lifelog_core.errors import LifelogError
from lifelog_core.facts import Fact, searchable
from lifelog_core.outlines import clipped
from lifelog_core.words import plain, words_of
from lifelog_recall.arguments import period
from lifelog_recall.graph.fact_views import CitedFact, FactPresenter, asked, noted
from lifelog_recall.graph.facts import nodes_named, telling_words
from lifelog_recall.graph.thread_following import later_turns
from lifelog_recall.quotes import quoted
from lifelog_recall.search import NOTHING_IS_CLOSE, search
from lifelog_recall.search.answer import Passage
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.graph.succession import in_order
from lifelog_resources.home import Home

DEFAULT_LIMIT = 20
MOST = 200
_SPARE = 100  # Some of the newest facts may have been rejected.


class TimelineEntry(BaseModel):
    at: str
    fact: CitedFact | None = None
    passage: Passage | None = None

    @property
    def text(self) -> str:
        if self.passage:
            return self.passage.text
        return self.fact.line if self.fact else ""


class Timeline(BaseModel):
    topic: str
    moments: list[TimelineEntry]
    notes: list[str]
    has_more: bool = Field(default=False, description="Whether a larger `limit` may give more.")

    @property
    def text(self) -> str:
        return noted([entry.text for entry in self.moments] or ["Nothing was found."], self.notes)


def timeline(
    home: Home,
    topic: str,
    since: str | date | None = None,
    until: str | date | None = None,
    limit: int = DEFAULT_LIMIT,
    kinds: Collection[str] | None = None,
    speakers: Collection[str] = (),
    language: str | None = None,
) -> Timeline:
    """Up to `limit` turns that name the topic, as many that go on with it in the same chats, and its facts.

    With `speakers`, only their turns that name it.
    """
    if not 1 <= limit <= MOST:
        raise LifelogError(f"limit must be from 1 to {MOST}")
    topic, presenter = asked(topic, "a topic"), FactPresenter(home, kinds, language=language)
    first, last = period(since, until, home.zone)
    found = search(home, topic, since=first, until=last, kinds=kinds, speakers=speakers, turns=limit)
    start, end = start_of(first, home.zone) if first else None, start_of(last + DAY, home.zone) if last else None
    try:
        facts, older = _newest_facts(presenter, topic, FactFilter(None, kinds, start, end), limit)
    except GraphLostError:
        facts, older = [], False  # The search has said so.
    if speakers:
        facts, older = [], False
    if older:
        found.notes.append("Older facts are left out: give `until`, or a larger limit.")
    # A search fills its budget, and in order of time its weakest passages would look as good as its best.
    words = set(telling_words(topic, home.settings.language))
    named = [passage for passage in found.passages if _names(passage, topic, words)]
    if NOTHING_IS_CLOSE in found.notes and (named or facts):
        found.notes.remove(NOTHING_IS_CLOSE)
    # Once the weakest passage no longer names the topic, those after it are taken not to either.
    has_more = older or bool(found.next_offset and found.passages[-1] in named)
    found.passages = named or found.passages
    with contextlib.suppress(GraphLostError):
        found.passages += [] if speakers else _later_passages(presenter, found.passages, topic, words, last, limit)
        facts = _with_decisions_of(presenter, facts, found.passages)
    for turn in (turn for passage in found.passages for turn in passage.turns):
        turn.text = clipped(turn.text, 600)
    moments = [TimelineEntry(at=passage.started_at, passage=passage) for passage in found.passages]
    moments += [TimelineEntry(at=presenter.time(fact.said_at), fact=presenter.told(fact)) for fact in facts]
    moments.sort(key=lambda entry: datetime.fromisoformat(entry.at))
    return Timeline(topic=topic, moments=moments, notes=found.notes, has_more=has_more)


def _later_passages(
    presenter: FactPresenter, named: list[Passage], topic: str, telling: set[str], last: date | None, limit: int
) -> list[Passage]:
    """The turns that go on with the topic in the chats of these passages. If there are too many, the latest."""
    home, shown = presenter.home, {(passage.episode_id, turn.n) for passage in named for turn in passage.turns}

    def decisions(episode_ids: Collection[str]) -> list[Fact]:
        return presenter.standing(presenter.stated.all(FactFilter(["decision"], episode_ids=episode_ids)))

    episode_ids = (passage.episode_id for passage in named)
    found = later_turns(home, episode_ids, lambda text: _has_topic(text, topic, telling), decisions, last)
    unshown = [(transcript, turn) for transcript, turn in found if (turn.episode_id, turn.n) not in shown]
    passages: list[Passage] = []
    for transcript, turn in sorted(unshown, key=lambda pair: (pair[1].ts, pair[1].n))[-limit:]:
        said, episode = quoted(turn, presenter.names, home.zone), transcript.episode
        if not passages or passages[-1].episode_id != episode.id:
            passages.append(
                Passage(
                    episode_id=episode.id,
                    kind=episode.kind,
                    title=episode.title,
                    place="",
                    started_at=said.ts,
                    local_started_at=said.local_ts,
                    speakers=[],
                    turns=[],
                )
            )
        passages[-1].turns.append(said)
        passages[-1].speakers = list(dict.fromkeys([*passages[-1].speakers, said.speaker]))
    return passages


def _with_decisions_of(presenter: FactPresenter, facts: list[Fact], passages: list[Passage]) -> list[Fact]:
    """The facts, and the decisions that were made in these passages, which need not name the topic."""
    shown = {(passage.episode_id, turn.n) for passage in passages for turn in passage.turns}
    among = FactFilter(["decision"], episode_ids={episode_id for episode_id, _ in shown})
    decided = presenter.standing(presenter.stated.all(among)) if shown else []
    made_there = [fact for fact in decided if fact.text and (fact.episode_id, fact.n) in shown]
    return list({fact.id: fact for fact in [*facts, *made_there]}.values())


def _newest_facts(presenter: FactPresenter, topic: str, among: FactFilter, limit: int) -> tuple[list[Fact], bool]:
    """The newest facts on a topic.

    Each comes with the fact that replaced it, whatever that is about. Also gives whether there are older ones.
    """
    facts, most = presenter.stated, limit + _SPARE
    stated = facts.with_words(telling_words(topic, presenter.home.settings.language), True, among, most)
    stated += facts.touching(nodes_named(presenter, topic)[0], among, most)
    own = sorted(presenter.standing({fact.id: fact for fact in stated}.values()), key=in_order, reverse=True)
    replacing = {fact.replaced_by for fact in own[:limit] if fact.replaced_by}
    later = {
        fact.id: fact for fact in presenter.standing(facts.by_id(replacing, FactFilter(None, among.episode_kinds)))
    }
    kept: dict[str, Fact] = {}
    for fact in own[:limit]:
        pair = {version.id: version for version in (fact, later.get(fact.replaced_by or "", fact))}
        if kept and len(kept | pair) > limit:
            break
        kept |= pair
    return sorted(kept.values(), key=in_order), any(fact.id not in kept for fact in own)


def _names(passage: Passage, topic: str, telling: set[str]) -> bool:
    text = " ".join([passage.title, *(f"{turn.speaker} {turn.text}" for turn in passage.turns)])
    return _has_topic(text, topic, telling)


def _has_topic(text: str, topic: str, telling: set[str]) -> bool:
    """Whether it has the whole topic, or one of its telling words with any marks that were typed: mái is not Mai."""
    told = f"{searchable(text)}{' '.join(words_of(text.casefold()))}"
    stems = (word[: max(len(word) - 2, 5)] for word in words_of(topic.casefold()) if plain(word) in telling)
    return searchable(topic) in told or any(f" {stem}" in told for stem in stems)
