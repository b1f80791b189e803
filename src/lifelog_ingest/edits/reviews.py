"""Recording an agent's review of an episode. An item is kept only if a turn of that episode holds its quote."""

import contextlib
import uuid
from collections.abc import Collection, Sequence
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from lifelog_core.dates import due_date
from lifelog_core.days import day_of, parse_day
from lifelog_core.errors import ConflictError, LifelogError, NotFoundError, TooLargeError
from lifelog_core.event_payloads import speaker_handle
from lifelog_core.facts import DETAILS, Fact, digest
from lifelog_core.masking import mask
from lifelog_core.records import OWNER, OWNER_SOURCE, Event, Turn
from lifelog_core.review_facts import PERSONAL_KINDS, quotes_overlap
from lifelog_core.reviews import (
    CLOSINGS,
    ITEM_KINDS,
    LONGEST_NAME,
    LONGEST_QUOTE,
    LONGEST_TEXT,
    LONGEST_TITLE,
    MOST_ITEMS,
    MOST_SUMMARY_LINES,
    SUMMARY,
    TITLE,
    CitedItem,
    ItemKind,
    Review,
    ReviewItem,
    SubmittedItem,
    TurnPlace,
    is_reviewable,
    turn_digest,
)
from lifelog_core.sources import kind_named
from lifelog_core.sources.reviews import REVIEW
from lifelog_core.understanding.finding import statements_in
from lifelog_core.understanding.quotes import find_quote
from lifelog_core.understanding.statement_facts import facts_of
from lifelog_core.understanding.statements import Conversation
from lifelog_ingest.payloads import storable
from lifelog_resources.current_episodes import Transcript, find_transcript
from lifelog_resources.decisions.names import Names
from lifelog_resources.decisions.reviews import Reviews, with_reviewed_facts
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.graph.stated import StatedFacts
from lifelog_resources.graph.succession import detail_key
from lifelog_resources.graph.tables import GRAPH_FACTS, rejected_as
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import unfinished_forgettings
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.storage.day_tables import DamagedTableError
from lifelog_resources.voices.decisions import folded


class ItemOutcome(BaseModel):
    number: int = Field(description="The item's place in the call, from 1.")
    kind: str
    outcome: Literal["stored", "known", "hidden", "refused"]
    id: str | None = None
    turn: int | None = None
    reason: str = Field(default="", description="Why it was refused, or is hidden.")

    @property
    def line(self) -> str:
        told = f": {self.reason}" if self.reason else f" [#{self.turn}; id {self.id}]"
        return f"{self.number}. {self.kind} {'known already' if self.outcome == 'known' else self.outcome}{told}"


class ReviewReceipt(BaseModel):
    episode_id: str
    items: list[ItemOutcome]
    reviewed: bool = Field(description="Whether the episode now counts as reviewed.")

    @property
    def text(self) -> str:
        state = "is reviewed" if self.reviewed else "is not reviewed yet, since every item was refused"
        return "\n".join([f"Episode {self.episode_id} {state}.", *(outcome.line for outcome in self.items)])


def record_review(
    home: Home, episode_id: str, items: Sequence[SubmittedItem], kinds: Collection[str] | None = None
) -> ReviewReceipt:
    """Store the items that are new, and mark the episode's turns as read, unless every item is refused."""
    if len(items) > MOST_ITEMS:
        raise TooLargeError(f"A call holds at most {MOST_ITEMS} items, so nothing was stored")
    with home.lock("raw"):  # A forget holds it too, so no turn goes between being read here and being quoted.
        transcript = _reviewable(home, episode_id, kinds)
        episode, turns = transcript.episode, transcript.turns
        reviews = Reviews(home, [episode])
        outcomes, new = _sorted_out(items, _ItemReader(home, transcript, kinds), reviews, transcript)
        all_refused = bool(items) and all(outcome.outcome == "refused" for outcome in outcomes)
        unread = reviews.unread(episode, turns)
        if new or (unread and not all_refused):
            read = list(dict.fromkeys(map(turn_digest, unread)))
            review = Review(ended_at=episode.ended_at, made_from=list(episode.items), read=read, items=new)
            payload = review.model_dump(mode="json", exclude_defaults=True)
            uid = f"{OWNER_SOURCE}:{uuid.uuid4().hex}"
            home.ledger.add_events([Event(uid, OWNER_SOURCE, REVIEW.name, episode.started_at, payload)])
    _mark_hidden(home, transcript, outcomes)
    return ReviewReceipt(episode_id=episode.id, items=outcomes, reviewed=not (unread and all_refused))


def _mark_hidden(home: Home, transcript: Transcript, outcomes: Sequence[ItemOutcome]) -> None:
    """Say which items do not show, because the owner rejected them or the facts whose place they take."""
    if not (rejected := rejected_as(home)):
        return
    facts = with_reviewed_facts(home, _found_facts(home, transcript), [transcript])
    digests = {fact.id: fact.likeness.split() for fact in facts}
    for outcome in outcomes:
        known_as = [outcome.id, *digests.get(outcome.id, ())] if outcome.id else []
        if claim_id := next((rejected[key] for key in known_as if key in rejected), None):
            outcome.outcome = "hidden"
            outcome.reason = f"The owner rejected this. It shows if they run `lifelog reject {claim_id} --undo`."


def _found_facts(home: Home, transcript: Transcript) -> list[Fact]:
    """The stored facts of the episode's day. A note's are found afresh, since they can be rejected before a sync."""
    facts: list[Fact] = []
    with contextlib.suppress(DamagedTableError):
        facts += home.days.read(GRAPH_FACTS, transcript.day)
    if kind_named(transcript.episode.kind).editable:
        note = Conversation(transcript.episode, transcript.turns, OwnerClock(home).zone_of(transcript.episode))
        facts += facts_of(note, statements_in(note))
    return list({fact.id: fact for fact in facts}.values())


def _reviewable(home: Home, episode_id: str, kinds: Collection[str] | None) -> Transcript:
    """One of a hidden kind is refused in the same words as one that does not exist."""
    found = find_transcript(home, episode_id)
    if not found or not found.turns or (kinds is not None and found.episode.kind not in kinds):
        raise NotFoundError(f"There is no episode {episode_id.strip().lower()} with turns to review.")
    if not is_reviewable(found.episode.kind):
        raise LifelogError(f"Conversations, meetings, chats and notes are reviewed. This is `{found.episode.kind}`.")
    being_erased = {item for forgetting in unfinished_forgettings(home.ledger) for item in forgetting.payload["items"]}
    if kind_named(found.episode.kind).spoken and not being_erased.isdisjoint(found.episode.items):
        raise ConflictError("Part of this episode is being forgotten. Read it again later.")
    return found


def _sorted_out(
    submitted: Sequence[SubmittedItem], reader: "_ItemReader", reviews: Reviews, transcript: Transcript
) -> tuple[list[ItemOutcome], list[ReviewItem]]:
    """What became of each item, and those to store. One that rewords an earlier item takes its id, to replace it."""
    earlier = reviews.items(transcript.episode, transcript.turns)
    read: list[ReviewItem | str] = []
    for given in submitted:
        try:
            read.append(reader.item(given))
        except LifelogError as error:
            read.append(str(error))
    known = {_content(cited.item, cited.turn.n): cited.item.id for cited in earlier}
    repeated = {known.get(_content(item, item.n)) for item in read if isinstance(item, ReviewItem)}
    replaceable = [cited for cited in earlier if cited.item.id not in repeated]
    lines = {cited.item.id for cited in reviews.summary(transcript.episode, transcript.turns)}
    outcomes, new = [], list[ReviewItem]()
    for number, (given, item) in enumerate(zip(submitted, read, strict=True), 1):
        outcome = ItemOutcome(number=number, kind=given.kind if given.kind in ITEM_KINDS else "item", outcome="refused")
        outcomes.append(outcome)
        if isinstance(item, str):
            outcome.reason = item
            continue
        if known_id := known.get(_content(item, item.n)):
            outcome.outcome, outcome.id, outcome.turn = "known", known_id, item.n
            continue
        if reworded := next((cited for cited in replaceable if _rewords(item, cited, reviews.rejected)), None):
            replaceable.remove(reworded)
            item.id = reworded.item.id
        if item.kind == SUMMARY and len(lines | {item.id}) > MOST_SUMMARY_LINES:
            outcome.reason = f"A summary has at most {MOST_SUMMARY_LINES} lines."
        elif item.kind == TITLE and any(other.kind == TITLE for other in outcomes[:-1] if other.id):
            outcome.reason = "An episode has one title."
        else:
            lines |= {item.id} if item.kind == SUMMARY else set()
            known[_content(item, item.n)] = item.id
            outcome.outcome, outcome.id, outcome.turn = "stored", item.id, item.n
            new.append(item)
    return outcomes, new


def _content(item: ReviewItem, turn_number: int) -> tuple[int, str]:
    return turn_number, item.model_dump_json(exclude={"id", "n", "place"})


def _rewords(item: ReviewItem, earlier: CitedItem, rejected: frozenset[str]) -> bool:
    if item.kind == TITLE or (item.kind, item.n) != (earlier.item.kind, earlier.turn.n):
        return False
    if earlier.item.id in rejected and item.kind in PERSONAL_KINDS and item.who != earlier.item.who:
        return False  # With the rejected item's id, the correction would be hidden too.
    if item.kind in DETAILS.values():
        return quotes_overlap(item.text, earlier.item.text)
    return item.commitment_id == earlier.item.commitment_id and quotes_overlap(item.quote, earlier.quote)


class _ItemReader:
    """Checks an item against the episode's turns. A reason for refusing one never repeats the agent's words."""

    def __init__(self, home: Home, transcript: Transcript, kinds: Collection[str] | None) -> None:
        self._home, self._turns, self._kinds, self._names = home, transcript.turns, kinds, Names(home)

    def item(self, given: SubmittedItem) -> ReviewItem:
        kind = _kind_of(given)
        _check_fields(given)
        if not (found := find_quote(storable(given.quote), self._turns, given.turn)):
            raise LifelogError("No turn of this episode holds the quote. Copy two or more words from one turn.")
        turn, quote = found
        text, place = _one_line(given.text) or _one_line(quote), TurnPlace.of(turn)
        if given.kind in DETAILS.values() and not (detail_key(text) and detail_key(text) in detail_key(turn.text)):
            raise LifelogError("The quoted turn does not hold this value. Give it as it is written there.")
        item = ReviewItem(
            id="",
            kind=kind,
            quote=quote,
            text=text,
            place=place,
            n=turn.n,
            who=self._party(given.who, turn, is_default_speaker=True),
            to=self._party(given.to, turn),
            due=self._due(given.due, turn) if given.due.strip() else None,
            commitment_id=self._closed(given.commitment, turn) if given.kind in CLOSINGS else "",
        )
        item.id = digest(item.model_dump_json(exclude={"n"}))
        return item

    def _party(self, typed: str, quoted: Turn, is_default_speaker: bool = False) -> TurnPlace | str:
        if not (name := _one_line(typed)):
            return ""
        is_owner = folded(name) in ("me", folded(self._names.owner))
        for turn in [quoted, *self._turns]:
            is_called = folded(name) in (folded(turn.speaker), folded(self._names.speaker(turn.speaker)))
            if self._names.is_owner(turn.speaker) if is_owner else is_called:
                return "" if is_default_speaker and turn is quoted else TurnPlace.of(turn)
        return OWNER if is_owner else speaker_handle(name)

    def _due(self, typed: str, turn: Turn) -> date:
        """Words such as "tomorrow" count from the day on which the turn was said."""
        typed, zone = typed.strip(), self._home.zone
        try:
            day = parse_day(typed, zone) if typed[:4].isdecimal() else due_date(typed, day_of(turn.ts, zone))
        except LifelogError:
            day = None
        if not day:
            raise LifelogError("`due` is not a date. Give YYYY-MM-DD, or leave it out.")
        return day

    def _closed(self, typed: str, turn: Turn) -> str:
        among = FactFilter(["commitment"], self._kinds)
        if not (found := self._home.shared(StatedFacts).by_id([typed.strip().lower()], among)):
            raise LifelogError("`commitment` is not the id of a commitment. `commitments` lists them.")
        if found[0].said_at > turn.ts:
            raise LifelogError("That commitment was made after the quoted turn.")
        return found[0].id


def _kind_of(given: SubmittedItem) -> ItemKind:
    for kind in ITEM_KINDS:
        if kind == given.kind:
            return kind
    raise LifelogError(f"`kind` must be one of: {', '.join(ITEM_KINDS)}.")


def _check_fields(given: SubmittedItem) -> None:
    longest = {"quote": LONGEST_QUOTE, "text": LONGEST_TITLE if given.kind == TITLE else LONGEST_TEXT}
    for field, most in (dict.fromkeys(("who", "to", "due", "commitment"), LONGEST_NAME) | longest).items():
        if len(getattr(given, field)) > most:
            raise TooLargeError(f"`{field}` is longer than {most} characters.")
    if not given.text.strip() and (given.kind in DETAILS.values() or len(given.quote) > longest["text"]):
        raise LifelogError("`text` is missing.")
    if given.kind != "commitment" and (given.to.strip() or given.due.strip()):
        raise LifelogError("Only a commitment has `to` and `due`.")


def _one_line(text: str) -> str:
    return " ".join(mask(storable(text)).split())
