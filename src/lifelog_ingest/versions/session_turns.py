"""Versions of a coding session's turns. A stored prompt is revised when its record is now read otherwise."""

from collections.abc import Iterator, Sequence

from lifelog_core.sources.coding import PROMPT
from lifelog_ingest.importers import PlainItem, SessionTurn, Skipped
from lifelog_ingest.versions.history import as_stored, histories, normal_text, revision, same_text
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import forgotten_uids, revisions_of


def resolve(home: Home, turns: Sequence[SessionTurn]) -> Iterator[PlainItem]:
    originals = home.ledger.events_by_uid([turn.event.uid for turn in turns if PROMPT.has(turn.event)])
    stored = histories([*originals, *revisions_of(home.ledger, [event.uid for event in originals], PROMPT.name)])
    by_programs = {turn.event.uid for turn in turns if not turn.event.text("text")}
    in_forgotten = _in_forgotten_episodes(home, turns)
    for event in (turn.event for turn in turns):
        history = stored.get(event.uid)
        if event.uid in by_programs:
            if history and history[-1].text("text") and not event.text("text"):
                history.append(revision(history, event))
                yield history[-1]
            else:
                yield Skipped("text that a program sent")
        elif not history and event.uid in in_forgotten:
            yield Skipped("part of a forgotten session")
        elif history and _differs(history[-1].text("text"), event.text("text")):
            history.append(revision(history, event))
            yield history[-1]
        else:
            yield event


def _differs(stored: str, incoming: str) -> bool:
    """A prompt that was withdrawn stays so: the record that showed who sent it may not be among these."""
    return bool(stored) and stored != incoming and not same_text(normal_text(stored), as_stored(incoming))


def _in_forgotten_episodes(home: Home, turns: Sequence[SessionTurn]) -> set[str]:
    """The uids of the prompts that were once passed over, and whose next turn was forgotten."""
    if not any(turn.was_passed_over for turn in turns):
        return set()
    forgotten = forgotten_uids(home.ledger, (turn.event.uid for turn in turns))
    found, next_is_forgotten = set(), False
    for turn in reversed(turns):
        if not turn.was_passed_over and turn.event.text("text"):
            next_is_forgotten = turn.event.uid in forgotten
        elif next_is_forgotten:
            found.add(turn.event.uid)
    return found
