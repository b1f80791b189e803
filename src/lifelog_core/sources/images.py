"""Imported images, and the frames of videos: one episode each, with its town and the text that is read in it."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import PurePath
from zoneinfo import ZoneInfo

from lifelog_core.drafts import DraftTurn, EpisodeDraft, events_on
from lifelog_core.paragraphs import paragraphs_of
from lifelog_core.records import Event
from lifelog_core.source_declarations import EpisodeKind, EventType, JournalSection, Source

MOST_FRAMES = 6
STATED_OFFSET = "stated_offset"
"""In a payload: its EXIF gave the offset of its time."""

IMAGE_FILE = EventType(
    "image",
    ("name", "sha256", "is_video", "chunk_id", STATED_OFFSET),
    raw_file_source="image",
    has_picture=True,
    fingerprints=lambda image: [f"image {int(image.ts.timestamp())} {PurePath(image.text('name')).stem}"],
)
IMAGES = JournalSection("Images", "image", 70, ("Hình ảnh", "hình ảnh"), counts_turns=False)
IMAGE = EpisodeKind("image", IMAGES, only_read=True, read_by_model=True)


def frames_uid(video_id: str) -> str:
    """The uid of a video's frames, from its chunk's id or, if it has no sound, its SHA-256."""
    return f"image:frames:{video_id}"


def picture_heading(picture: Event) -> str:
    """Its file's name, and its town and caption once the pipeline has added them."""
    name = f"frames of the video {picture.text('name')}" if picture.payload.get("is_video") else picture.text("name")
    where = f"({picture.text('where')})" if picture.text("where") else ""
    return " ".join(filter(None, ("[image]", name, where, picture.text("caption"))))


def drafts(events: Sequence[Event], day: date, zone: ZoneInfo) -> Iterator[EpisodeDraft]:
    for image in events_on(events, day, zone, IMAGE_FILE, holding="name"):
        said = [DraftTurn(image, "", text) for text in (picture_heading(image), *paragraphs_of(image.text("text")))]
        details = {"sha256": image.text("sha256")}
        yield EpisodeDraft(IMAGE.name, image.text("name"), said, details, place=image.text("town"))


SOURCE = Source((IMAGE_FILE,), (IMAGE,), drafts)
