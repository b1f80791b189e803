"""What is stored of time use. Categories are joined when read, so a new rule shows at once."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Block:
    """Slots in a row that belong to one thing. It lies within one day."""

    start: int
    """In seconds since 1970."""
    seconds: int
    app: str
    site: str = ""
    folder: str = ""
    title: str = ""
    channel: str = ""
    """For YouTube: whose videos were watched."""
    parallel_seconds: int = 0
    """How much of it passed while two or more coding sessions were running."""


@dataclass(frozen=True, slots=True)
class TimeSpent:
    app: str
    site: str
    folder: str
    seconds: int


@dataclass(frozen=True, slots=True)
class Highlight:
    """A commit, a notable command or a video."""

    kind: str
    ts: datetime
    text: str
    where: str = ""
    """The project or the site."""
    seconds: int = 0
    failed: bool = False
