"""The owner's corrections of a written turn. The event stays as it came, and each is a decision about it."""

from lifelog_core.days import DAY, day_of
from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.ids import point_of
from lifelog_core.records import OWNER_SOURCE, Turn
from lifelog_ingest.exports import digest
from lifelog_ingest.payloads import cleaned
from lifelog_resources.day_tables import EPISODES, TRANSCRIPTS
from lifelog_resources.home import Home

TEXT, SENDER = "text_corrected", "sender_corrected"


def written_turn(home: Home, episode_id: str, number: int) -> Turn | None:
    """None if the episode is not a written one."""
    item, moment = point_of(episode_id)
    near = day_of(moment, home.zone)
    for day in home.days.days(EPISODES, near - DAY, near + DAY):
        held = {one.id for one in home.days.read(EPISODES, day) if item in one.items}
        if turns := [turn for turn in home.days.read(TRANSCRIPTS, day) if turn.episode_id in held and turn.uid]:
            if found := next((turn for turn in turns if turn.n == number), None):
                return found
            raise NotFoundError(f"Episode {turns[0].episode_id} has no turn {number}")
    return None


def _decide(home: Home, kind: str, turn: Turn, **change: object) -> None:
    if (turn.uid or "").startswith(f"{OWNER_SOURCE}:"):
        raise LifelogError("This is a note: edit the note itself")
    home.decide(kind, about=turn.uid, was=digest(turn.text), **cleaned(change))


def correct_text(home: Home, turn: Turn, text: str) -> None:
    _decide(home, TEXT, turn, text=text.strip())


def correct_sender(home: Home, turn: Turn, name: str) -> None:
    if not 0 < len(name := " ".join(name.split())) <= 100:
        raise LifelogError("A name has from 1 to 100 characters")
    _decide(home, SENDER, turn, sender=name, is_self=name.lower() == "me")
