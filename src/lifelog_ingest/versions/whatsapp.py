"""Versions of WhatsApp messages.

An export has no ids. It gives times as the phone's clock showed them, and names as its contacts then were. So a file is
first aligned with the stored chats: under which name, and how many minutes apart, does it hold the same messages?
What is left over in the same minute may then be an edit, or the end of a copy that was cut off.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from lifelog_core.records import Event
from lifelog_core.sources.chat.whatsapp import FORMER_NAMES, SOURCE, name_digest
from lifelog_ingest.importers import PlainItem, WhatsAppMessage
from lifelog_ingest.importers.whatsapp import message_uid, minute_of
from lifelog_ingest.versions.alignment import SHIFTS, Match, is_renamed_chat, is_shifted_chat
from lifelog_ingest.versions.history import History, as_stored, histories, normal_text, revision, same_text
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import events_near, events_with_field, forgotten_uids, has_tombstones

_REACH = timedelta(minutes=max(SHIFTS))
_SAMPLES = 24
_MOST_CANDIDATES = 8
_SUMMER_TIME = 60
_DAY_MINUTES = 24 * 60
_NEIGHBOURS = 5
_HEADER_START = re.compile(r"\[|\[?\d{1,4}(?:[/.:-].{0,30})?")

Alignment = tuple[str, int]
"""A stored chat's name, and the minutes to add to the file's clock to reach its clock."""


@dataclass
class _StoredMessage:
    history: History
    texts: list[str]
    """The normal text of each version."""
    is_last: bool = False
    """Whether its chat has no later message, so that it may have been cut off."""
    claimed: bool = False
    """Whether a message of the file has been matched with it."""


def resolve(home: Home, messages: Sequence[WhatsAppMessage]) -> Iterator[PlainItem]:
    for message, event in zip(messages, _Comparison(home, messages).events(), strict=True):
        yield event
        if message.attachment:
            yield replace(message.attachment, message_uid=event.text("revises") or event.uid)


def _without_header(text: str) -> str | None:
    """The normal text above its last line, if that line may be the beginning of a message's header."""
    above, _, last_line = text.rpartition("\n")
    return as_stored(above) if above and _HEADER_START.fullmatch(last_line) else None


class _Comparison:
    """One file's messages against the stored chats that it may be a copy of."""

    def __init__(self, home: Home, messages: Sequence[WhatsAppMessage]) -> None:
        self.ledger, self.messages = home.ledger, messages
        self.thread = messages[0].event.text("thread")
        self.minutes = [self._clock_minute(message.event) for message in messages]
        self.stored: dict[tuple[str, int], list[_StoredMessage]] = defaultdict(list)
        self.outcomes: dict[int, Event] = {}
        """For each message that is accounted for, by its index: its stored event, or its revision."""
        self.alignments: list[Alignment] = []
        self._texts: dict[int, str] = {}

    def events(self) -> Iterator[Event]:
        self._load(self.thread)
        self._accept((self.thread, 0))
        self._align(self.thread)
        self._align_across_summer_time()
        for thread in self._other_names():
            self._load(thread)
            self._align(thread)
        self._match_uids()
        for index in self._open():
            self._match_edit_or_cut(index)
        renames = self._renames()
        self._match_forgotten()
        self._match_passed_over()
        taken = {version.uid for minute in self.stored.values() for old in minute for version in old.history}
        for index, message in enumerate(self.messages):
            if index in self.outcomes:
                yield self.outcomes[index]
                continue
            event = message.event
            for field, former_field in FORMER_NAMES.items():
                if former := renames.get((field, event.text(field))):
                    event = replace(event, payload=event.payload | {former_field: name_digest(former)})
            if event.uid in taken:  # Its words may be those at which a copy cut another message of that minute.
                event = replace(event, uid=f"{event.uid}:{event.text('order')}")
            yield event

    def _renames(self) -> dict[tuple[str, str], str]:
        """The stored name of the chat, and of each sender, that this file calls otherwise. By field and new name."""
        return {
            (field, name): stored.text(field)
            for index, stored in self.outcomes.items()
            for field in FORMER_NAMES
            if (name := self.messages[index].event.text(field)) != stored.text(field)
        }

    def _open(self) -> list[int]:
        """The indexes of the file's messages that no stored one accounts for yet."""
        return [index for index in range(len(self.messages)) if index not in self.outcomes]

    def _clock_minute(self, event: Event) -> int:
        """The time that the export showed, whatever the owner's zone. Format 1 kept only the moment."""
        try:
            clock = datetime.fromisoformat(event.text("clock"))
        except ValueError:
            clock = event.ts.astimezone(self.messages[0].zone)
        return minute_of(clock.replace(tzinfo=UTC))

    def _text(self, index: int) -> str:
        if index not in self._texts:
            self._texts[index] = as_stored(self.messages[index].event.text("text"))
        return self._texts[index]

    def _load(self, thread: str) -> None:
        times = [message.event.ts for message in self.messages]
        span = min(times) - _REACH, max(times) + _REACH
        events = events_with_field(self.ledger, SOURCE, "message", "thread", thread, span)
        chat = [
            _StoredMessage(history, [normal_text(version.text("text")) for version in history])
            for history in histories(event for event in events if isinstance(event.payload.get("order"), int)).values()
        ]
        chat.sort(key=lambda old: (self._clock_minute(old.history[0]), old.history[0].payload["order"]))
        for old in chat:
            old.is_last = old is chat[-1]
            self.stored[thread, self._clock_minute(old.history[0])].append(old)

    def _unclaimed(self, index: int, alignment: Alignment) -> list[_StoredMessage]:
        thread, shift = alignment
        return [old for old in self.stored.get((thread, self.minutes[index] + shift), ()) if not old.claimed]

    def _same_place(self, index: int, old: _StoredMessage) -> bool:
        return bool(old.history[0].payload["order"] == self.messages[index].event.payload["order"])

    def _matches(self, alignment: Alignment) -> dict[int, _StoredMessage]:
        """The open messages that the stored chat has too, with the same words in the same minute."""
        found: dict[int, _StoredMessage] = {}
        used: set[int] = set()
        for index in self._open():
            sender = self.messages[index].event.text("sender")
            for old in self._unclaimed(index, alignment):
                if id(old) in used or not (old.history[0].text("sender") == sender or self._same_place(index, old)):
                    continue
                if (
                    old.history[-1].text("text") == self.messages[index].event.text("text")
                    or same_text(old.texts[-1], self._text(index))
                    or (self._is_outdated(index, old) and self._text(index) in old.texts)
                ):
                    found[index] = old
                    used.add(id(old))
                    break
        return found

    def _is_outdated(self, index: int, old: _StoredMessage) -> bool:
        """Whether the message may be an earlier version: one since edited, or the end of a cut-off copy."""
        may_be_earlier = self.messages[index].is_last or "edited" in old.history[-1].payload
        return may_be_earlier and self._same_place(index, old)

    def _accept(self, alignment: Alignment) -> None:
        if alignment not in self.alignments:
            self.alignments.append(alignment)
        for index, old in self._matches(alignment).items():
            old.claimed = True
            self.outcomes[index] = old.history[-1]

    def _align(self, thread: str) -> None:
        """Accept each shift under which the open messages are convincingly those of this stored chat."""
        count = sum(len(minute) for (name, _), minute in self.stored.items() if name == thread)
        for shift in self._likely_shifts(thread):
            matches = [
                Match(index, self.messages[index].event, old.history[0])
                for index, old in self._matches((thread, shift)).items()
            ]
            # A copy's last message may be cut off, so one may be missing.
            whole = len(matches) >= min(len(self.messages), count) - (len(matches) > 1)
            if thread == self.thread:
                convincing = is_shifted_chat(matches, whole)
            else:
                convincing = is_renamed_chat(matches, whole) or (shift == 0 and self._shares_opening(matches))
            near = (thread, shift - _SUMMER_TIME), (thread, shift + _SUMMER_TIME)
            if convincing or any(self._has_shifted(other) for other in near):
                self._accept((thread, shift))

    def _align_across_summer_time(self) -> None:
        """Accept shifts an hour apart that together account for the whole file, or the whole stored chat.

        Format 1 kept no clock, so where either zone changes its clocks, a chat that it stored is split among such
        shifts. Each may hold too few messages to convince alone.
        """
        chat = [old for minute in self.stored.values() for old in minute]
        missing = min(len(self.messages), len(chat)) - len(self.outcomes)
        if missing <= 0:
            return
        for shift in self._likely_shifts(self.thread):
            alignments = [(self.thread, shift + step) for step in (0, -_SUMMER_TIME, _SUMMER_TIME)]
            matches = [match for alignment in alignments for match in self._matches(alignment).items()]
            if any(old.history[0].text("clock") for _, old in matches):
                continue
            if min(len({index for index, _ in matches}), len({id(old) for _, old in matches})) >= missing:
                for alignment in alignments:
                    self._accept(alignment)
                return

    def _has_shifted(self, alignment: Alignment) -> bool:
        """Whether the chat was found at this shift. Zones begin summer time on different days, or not at all."""
        return alignment[1] != 0 and alignment in self.alignments

    def _shares_opening(self, matches: Sequence[Match]) -> bool:
        """A file with no name is titled by its senders, of whom a cut-off copy may lack some."""
        return any(match.index == 0 and match.incoming.uid == match.stored.uid for match in matches)

    def _likely_shifts(self, thread: str) -> list[int]:
        minutes_by_text = defaultdict(set)
        for (name, minute), stored in self.stored.items():
            for old in stored:
                if name == thread and not old.claimed:
                    minutes_by_text[old.texts[-1]].add(minute)
        votes = Counter[int]()
        for index in self._open() if minutes_by_text else ():
            minutes, own = minutes_by_text.get(self._text(index), set()), self.minutes[index]
            if len(minutes) < len(SHIFTS):
                votes.update(minute - own for minute in minutes if minute - own in SHIFTS)
        return [shift for shift, _ in votes.most_common(_MOST_CANDIDATES)]

    def _samples(self) -> list[int]:
        """Open messages from the start of the file, where an earlier export begins too, and from all over it."""
        indexes = self._open()
        return sorted({*indexes[:6], *indexes[:: max(len(indexes) // _SAMPLES, 1)], *indexes[-2:]})

    def _other_names(self) -> list[str]:
        """Stored chats of other names that have some of the open messages."""
        samples = self._samples()
        minutes_by_text = defaultdict(list)
        for index in samples:
            minutes_by_text[self._text(index)].append(self.minutes[index])
        votes = Counter[str]()
        for event in events_near(self.ledger, SOURCE, [self.messages[index].event.ts for index in samples], _REACH):
            text = normal_text(event.text("text"))
            if any(self._clock_minute(event) - minute in SHIFTS for minute in minutes_by_text.get(text, ())):
                votes[event.text("thread")] += len(text)
        del votes[self.thread]
        return [thread for thread, _ in votes.most_common(_MOST_CANDIDATES)]

    def _match_uids(self) -> None:
        """The same moment and words are the same message, as when the phone's zone and the owner's both changed."""
        unclaimed = {old.history[-1].uid: old for minute in self.stored.values() for old in minute if not old.claimed}
        for index in self._open():
            if old := unclaimed.get(self.messages[index].event.uid):
                old.claimed = True
                self.outcomes[index] = old.history[-1]

    def _match_edit_or_cut(self, index: int) -> None:
        message = self.messages[index]
        candidates = [old for alignment in self.alignments for old in self._unclaimed(index, alignment)]
        for old in sorted(candidates, key=lambda old: not self._same_place(index, old)):
            if self._same_sender(message.event, old) and (outcome := self._newer(index, old)):
                old.claimed = True
                self.outcomes[index] = outcome
                return

    def _same_sender(self, event: Event, old: _StoredMessage) -> bool:
        """Under their stored name, or under the name that the messages already matched give them."""
        name = old.history[0].text("sender")
        return name == event.text("sender") or any(
            known.text("sender") == name and self.messages[index].event.text("sender") == event.text("sender")
            for index, known in self.outcomes.items()
        )

    def _newer(self, index: int, old: _StoredMessage) -> Event | None:
        """The event to keep if the two are versions of one message. A message that another follows is whole."""
        message, current = self.messages[index], old.history[-1]
        text, stored_text = self._text(index), old.texts[-1]
        if message.event.payload.get("edited"):
            return revision(old.history, message.event)
        if self._was_misread(index, old):
            return revision(old.history, message.event)
        if not self._same_place(index, old):
            return None
        if current.payload.get("edited") and not old.is_last:
            return current
        # A copy that was cut inside the next message's header has that part as its last line.
        if message.is_last and _without_header(message.event.text("text")) == stored_text:
            return current
        written = as_stored(message.written)
        if old.is_last and (text.startswith(stored_text) or written.startswith(stored_text)):
            return revision(old.history, message.event)
        if old.is_last and not message.is_last and text == _without_header(current.text("text")):
            return revision(old.history, message.event)
        cut_off = stored_text.startswith((text, "[media]")) or text.startswith(stored_text)
        return current if current.payload.get("edited") or (message.is_last and cut_off) else None

    def _was_misread(self, index: int, old: _StoredMessage) -> bool:
        """Whether an earlier release stored this message with its attachment's label, or without its caption."""
        message = self.messages[index]
        if old.texts[-1] == as_stored(message.written) != self._text(index):
            return True
        is_same_second = old.history[0].ts.second == message.event.ts.second
        caption, colon, _ = message.written.partition(": ")
        lost_caption = old.texts[-1] == "[media]" and self._text(index).startswith(f"[media] {as_stored(caption)}:")
        return bool(colon) and lost_caption and is_same_second

    def _match_passed_over(self) -> None:
        """A message that an earlier release left out is forgotten if a neighbour of its day was, and none is kept."""
        for index in self._open():
            if not self.messages[index].was_passed_over:
                continue
            day = self.minutes[index] // _DAY_MINUTES
            near = range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 1, len(self.messages)))
            known = [
                self.outcomes.get(at) or self.messages[at].event
                for at in near
                if self.minutes[at] // _DAY_MINUTES == day
            ]
            uids = [event.uid for event in known]
            if (forgotten := forgotten_uids(self.ledger, uids)) and not self.ledger.events_by_uid(uids):
                self.outcomes[index] = replace(self.messages[index].event, uid=min(forgotten), payload={})

    def _match_forgotten(self) -> None:
        """Give a message that was forgotten under another name or time its former uid, which the ledger refuses."""
        if not self._open() or not has_tombstones(self.ledger):
            return
        # Here a shift is between moments, since a uid is made from one.
        found = {
            (known.text("thread"), minute_of(known.ts) - minute_of(self.messages[index].event.ts))
            for index, known in self.outcomes.items()
        }
        for alignment in sorted(found - {(self.thread, 0)}):
            self._take_former_uids(self._forgotten(self._open(), [alignment]).get(alignment, []))
        sampled = self._forgotten(self._samples(), [(self.thread, shift) for shift in SHIFTS if shift])
        for alignment in sorted(sampled, key=lambda alignment: -len(sampled[alignment]))[:_MOST_CANDIDATES]:
            matches = self._forgotten(self._open(), [alignment]).get(alignment, [])
            if is_shifted_chat(matches, whole=len(matches) == len(self.messages) > 1):
                self._take_former_uids(matches)

    def _take_former_uids(self, matches: Sequence[Match]) -> None:
        self.outcomes.update({match.index: match.stored for match in matches})

    def _forgotten(self, indexes: Sequence[int], alignments: Sequence[Alignment]) -> dict[Alignment, list[Match]]:
        former = {}
        for index in indexes:
            message = self.messages[index]
            for thread, shift in alignments:
                for name in (thread, ""):  # The file that it first came in may have named no chat.
                    uid = message_uid(name, minute_of(message.event.ts) + shift, message.event, message.repeat)
                    former[uid] = index, (thread, shift)
        found = defaultdict(list)
        for uid in forgotten_uids(self.ledger, former):
            index, alignment = former[uid]
            event = self.messages[index].event
            found[alignment].append(Match(index, event, replace(event, uid=uid, payload={})))
        return {alignment: sorted(matches, key=lambda match: match.index) for alignment, matches in found.items()}
