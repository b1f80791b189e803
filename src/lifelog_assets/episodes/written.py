"""A day's written episodes, with what its events do not tell: threads' names, corrections, and files' words."""

import contextlib
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import date
from functools import partial

from lifelog_core.drafts import DraftTurn, EpisodeDraft
from lifelog_core.errors import LifelogError
from lifelog_core.records import Event, Failure
from lifelog_core.sources import all_drafts, type_of
from lifelog_core.sources.documents import scan_of
from lifelog_core.written_corrections import SENDER, TEXT, UNDO, correction_targets, corrections_by_event
from lifelog_core.written_episodes import written_episodes
from lifelog_resources.decisions.chats import thread_names
from lifelog_resources.home import Home
from lifelog_resources.pictures import file_of, with_town
from lifelog_resources.speech.voice_notes import with_transcripts
from lifelog_resources.storage.day_tables import RAW_EVENTS


def _events_with_towns(home: Home, day: date) -> list[Event]:
    return [
        with_town(home, event) if type_of(event).has_picture else event for event in home.days.read(RAW_EVENTS, day)
    ]


def written_drafts(home: Home, day: date, read: Callable[[Event], Event] = lambda image: image) -> list[EpisodeDraft]:
    stored = _events_with_towns(home, day)
    events = [read(event) if type_of(event).has_picture or scan_of(event) else event for event in stored]
    return written_episodes(with_transcripts(home, day, events), day, home.zone, thread_names(home, events))


def corrected_originals(home: Home, day: date, uids: Collection[str]) -> dict[str, DraftTurn]:
    """For each correction of these events of the day, by its uid, the turn as it was first written."""
    from lifelog_resources.models.image_text import text_in_image

    events = with_transcripts(home, day, _events_with_towns(home, day))
    for at, event in enumerate(events):
        if scan_of(event) and (event.uid in uids or event.text("revises") in uids):
            events[at] = read_image(home, [], Counter(), event)
        elif type_of(event).has_picture and event.uid in uids:
            with contextlib.suppress(LifelogError):
                events[at] = replace(event, payload=event.payload | {"text": text_in_image(home, event)})
    decisions = home.ledger.decisions(TEXT, SENDER, UNDO)
    corrections = corrections_by_event(decision for decision in decisions if decision.text("about") in uids)
    return {
        correction.uid: draft.said[at]
        for draft in all_drafts(events, day, home.zone)
        for correction, at in correction_targets(draft.said, corrections)
    }


def read_image(home: Home, failures: list[Failure], counts: Counter[str], image: Event) -> Event:
    from lifelog_resources.models.image_text import caption_of, text_in_image

    if scan_of(image):
        from lifelog_resources.models.scanned_pages import with_scanned_text

        return with_scanned_text(home, image, failures)
    if not file_of(home, image):
        return image
    found, causes = {}, []
    for field, read in (("text", text_in_image), ("caption", partial(caption_of, counts=counts))):
        try:
            found[field] = read(home, image)
        except LifelogError as error:
            causes.append(Failure(image.id, str(error), getattr(error, "transient", False)))
    failures += causes[-1:]
    return replace(image, payload=image.payload | found)
