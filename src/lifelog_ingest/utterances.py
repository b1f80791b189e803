"""What the importers of wearable recorders' transcripts share."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_ingest.importers import Cue, Item, Options, Skipped

_NUMBERED = re.compile(r"(?:speaker[ _]?)?(\d{1,4})", re.IGNORECASE)
_NOBODY = ("unknown", "speaker", "unknown speaker")


class Utterance(NamedTuple):
    ts: datetime
    speaker: str
    text: str
    is_own: bool = False


def cues_of(
    source: str,
    key: str,
    title: str,
    began: datetime,
    utterances: Iterable[Utterance],
    options: Options,
    is_dated: bool = True,
) -> Iterator[Item]:
    """One conversation. `key` is the same in every export of it."""
    previous, order = None, 0
    for utterance in utterances:
        if not (text := " ".join(utterance.text.split())):
            yield Skipped("empty or repeated cues")
            continue
        order = order + 1 if utterance.ts == previous else 0  # Whole seconds are shared by quick exchanges.
        previous, ts = utterance.ts, utterance.ts + timedelta(microseconds=order)
        payload = {"transcript": key, "title": title[:200], "text": text, **_speaker(utterance, options)}
        uid = f"{source}:{key}:{digest((ts - began).total_seconds(), text)}"
        yield Cue(Event(uid, source, "cue", ts, payload), None if is_dated else options.at, is_dated=is_dated)


def _speaker(utterance: Utterance, options: Options) -> dict[str, object]:
    """A number means someone only within its conversation, so it is not stored as a name."""
    name = " ".join(utterance.speaker.split())
    if utterance.is_own or options.own(name):
        return {"sender": "" if _NUMBERED.fullmatch(name) else name, "is_self": True}
    if numbered := _NUMBERED.fullmatch(name):
        return {"sender": "", "speaker_number": int(numbered[1])}
    return {"sender": "" if name.casefold() in _NOBODY else name}
