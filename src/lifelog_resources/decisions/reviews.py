"""What agents have recorded of episodes, as it now stands."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from lifelog_core.days import DAY
from lifelog_core.facts import Fact, inert
from lifelog_core.journal import Outline
from lifelog_core.records import OWNER_SOURCE, Episode, Event, Turn
from lifelog_core.review_facts import with_reviewed
from lifelog_core.reviews import SUMMARY, TITLE, CitedItem, Review, cited_items, turn_digest
from lifelog_core.sources.reviews import REVIEW
from lifelog_core.translations import Phrasebook
from lifelog_core.understanding.meetings import is_talk
from lifelog_core.understanding.statements import Conversation
from lifelog_resources.current_episodes import Transcript
from lifelog_resources.graph.tables import rejections
from lifelog_resources.home import Home
from lifelog_resources.ledger import lookups
from lifelog_resources.owner_clock import OwnerClock


class Reviews:
    """The reviews of some episodes that are close in time, such as a day's."""

    def __init__(self, home: Home, episodes: Iterable[Episode]) -> None:
        self._home, self._reviews = home, list[Review]()
        if episodes := list(episodes):
            # An episode may have been part of one that began earlier.
            start = min(episode.started_at for episode in episodes) - DAY
            end = max(episode.ended_at for episode in episodes)
            events = lookups.decisions_between(home.ledger, REVIEW.name, start, end)
            self._reviews = [review for review in map(Review.in_event, events) if review]

    def __bool__(self) -> bool:
        return bool(self._reviews)

    def _of(self, episode: Episode) -> list[Review]:
        own = set(episode.items)
        return [review for review in self._reviews if not own.isdisjoint(review.made_from)]

    def unread(self, episode: Episode, turns: Sequence[Turn]) -> list[Turn]:
        """The turns that came, or were reworded, after the last review."""
        read = {digest for review in self._of(episode) for digest in review.read}
        return [turn for turn in turns if turn_digest(turn) not in read] if read else list(turns)

    def items(self, episode: Episode, turns: Sequence[Turn]) -> list[CitedItem]:
        """Rejected ones too."""
        return cited_items(self._of(episode), turns)

    def title(self, episode: Episode, turns: Sequence[Turn]) -> CitedItem | None:
        return next(iter(self._standing(TITLE, episode, turns)), None)

    def summary(self, episode: Episode, turns: Sequence[Turn]) -> list[CitedItem]:
        return self._standing(SUMMARY, episode, turns)

    def _standing(self, kind: str, episode: Episode, turns: Sequence[Turn]) -> list[CitedItem]:
        found = (cited for cited in self.items(episode, turns) if cited.item.kind == kind)
        return [cited for cited in found if cited.item.id not in self.rejected]

    @cached_property
    def rejected(self) -> frozenset[str]:
        return rejections(self._home)


def title_with(episode: Episode, title: CitedItem) -> str:
    """A chat or a note keeps its own name in front."""
    is_named = episode.title and not is_talk(episode) and episode.title.casefold() not in title.item.text.casefold()
    return f"{episode.title}: {title.item.text}" if is_named else title.item.text


def with_reviewed_facts(home: Home, facts: Iterable[Fact], transcripts: Sequence[Transcript]) -> list[Fact]:
    """A day's facts, with those that agents recorded of its episodes."""
    reviews, facts = Reviews(home, (transcript.episode for transcript in transcripts)), list(facts)
    for transcript in transcripts if reviews else ():
        episode, turns = transcript.episode, transcript.turns
        conversation = Conversation(episode, turns, OwnerClock(home).zone_of(episode))
        facts = with_reviewed(facts, conversation, reviews.items(episode, turns), reviews.rejected)
    return facts


def with_reviewed_outlines(
    home: Home, outlines: Iterable[Outline], transcripts: Sequence[Transcript]
) -> tuple[Outline, ...]:
    """A day's outlines for its journal, with the titles and summaries that agents gave them, marked as theirs."""
    reviews, say = Reviews(home, (transcript.episode for transcript in transcripts)), Phrasebook(home.settings.language)
    by_id = {outline.episode_id: outline for outline in outlines}
    for transcript in transcripts if reviews else ():
        episode, turns = transcript.episode, transcript.turns
        if not (outline := by_id.get(episode.id)):
            continue
        if title := reviews.title(episode, turns):
            topic = say("{} (by an agent)", inert(title.item.text))
            outline = replace(outline, topic=topic, title=topic if is_talk(episode) else outline.title)
        if lines := reviews.summary(episode, turns):
            outline = replace(
                outline, summary=say("{} (by an agent)", inert(" ".join(line.item.text for line in lines)))
            )
        by_id[episode.id] = outline
    return tuple(by_id.values())


def has_reviews(home: Home, outlines: Sequence[Outline]) -> bool:
    """A quick look, which spares reading the turns of a day that no agent has reviewed."""
    if not outlines:
        return False
    start, end = min(outline.started_at for outline in outlines), max(outline.ended_at for outline in outlines)
    return bool(lookups.decisions_between(home.ledger, REVIEW.name, start - DAY, end))


def review_holding(home: Home, item_id: str) -> Event | None:
    """The first review that has an item with this id."""
    for event in lookups.events_with_text(home.ledger, OWNER_SOURCE, REVIEW.name, item_id):
        if (review := Review.in_event(event)) and any(item.id == item_id for item in review.items):
            return event
    return None
