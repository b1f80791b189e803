"""What one forgetting takes with it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from pydantic import BaseModel

from lifelog_core.days import DAY, day_of, each_day, shown
from lifelog_core.records import EPISODE_GAP, OWNER_SOURCE, SPOKEN, Chunk, Episode, Event
from lifelog_core.routing import route
from lifelog_resources.corrections import SPEAKER, WORDS
from lifelog_resources.day_tables import EPISODES
from lifelog_resources.home import Home
from lifelog_resources.ledger import erasing
from lifelog_resources.ledger.erasing import Span, covers, cuts_in

BACKUPS = "Earlier backups and exports still hold it."
_MARGIN = timedelta(seconds=20)  # The detector can miss a quiet first or last word.
_HASH = re.compile(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])")
_LISTED = 20
_SAID = ("text", "cmd", "title", "description", "location", "message")


def hashes_in(event: Event) -> set[str]:
    """Whatever in it may name a raw file."""
    return set(_HASH.findall(json.dumps(event.payload)))


class Going(BaseModel):
    episode_id: str
    kind: str
    title: str
    started_at: str
    whole: bool

    @property
    def line(self) -> str:
        what = f"{'' if self.whole else 'part of '}{self.kind} {' '.join(self.title.split())}"
        return f"{self.started_at[:10]} {self.started_at[11:16]} {what} [{self.episode_id}]"


class Preview(BaseModel):
    episodes: list[Going]
    events: int
    recordings: int
    shortened_recordings: int
    audio_seconds: int
    notes: list[str]

    @property
    def text(self) -> str:
        lines = [one.line for one in self.episodes[:_LISTED]]
        lines += [f"and {len(self.episodes) - _LISTED:,} more episodes"] * (len(self.episodes) > _LISTED)
        lines.append(
            f"Events: {self.events:,}. Recordings: {self.recordings:,} whole and "
            f"{self.shortened_recordings:,} in part, {self.audio_seconds / 60:,.1f} minutes."
        )
        return "\n".join([*lines, *self.notes])


@dataclass
class Erasure:
    home: Home
    events: dict[str, Event] = field(default_factory=dict)
    chunks: dict[str, Chunk] = field(default_factory=dict)
    """Those that go whole."""
    spans: set[Span] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    """Of a person who is forgotten."""
    named: re.Pattern[str] | None = None
    """Finds those names in a text, if mentions of them go too."""
    notes: list[str] = field(default_factory=list)
    shortened: dict[str, Chunk] = field(default_factory=dict)
    redacted: list[Event] = field(default_factory=list)

    def add_events(self, events: Iterable[Event]) -> None:
        self.events |= {event.uid: event for event in events}

    def add_spoken(self, episode: Episode) -> None:
        """All sound of its time goes, since a phone in the room heard what the meeting's own recording did."""
        day = day_of(episode.started_at, self.home.zone)
        around = [one for near in each_day(day - DAY, day + DAY) for one in self.home.days.read(EPISODES, near)]
        others = [one for one in around if one.kind in SPOKEN and one.id != episode.id]
        start = max(
            [episode.started_at - _MARGIN, *(one.ended_at for one in others if one.ended_at <= episode.started_at)]
        )
        end = min(
            [episode.ended_at + _MARGIN, *(one.started_at for one in others if one.started_at >= episode.ended_at)]
        )
        self.spans.add(Span(start, end, sound_only=True))
        own = set(episode.items).difference(*(one.items for one in others))
        self.chunks |= {chunk.id: chunk for chunk in map(self.home.ledger.chunk, own) if chunk}

    def complete(self) -> "Erasure":
        """Add all that hangs on what was chosen."""
        ledger = self.home.ledger
        for span in self.spans:
            for chunk in ledger.chunks_between(span.start, span.end):
                if covers(cuts := cuts_in(chunk, list(self.spans)), chunk):
                    self.chunks[chunk.id] = chunk
                elif cuts and chunk.id not in self.chunks:
                    self.shortened[chunk.id] = chunk
        self.add_events(one for one in ledger.decisions(SPEAKER, WORDS) if self._corrects_what_goes(one))
        newer = list(self.events)
        while newer := [one.uid for one in erasing.events_about(ledger, newer) if one.uid not in self.events]:
            self.add_events(ledger.events_by_uid(newer))
        self.redacted = list(self._without_quotes())
        return self

    def _corrects_what_goes(self, correction: Event) -> bool:
        if chunk := self.shortened.get(correction.text("chunk_id")):
            start, end = correction.payload["start"], correction.payload["end"]
            return any(cut[0] < end and start < cut[1] for cut in cuts_in(chunk, list(self.spans)))
        return correction.text("chunk_id") in self.chunks

    def _without_quotes(self) -> Iterable[Event]:
        """A reply carries a copy of the message that it answers."""
        gone = {
            one.text(key) for one in self.events.values() if one.type == "message" for key in ("msg_id", "text")
        } - {""}
        for event in erasing.events_holding(self.home.ledger, '"quote":{') if gone else ():
            quote = event.payload.get("quote")
            copied = (
                {str(quote.get(key)) for key in ("msg_id", "text", "from_name")} if isinstance(quote, dict) else set()
            )
            if event.uid not in self.events and not copied.isdisjoint(gone | self.names):
                yield replace(event, payload={key: value for key, value in event.payload.items() if key != "quote"})

    def days(self) -> set[date]:
        """Those whose tables may hold any of it."""
        zone, ledger = self.home.zone, self.home.ledger
        times: list[tuple[datetime, datetime]] = []
        for event in (*self.events.values(), *self.redacted):
            way = route(event)
            changed = ledger.events_by_uid([way.about]) if way.about else ()
            times += [way.span or (event.ts, event.ts), *((one.ts, one.ts) for one in (event, *changed))]
        for chunk in (*self.chunks.values(), *self.shortened.values()):
            times.append((chunk.started_at - DAY / 2, chunk.ended_at + EPISODE_GAP))  # An episode runs to noon at most.
        spans = {(day_of(start, zone), day_of(end, zone)) for start, end in times}
        return {day for first, last in spans for day in each_day(first, last)} & ledger.marks().keys()

    def items(self) -> set[str]:
        return {*self.chunks, *self.shortened, *(event.id for event in self.events.values())}

    def episodes(self) -> list[Episode]:
        items = self.items()

        def touched(episode: Episode) -> bool:
            if episode.kind in SPOKEN and self.chunks.keys().isdisjoint(episode.items):
                return any(span.start < episode.ended_at and episode.started_at < span.end for span in self.spans)
            return not items.isdisjoint(episode.items)

        return [one for day in sorted(self.days()) for one in self.home.days.read(EPISODES, day) if touched(one)]

    def files(self) -> set[str]:
        """The raw files that only these stand on: recordings, images, attachments and enrolments."""
        named = {found for event in self.events.values() for found in hashes_in(event)}
        own = {
            sha256
            for sha256 in named
            if self.home.raw.path(sha256).exists()
            and all(
                one.uid in self.events or (one.source, one.type) == (OWNER_SOURCE, erasing.FORGOTTEN)
                for one in erasing.events_holding(self.home.ledger, sha256)
            )
        }
        return own | {chunk.sha256 for chunk in (*self.chunks.values(), *self.shortened.values())}

    def texts(self) -> set[tuple[str, str]]:
        """Each with its sender."""
        return {(one.text("sender"), one.text(key)) for one in self.events.values() for key in _SAID if one.text(key)}

    def preview(self) -> Preview:
        gone = {*self.chunks, *(event.id for event in self.events.values())}

        def whole(one: Episode) -> bool:
            return gone.issuperset(one.items) or any(
                s.start <= one.started_at and one.ended_at <= s.end for s in self.spans if one.kind in SPOKEN
            )

        cut = sum(end - start for chunk in self.shortened.values() for start, end in cuts_in(chunk, list(self.spans)))
        return Preview(
            episodes=[
                Going(
                    episode_id=one.id,
                    kind=one.kind,
                    title=one.title,
                    started_at=shown(one.started_at, self.home.zone),
                    whole=whole(one),
                )
                for one in self.episodes()
            ],
            events=sum(event.source != OWNER_SOURCE or bool(event.text("text")) for event in self.events.values()),
            recordings=len(self.chunks),
            shortened_recordings=len(self.shortened),
            audio_seconds=round(cut + sum(chunk.seconds for chunk in self.chunks.values())),
            notes=[*self.notes, BACKUPS],
        )
