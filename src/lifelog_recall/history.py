"""The owner's changes, told as data. Words that a decision lacks are looked up, so they go when they are forgotten."""

import contextlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel, Field

from lifelog_core import notes
from lifelog_core.days import DAY
from lifelog_core.ids import episode_id
from lifelog_core.records import Event
from lifelog_core.reviews import Review
from lifelog_core.time_use.rules import RULE_SET, Goal, Rule
from lifelog_core.words import clipped
from lifelog_core.zones import zone_named
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_resources.decisions.history import KIND_OF, Change, ChangeKind, History, names_someone_forgotten
from lifelog_resources.decisions.notebook import Notebook
from lifelog_resources.decisions.reviews import review_holding
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.tables import GRAPH_FACTS, PORTRAIT
from lifelog_resources.home import Home
from lifelog_resources.ledger.changes import was_made_in_app
from lifelog_resources.storage.day_tables import DamagedTableError
from lifelog_resources.storage.stamps import ALL_TIME
from lifelog_resources.voices import decisions as voices
from lifelog_resources.voices.keys import ME

_LONGEST_TEXT = 300


class ShownDecision(BaseModel):
    type: str = Field(description="The type of its event, such as `voice_named`.")
    subject: str = Field(default="", description="What it is about: a claim, handle, voice, note, place or chat.")
    value: str = Field(default="", description="What that was given: a name, status, text or time zone.")
    removed: bool = Field(default=False, description="Whether it lifts a block, a link or a dismissal.")
    due: str | None = Field(default=None, description="A commitment's new date. Empty for none.")
    since: str | None = Field(default=None, description="A trip's first day, a turn's time, or a recording's old one.")
    until: str | None = Field(default=None, description="A trip's last day.")
    episode_id: str | None = None
    note_id: str | None = None
    rule: Rule | None = None
    goal: Goal | None = None


class ShownChange(BaseModel):
    id: str
    kind: ChangeKind
    ts: str | None = Field(description="When it was made. An agent's review does not say.")
    by_agent: bool
    in_app: bool = Field(description="Whether it was made in the web app.")
    takes_back: bool = Field(description="Whether it is an undo of its `decisions`.")
    puts_back: bool = Field(description="Whether it is an undo of their undo.")
    undone: bool
    decisions: list[ShownDecision]


class ChangeList(BaseModel):
    changes: list[ShownChange]
    total: int
    position: int = Field(description="The ledger's. Given as `after`, it lists what has been changed since.")


def list_changes(
    home: Home,
    kind: ChangeKind | None = None,
    *,
    after: int = 0,
    limit: int = 50,
    offset: int = 0,
    language: str | None = None,
) -> ChangeList:
    """Newest first."""
    position = home.ledger.position()
    history = History(home, after)
    found = [change for change in history.changes() if kind in (None, history.kind_of(change))]
    page = found[offset : offset + limit]
    uids = [uid for change in page for uid in _telling_uids(history, change)]
    decisions = {decision.uid: decision for decision in home.ledger.events_by_uid(uids)}
    presenter = _DecisionPresenter(home, list(decisions.values()), language)

    def shown(change: Change) -> ShownChange:
        own = [decisions[uid] for uid in _telling_uids(history, change) if uid in decisions]
        is_review = not change.undos and history.kind_of(change) == "review"
        return ShownChange(
            id=change.id,
            kind=history.kind_of(change),
            ts=None if is_review else presenter.names.clock.shown(change.rows[-1].ts),
            by_agent=is_review or (not change.undos and any(decision.payload.get("by_agent") for decision in own)),
            in_app=was_made_in_app(change.rows[-1].uid),
            takes_back=change.takes_back,
            puts_back=bool(change.undos) and not change.takes_back,
            undone=history.is_undone(change),
            decisions=list(map(presenter.shown, own)),
        )

    return ChangeList(changes=list(map(shown, page)), total=len(found), position=position)


def _telling_uids(history: History, change: Change) -> list[str]:
    """Of a note's many saves, the first says whether it was written or edited."""
    return change.subjects[:1] if history.kind_of(change) == "note" else change.subjects


class _Claim(NamedTuple):
    sentence: str
    episode_id: str | None = None


class _DecisionPresenter:
    def __init__(self, home: Home, decisions: Sequence[Event], language: str | None) -> None:
        self._home, self._decisions = home, decisions
        self._facts = FactPresenter(home, language=language)
        self.names = self._facts.names

    def shown(self, decision: Event) -> ShownDecision:
        shown = ShownDecision(type=decision.type)
        match KIND_OF[decision.type]:
            case "rejection" | "commitment":
                shown.subject, shown.episode_id = self._claim(decision.text("id"))
                shown.value, shown.due = decision.text("status"), decision.payload.get("due")
            case "person":
                shown.subject, shown.value = self._name(decision, "handle"), self._name(decision, "name")
            case "voice":
                self._tell_voice(decision, shown)
            case "correction":
                self._tell_correction(decision, shown)
            case "recording":
                shown.since = self.names.clock.shown(datetime.fromisoformat(decision.text("from")))
                shown.episode_id = decision.text("chunk_id")
                if chunk := self._home.ledger.chunk(shown.episode_id):
                    shown.subject = str(chunk.metadata.get("file_name", ""))
            case "note":
                self._tell_note(decision, shown)
            case "time" if decision.type == RULE_SET:
                shown.rule = Rule(**decision.payload)
            case "time":
                shown.goal = Goal(**decision.payload)
            case "trip":
                self._tell_trip(decision, shown)
            case "place":
                shown.subject = decision.text("place").removeprefix("geo:").replace("wifi:", "Wi-Fi ", 1)
                shown.value = decision.text("name")
            case "chat":
                shown.subject, shown.removed = self._name(decision, "thread"), not decision.payload["blocked"]
            case "failure":
                shown.removed = not decision.payload["dismissed"]
            case "review" if review := Review.in_event(decision):
                shown.subject = review.items[0].text if review.items else ""
                shown.since = self.names.clock.shown(decision.ts)
        shown.subject, shown.value = clipped(shown.subject, _LONGEST_TEXT), clipped(shown.value, _LONGEST_TEXT)
        return shown

    def _name(self, decision: Event, field: str) -> str:
        return self._unless_forgotten(decision, decision.text(field))

    def _unless_forgotten(self, decision: Event, name: str) -> str:
        return "" if names_someone_forgotten(self._home, decision, name) else name

    @cached_property
    def _claims(self) -> dict[str, _Claim]:
        """The facts and portrait entries that the decisions name. The graph lacks a rejected fact, but not its day."""
        days, found = self._home.days, dict[str, _Claim]()
        ids = {decision.text("id") for decision in self._decisions} - {""}
        with contextlib.suppress(GraphLostError):
            found |= {fact.id: _Claim(fact.sentence, fact.episode_id) for fact in self._facts.stated.by_id(ids)}
        with contextlib.suppress(DamagedTableError):
            found = {trait.id: _Claim(trait.text) for trait in days.read(PORTRAIT, ALL_TIME) if trait.id in ids} | found
            if missing := list(ids - found.keys()):
                query = "SELECT id, sentence, episode_id FROM rows WHERE id IN (SELECT unnest(?::TEXT[]))"
                rows = days.query(GRAPH_FACTS, days.days(GRAPH_FACTS), query, missing)
                found |= {claim_id: _Claim(sentence, episode) for claim_id, sentence, episode in rows}
        return found

    def _claim(self, claim_id: str) -> _Claim:
        if claim := self._claims.get(claim_id):
            return claim._replace(sentence=self._facts.text(claim.sentence))
        event = review_holding(self._home, claim_id)
        items = review.items if event and (review := Review.in_event(event)) else []
        return _Claim(next((item.text for item in items if item.id == claim_id), ""))

    @cached_property
    def _voice_decisions(self) -> list[Event]:
        return self._home.ledger.decisions(*voices.TYPES)

    def _tell_voice(self, decision: Event, shown: ShownDecision) -> None:
        """Voices go by the names that they had then."""
        then = voices.DecidedVoices(other for other in self._voice_decisions if other.position < decision.position)

        def called(voice_id: str) -> str:
            if (voice := then.get(voice_id)) and voice.name:
                return self._unless_forgotten(decision, voice.name)
            return ME if voice_id == ME else ""

        shown.subject = called(decision.text("voice"))
        shown.value = self._name(decision, "name") or called(decision.text("into"))

    def _tell_correction(self, decision: Event, shown: ShownDecision) -> None:
        if voice_id := decision.text("voice"):
            shown.value = self.names.voice_name(voice_id)
        else:
            shown.value = decision.text("text") or self._name(decision, "sender")
        if chunk := self._home.ledger.chunk(decision.text("chunk_id")):
            shown.since = self.names.clock.shown(chunk.at(decision.payload["start"]))
            shown.episode_id = episode_id(chunk.id, decision.payload["start"])
        for corrected in self._home.ledger.events_by_uid([decision.text("about")]):
            shown.since, shown.episode_id = self.names.clock.shown(corrected.ts), corrected.id

    @cached_property
    def _notes(self) -> dict[str, notes.Note]:
        """By id, and by the uid of the decision that wrote each."""
        by_id = self._home.shared(Notebook).all()
        return by_id | {note.events[0].uid: note for note in by_id.values()}

    def _tell_note(self, decision: Event, shown: ShownDecision) -> None:
        if note := self._notes.get(decision.text("about") or decision.uid):
            shown.subject, shown.note_id = note.title, note.id
        if other := self._notes.get(decision.text("to")):
            shown.value = other.title
        shown.removed = bool(decision.payload.get("removed"))

    def _tell_trip(self, decision: Event, shown: ShownDecision) -> None:
        start, end = (datetime.fromisoformat(decision.text(field)) for field in ("from", "until"))
        shown.value = decision.text("zone")
        if shown.value:
            start, end = (moment.astimezone(zone_named(shown.value)) for moment in (start, end - timedelta.resolution))
        else:  # Taking trips back reaches half a day further on each side.
            start, end = start + DAY, end - DAY
        shown.since, shown.until = str(start.date()), str(end.date())
