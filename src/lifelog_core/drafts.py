"""Episodes as a source drafts them from events, before their turns are numbered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, NamedTuple
from zoneinfo import ZoneInfo

from lifelog_core.days import day_of
from lifelog_core.ids import episode_id
from lifelog_core.records import Episode, Event, Turn

if TYPE_CHECKING:
    from lifelog_core.source_declarations import EventType


class DraftTurn(NamedTuple):
    event: Event
    speaker: str
    text: str


@dataclass(frozen=True)
class EpisodeDraft:
    kind: str
    title: str
    said: Sequence[DraftTurn]
    """In order. Empty only if all of the episode is hidden."""
    details: dict[str, Any] = field(default_factory=dict)
    ended_at: datetime | None = None
    unsaid: Sequence[Event] = ()
    """Other events that it is made from, such as recalled messages and old versions. They are forgotten with it."""
    place: str = ""

    def episode(self) -> Episode:
        events = [turn.event for turn in self.said] or self.unsaid[:1]
        first, ended_at = events[0], self.ended_at or events[-1].ts
        items = tuple(dict.fromkeys(event.id for event in (*events, *self.unsaid)))
        about = self.title, self.place, self.details
        return Episode(episode_id(items[0]), self.kind, first.source, first.ts, ended_at, items, *about)

    def turns(self) -> list[Turn]:
        episode = episode_id(self.said[0].event.id) if self.said else ""
        return [
            Turn(episode, n, event.ts, speaker, text, event.uid)
            for n, (event, speaker, text) in enumerate(self.said, 1)
        ]


def events_on(
    events: Sequence[Event], day: date, zone: ZoneInfo, *types: "EventType", holding: str = ""
) -> list[Event]:
    """The day's own events of these types, less those in which the field `holding` is blank."""
    names = {event_type.name for event_type in types}
    typed = (event for event in events if event.type in names and (not holding or event.text(holding).strip()))
    return [event for event in typed if day_of(event.ts, zone) == day]


def newest_texts(events: Sequence[Event]) -> dict[str, str]:
    """For messages or cues: the newest text of each, by the uid of its first version, which stands for it."""
    uids = {event.uid for event in events}
    texts = {}
    for event in sorted(events, key=lambda event: event.position):
        texts[event.text("revises") if event.text("revises") in uids else event.uid] = event.text("text")
    return texts


def sent_order(event: Event) -> tuple[object, ...]:
    """Exports give times to the minute. Within one, `m2` comes before `m10`, whichever arrived first."""
    padded = re.sub(r"\d+", lambda number: number[0].zfill(20), f"{event.text('order')} {event.uid}")
    return event.ts, padded, event.uid
