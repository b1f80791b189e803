"""The owner's corrections of a written turn. The event stays as it came, and each is a decision about it."""

from lifelog_core.errors import LifelogError
from lifelog_core.ids import digest
from lifelog_core.records import OWNER_SOURCE, Turn
from lifelog_core.undoing import undone_uids
from lifelog_core.written_corrections import SENDER, TEXT, UNDO
from lifelog_ingest.payloads import cleaned
from lifelog_resources.current_episodes import Transcript
from lifelog_resources.home import Home
from lifelog_resources.storage.day_tables import TRANSCRIPTS


def correct_written(home: Home, transcript: Transcript, turn: Turn, sender: str | None, text: str | None) -> None:
    """Correct the sender or the text of a written turn.

    `turn` is one of the transcript's. It is named by its event and a digest of its text.
    """
    if (turn.uid or "").startswith(f"{OWNER_SOURCE}:"):
        raise LifelogError("This is a note: edit the note itself")
    if sender is not None and not 0 < len(sender := " ".join(sender.split())) <= 100:
        raise LifelogError("A name has from 1 to 100 characters")
    target = {"about": turn.uid, "was": digest(turn.text), "occurrence": _occurrence(home, transcript, turn)}
    if sender is not None:
        home.decide(SENDER, **target, **cleaned({"sender": sender, "is_self": sender.lower() == "me"}))
    if text is not None:
        home.decide(TEXT, **target, **cleaned({"text": text.strip()}))


def _occurrence(home: Home, transcript: Transcript, turn: Turn) -> int:
    """The turn's place among those of its event that have this text, or had it before a correction."""
    stored_up_to = home.stamps.positions(TRANSCRIPTS.name).get(transcript.day.isoformat(), 0)
    shown = [
        decision
        for decision in home.ledger.decisions(TEXT, UNDO)
        if (transcript.is_from_ledger or decision.position <= stored_up_to) and decision.text("about") == turn.uid
    ]
    undone = undone_uids(shown)
    reworded = {
        decision.payload["occurrence"]
        for decision in shown
        if decision.text("was") == digest(turn.text) != digest(decision.text("text"))
        and "occurrence" in decision.payload
        and decision.uid not in undone
    }
    before = sum((other.uid, other.text) == (turn.uid, turn.text) and other.n < turn.n for other in transcript.turns)
    return int([place for place in range(before + len(reworded) + 1) if place not in reworded][before])
