"""A day's written episodes, with what its events alone do not tell: threads' names, images' text and corrections."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from lifelog_assets.sources import Draft, Said, all_drafts
from lifelog_assets.sources.chat import handle
from lifelog_core.errors import LifelogError
from lifelog_core.records import OWNER, OWNER_SOURCE, Event, Failure
from lifelog_ingest.exports import digest
from lifelog_ingest.written_corrections import SENDER, TEXT
from lifelog_resources.chats import contact_names
from lifelog_resources.day_tables import RAW_EVENTS
from lifelog_resources.home import Home


def written_drafts(home: Home, day: date, read: Callable[[Event], Event] = lambda image: image) -> list[Draft]:
    events = [read(one) if one.type == "image" else one for one in home.days.read(RAW_EVENTS, day)]
    corrections = defaultdict(list)
    for event in sorted(events, key=lambda one: one.position):
        if event.source == OWNER_SOURCE and event.type in (TEXT, SENDER):
            corrections[event.text("about")].append(event)
    drafts = all_drafts(events, day, home.zone)
    by_id = {one.source for one in events if one.type == "message" and not one.text("thread")}
    names = contact_names(home, by_id)
    for at, draft in enumerate(drafts):
        if draft.kind == "chat" and (name := names.get((draft.unsaid[0].source, draft.details["thread"]))):
            drafts[at] = replace(draft, title=name)
    return [_corrected(one, corrections) for one in drafts] if corrections else drafts


def _corrected(draft: Draft, corrections: dict[str, list[Event]]) -> Draft:
    said = [_said(one, corrections.get(one.event.uid, ())) for one in draft.said]
    if said == list(draft.said):
        return draft
    # A title or a gist that quotes a corrected turn would keep its old words.
    quoting = draft.kind == "coding" and any(old.text != new.text for old, new in zip(draft.said, said, strict=True))
    return replace(
        draft,
        said=[one for one in said if one.text],
        unsaid=[*(one.event for one in draft.said), *draft.unsaid],
        title=draft.details["project"] if quoting else draft.title,
        details=draft.details | {"gist": ""} if quoting else draft.details,
    )


def _said(said: Said, corrections: Sequence[Event]) -> Said:
    """One event can have many turns, so a correction names the text that was shown when it was made."""
    known = {digest(said.text)}
    for one in corrections:
        if one.text("was") in known:
            speaker = OWNER if one.payload.get("is_self") else handle(one.text("sender"))
            said = said._replace(text=one.text("text")) if one.type == TEXT else said._replace(speaker=speaker)
            known.add(digest(said.text))
    return said


def read_image(home: Home, failures: list[Failure], counts: Counter[str], image: Event) -> Event:
    from lifelog_resources.pictures import caption_of, text_in_image

    if not re.fullmatch("[0-9a-f]{64}", image.text("sha256")):
        return image
    found, causes = {}, []
    for field, read in (("text", text_in_image), ("caption", partial(caption_of, counts=counts))):
        try:
            found[field] = read(home, image)
        except LifelogError as error:
            causes.append(Failure(image.id, str(error), getattr(error, "transient", False)))
    failures += causes[-1:]
    return replace(image, payload=image.payload | found)
