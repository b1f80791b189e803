"""Taking back any change. An undo is a change too, so it can be taken back in turn.

Most decisions are read afresh from the ledger, which leaves out the undone ones. A note counts its versions and a
recording's row holds its time, so those two are changed back by new decisions.
"""

from collections.abc import Sequence
from datetime import datetime

from lifelog_core import notes
from lifelog_core.chunk_metadata import BY_OWNER
from lifelog_core.errors import ConflictError
from lifelog_core.records import Event
from lifelog_core.sources.recordings import MOVED
from lifelog_core.sources.reviews import REVIEW
from lifelog_core.sources.travel import TRIP
from lifelog_core.undoing import UNDONE
from lifelog_ingest.edits.notes import reverse_changes
from lifelog_ingest.edits.travel import read_dates_again
from lifelog_resources.decisions.corrections import record_undo
from lifelog_resources.decisions.history import KIND_OF, find_change, names_someone_forgotten
from lifelog_resources.home import Home
from lifelog_resources.ledger.changes import one_change
from lifelog_resources.ledger.moving import move_chunks
from lifelog_resources.voices import decisions as voices
from lifelog_resources.voices.keys import ME

_UNDONE_BY_INVERSE = (*notes.TYPES, MOVED.name)
"""Others build on these, so they stay in force, and an undo makes the opposite change."""


def undo_change(home: Home, change_id: str) -> None:
    """Take back the change that History lists under this id."""
    with home.lock("history"), one_change():
        history, change = find_change(home, change_id)
        if history.is_undone(change):
            raise ConflictError("That change is already undone.")
        subjects = home.ledger.events_by_uid(change.subjects)
        redo = change.takes_back  # To undo an undo is to redo.
        _check_voices(home, subjects, redo)
        own = home.ledger.events_by_uid([row.uid for row in change.rows if row.type in _UNDONE_BY_INVERSE])
        if of_notes := [decision for decision in own if decision.type in notes.TYPES]:
            reverse_changes(home, of_notes)
        for move in filter(MOVED.has, reversed(own)):
            _move_back(home, move)
        for decision in subjects:
            _record(home, decision, redo)


def _record(home: Home, decision: Event, redo: bool) -> None:
    """A correction has an undo of its own. With `hides`, `Ledger.decisions` leaves the decision out."""
    undo = {"undoes": decision.uid, "type": decision.type, "redo": redo}
    if KIND_OF[decision.type] == "correction":
        record_undo(home, decision, redo=redo)
    elif decision.type in _UNDONE_BY_INVERSE:
        home.decide(UNDONE, **undo)
    else:
        home.decide(UNDONE, **undo, hides=True, **_routing_fields(decision))
    if TRIP.has(decision):
        read_dates_again(home, *(datetime.fromisoformat(decision.text(field)) for field in ("from", "until")))


def _routing_fields(decision: Event) -> dict[str, str]:
    """The fields that take an undo to the days on which its decision bears. A review is dated on its own day."""
    if REVIEW.has(decision):
        return {"about": decision.uid}
    return {name: decision.text(name) for name in ("about", "from", "until") if decision.text(name)}


def _move_back(home: Home, move: Event) -> None:
    with home.lock("raw"):  # No forgetting begins halfway.
        if chunk := home.ledger.chunk(move.text("chunk_id")):
            started_at = datetime.fromisoformat(move.text("from"))
            move_chunks(home.ledger, [(chunk, started_at)], move.text("time_was_from") or BY_OWNER)


def _check_voices(home: Home, subjects: Sequence[Event], redo: bool) -> None:
    """Refuse an undo that would leave a later decision without its voice, or give a voice a forgotten name again."""
    if not (uids := {decision.uid for decision in subjects if decision.type in voices.TYPES}):
        return
    every = home.ledger.decisions(*voices.TYPES, undone_too=True)
    standing = {decision.uid for decision in home.ledger.without_undone(every)}
    wanted = standing | uids if redo else standing - uids
    before, after = ([decision for decision in every if decision.uid in kept] for kept in (standing, wanted))
    if _voices_without_sound(after, every) - _voices_without_sound(before, every):
        raise ConflictError("Another change to this voice depends on this one. Undo that one first.")
    names_before, names_after = ({voice.name for voice in voices.DecidedVoices(kept).all()} for kept in (before, after))
    for decision in after:
        name = decision.text("name")
        if name in names_after - names_before and names_someone_forgotten(home, decision, name):
            raise ConflictError("That would bring back the name of someone who was forgotten.")


def _voices_without_sound(standing: Sequence[Event], every: Sequence[Event]) -> set[str]:
    """Only the first decision on a voice points at its sound. These are the voices whose first decision is undone."""
    originals = _first_decisions(every)
    return {
        voice
        for voice, first in _first_decisions(standing).items()
        if voice != ME and first.uid != originals[voice].uid and not first.payload.get("samples")
    }


def _first_decisions(decisions: Sequence[Event]) -> dict[str, Event]:
    """The earliest decision that names each voice."""
    first: dict[str, Event] = {}
    for decision in decisions:
        for voice in filter(None, map(decision.text, ("voice", "into"))):
            first.setdefault(voice, decision)
    return first
