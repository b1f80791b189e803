"""Photos and voice notes that were sent in a chat.

Each is an event that names a raw file in `sha256` and its message's uid in `message`. It has that message's time, takes
its sender and thread from it, and is forgotten with it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from lifelog_core.drafts import DraftTurn
from lifelog_core.records import Event
from lifelog_core.routing import Lane, Route
from lifelog_core.source_declarations import EventType
from lifelog_core.sources.chat.labels import forward_label_in
from lifelog_core.sources.images import picture_heading

SOURCE = "attachment"
_FIELDS = ("message", "sha256", "name")
_BARE_LABEL = re.compile(r"\[(?:media|photo|voice|audio|video|file)\]")

PHOTO = EventType(
    "chat_photo",
    (*_FIELDS, "is_video"),
    lambda photo: Route((Lane.TEXT,), about=photo.text("message")[:512] or None),
    raw_file_source=SOURCE,
    has_picture=True,
    label="a photo in a chat",
)
VOICE_NOTE = EventType(
    "chat_voice_note",
    (*_FIELDS, "seconds", "is_video"),
    lambda note: Route((Lane.TEXT, Lane.AUDIO), about=note.text("message")[:512] or None),
    raw_file_source=SOURCE,
    has_speech=True,
    label="a voice note in a chat",
)


def with_attachments(turn: DraftTurn, attachments: Sequence[Event]) -> list[DraftTurn]:
    """A message's turn and those of its files. A message that is only a label, such as `[media]`, gives way to them."""
    forwarded = forward_label_in(turn.text)
    files = [
        DraftTurn(replace(file, source=turn.event.source), turn.speaker, _text_of(file, forwarded))
        for file in attachments
    ]
    return files if files and _BARE_LABEL.fullmatch(turn.text.removeprefix(forwarded).strip()) else [turn, *files]


def _text_of(file: Event, forwarded: str) -> str:
    if stored := file.text("stored_turn"):
        return stored
    if PHOTO.has(file):
        heading = f"{forwarded} {picture_heading(file)}".strip()
        return f"{heading}\n{file.text('text')}".strip()
    return f"{forwarded} {'[video]' if file.payload.get('is_video') else '[voice]'} {file.text('text')}".strip()
