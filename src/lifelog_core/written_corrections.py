"""How the owner's corrections of text and senders change the turns of a written episode."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lifelog_core.drafts import DraftTurn, EpisodeDraft
from lifelog_core.event_payloads import speaker_handle
from lifelog_core.ids import digest
from lifelog_core.records import OWNER, OWNER_SOURCE, Event
from lifelog_core.sources import kind_named
from lifelog_core.undoing import undone_uids

TEXT, SENDER = "text_corrected", "sender_corrected"
UNDO = "undo_corrected"
"""Takes back the correction whose uid is in `undoes`, or with `redo` puts it back. It is routed as corrections are."""


def corrections_by_event(events: Iterable[Event]) -> dict[str, list[Event]]:
    corrections = defaultdict(list)
    for event in sorted(events, key=lambda event: event.position):
        if event.source == OWNER_SOURCE and event.type in (TEXT, SENDER, UNDO):
            corrections[event.text("about")].append(event)
    return corrections


def correction_targets(said: Sequence[DraftTurn], corrections: dict[str, list[Event]]) -> Iterator[tuple[Event, int]]:
    """Each correction that was not undone, with the index of the turn that it changes.

    One event can have many turns, so a correction names the text that was shown when it was made. That may be the
    text of an earlier correction, even of one that was undone since.
    """
    digests_by_event: dict[str, dict[int, set[str]]] = defaultdict(dict)
    for at, turn in enumerate(said):
        if turn.event.uid in corrections:
            digests_by_event[turn.event.uid][at] = {digest(turn.text)}
    for uid, digests in digests_by_event.items():
        undone = undone_uids(corrections[uid])
        for correction in corrections[uid]:
            matching = [at for at, known in digests.items() if correction.text("was") in known]
            if len(matching) > 1 and (occurrence := correction.payload.get("occurrence")) is not None:
                matching = matching[occurrence : occurrence + 1]
            for at in matching:
                if correction.type == TEXT:
                    digests[at].add(digest(correction.text("text")))
                if correction.uid not in undone:
                    yield correction, at


def corrected(draft: EpisodeDraft, corrections: dict[str, list[Event]]) -> EpisodeDraft:
    said = list(draft.said)
    for correction, at in correction_targets(draft.said, corrections):
        if correction.type == TEXT:
            said[at] = said[at]._replace(text=correction.text("text"))
        else:
            speaker = OWNER if correction.payload.get("is_self") else speaker_handle(correction.text("sender"))
            said[at] = said[at]._replace(speaker=speaker)
    if said == list(draft.said):
        return draft
    is_reworded = any(old.text != new.text for old, new in zip(draft.said, said, strict=True))
    unsaid = [*(turn.event for turn in draft.said), *draft.unsaid]
    changed = replace(draft, said=[turn for turn in said if turn.text], unsaid=unsaid)
    return kind_named(draft.kind).without_quotes(changed) if is_reworded else changed
