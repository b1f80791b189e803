"""One module for each file format, found automatically.

Each gives `FORMAT`, its name; `recognises(path, head)`, which judges by content, `head` being the file's first 64 kB
as text; and `read(path, options)`, which yields what the file holds. `LAST_RESORT = True` has it asked after the rest,
and `FIRST_RESORT = True` before them, for a format that is a special case of another.
"""

import functools
import importlib
import pkgutil
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, tzinfo
from pathlib import Path
from typing import Any, ClassVar, Protocol
from zoneinfo import ZoneInfo

from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_core.questions import Question
from lifelog_core.records import Event
from lifelog_core.sources.calendar.series import Series
from lifelog_core.words import plain
from lifelog_ingest.export_fields import MAX_LINE
from lifelog_ingest.text_encodings import open_text as open_text


@dataclass(frozen=True)
class Options:
    zone: ZoneInfo
    at: datetime | None = None
    """When a recording began, if the owner says."""
    since: date | None = None
    dry_run: bool = False
    date_order: str | None = None
    """`dmy`, `mdy` or `ymd`, if the owner says."""
    me: tuple[str, ...] = ()
    """The owner's names and addresses in the file."""
    root: Path | None = None
    """The temporary folder that an archive is unpacked into."""
    from_inbox: bool = False
    """Files pass through there, so a name that comes again says nothing of what it holds."""
    last_own_message: Callable[[str], Event | None] = lambda source: None
    """The owner's last stored message of a source, by which a later import knows them without `me`."""
    read_clock: Callable[[Callable[[tzinfo], datetime]], datetime] | None = None
    """`OwnerClock.read_clock`, unless the owner gave `zone`."""

    def moment(self, read_in: Callable[[tzinfo], datetime]) -> datetime:
        """The moment of a time that a device's clock showed. `read_in` gives it for any zone that is assumed."""
        return self.read_clock(read_in) if self.read_clock else read_in(self.zone)

    def with_earlier_me(self, source: str) -> "Options":
        """If `me` is not given, with the name that the owner last had in this source, where one is stored."""
        earlier = None if self.me else self.last_own_message(source)
        return replace(self, me=(name,)) if earlier and (name := earlier.text("sender")) else self

    def own(self, sender: str) -> dict[str, bool]:
        """The payload fields that mark a message as the owner's, if the owner sent it."""
        return {"is_self": True} if self.me and plain(sender) in {plain(name.strip()) for name in self.me} else {}

    def place_of(self, path: Path) -> str:
        """What tells a file from others of its name, and stays the same when it is edited."""
        return str(path.relative_to(self.root) if self.root else path.resolve())


@dataclass(frozen=True)
class Recording:
    path: Path
    started_at: datetime
    time_from: str
    seconds: float
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class SilentVideo:
    path: Path
    started_at: datetime


@dataclass(frozen=True)
class Problem:
    """A part of a file that could not be read. The rest goes on."""

    where: str
    cause: str
    question: Question | None = None
    """What the owner could say to have it read."""


@dataclass(frozen=True)
class Picture:
    """An event, with the file that it refers to and that is kept in `raw/`: an image, a scan or a document."""

    path: Path
    event: Event


@dataclass(frozen=True)
class Attachment:
    """A photo or a voice note that was sent with a message. `lifelog_ingest.attachments` makes it."""

    path: Path
    message_uid: str
    type: str
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Companion:
    """Another file of the export, which this one accounts for. It is not imported by itself, nor kept in the inbox."""

    path: Path


@dataclass(frozen=True)
class UncountedEvent:
    """An event that is no item of the file, and is not counted: a contact, a title or an anchor."""

    event: Event


@dataclass(frozen=True)
class Skipped:
    """A part that is left out on purpose."""

    what: str
    wanted: bool = False
    """Whether the owner may miss it, as they would a photo. The inbox then keeps the file."""


@dataclass(frozen=True)
class Remark:
    """Something that the owner should know of how the file was taken in."""

    text: str


@dataclass(frozen=True)
class Member:
    """Marks the start of a file in an archive: the items that follow are that file's."""

    name: str


@dataclass(frozen=True)
class Version:
    """An item that can change between exports. `lifelog_ingest.versions` compares it with what is stored."""

    event: Event
    BLOCK_SIZE: ClassVar[int] = 50_000
    """How many of a file's are compared together."""


@dataclass(frozen=True)
class Message(Version):
    """A message whose uid is its id. Its payload's `edited`, if any, is the time of its last edit, in UTC.

    One with no text was deleted by its sender.
    """

    beside: str = ""
    """For a message that an earlier release passed over: the uid of a neighbour. If that was forgotten, so is it."""
    BLOCK_SIZE: ClassVar[int] = 2000


@dataclass(frozen=True)
class SessionTurn(Version):
    """A prompt, reply or action of a coding session. A prompt with no text stands for one that a program wrote."""

    was_passed_over: bool = False
    """Whether an earlier release left it out, so that no tombstone stands for it if its session was forgotten."""
    BLOCK_SIZE: ClassVar[int] = 2000


@dataclass(frozen=True)
class WhatsAppMessage(Version):
    written: str
    """Its text as the file has it, with the labels of attachments and edits."""
    repeat: int
    """Its number among the messages of its minute that have the same words."""
    is_last: bool
    """Whether the file ends with it, so that it may be cut off."""
    zone: ZoneInfo
    """The zone that its clock was read in."""
    attachment: Attachment | None = None
    was_passed_over: bool = False
    """Whether an earlier release took it for a notice, so that no tombstone stands for it if its day was forgotten."""


@dataclass(frozen=True)
class Cue(Version):
    """A line of a transcript."""

    given_start: datetime | None = None
    """When the owner says that the transcript began."""
    misread: Event | None = None
    """For a file in a code page: the event that it gave when all text was read as UTF-8."""
    is_dated: bool = False
    """Whether the file itself gives its time, which is then the same in every copy."""


@dataclass(frozen=True)
class Document(Version):
    path: Path | None
    """Where the file stays. One in the inbox or in an archive has no such place."""
    dated: bool
    """Whether its name or its front matter gives its day."""


@dataclass(frozen=True)
class Occurrence(Version):
    """One occurrence of a calendar event. Its uid is made once its key is settled."""

    calendar: str
    series: str
    edition: dict[str, int]
    """Its `sequence` and the second it was last `modified`, where the file gives them."""
    floating_start: datetime | None
    """The planned start of an occurrence of a series, if that has no time zone."""


@dataclass(frozen=True)
class CalendarSeries(Version):
    """All that a file says under one `UID`, which may be a single event. Its `event` gives only its first start."""

    uid: str
    calendar: str
    titles: frozenset[str] = frozenset()
    occurrences: Sequence[Occurrence] = ()
    rule: Series | None = None
    """Given if the file has the series whole, and not just some occurrences of it."""
    edition: dict[str, int] = field(default_factory=dict)
    read_from: datetime = datetime(1, 1, 1, tzinfo=UTC)
    read_until: date = date.max
    written_at: int = 0
    """The latest second that it is stamped with, if any."""
    is_export: bool = False
    """Whether the file is a calendar's content, and not an invitation or a reply."""
    BLOCK_SIZE: ClassVar[int] = sys.maxsize


Media = Recording | SilentVideo | Picture | Attachment
PlainItem = Event | Media | Companion | UncountedEvent | Skipped | Problem | Remark | Member
Item = PlainItem | Version
GARBLED = Skipped("files with letters that are not UTF-8", wanted=True)


class UnknownFormatError(LifelogError):
    def __init__(self) -> None:
        super().__init__("not in a format that lifelog reads")


class Importer(Protocol):
    FORMAT: str

    def recognises(self, path: Path, head: str) -> bool: ...
    def read(self, path: Path, options: Options) -> Iterator[Item]: ...


def lines_of(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """A text file's lines, each with its number and its newline. A file with a line past the limit gives none."""
    if path.stat().st_size >= MAX_LINE:
        deque(_lines(path, encoding), maxlen=0)
    return _lines(path, encoding)


def _lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise TooLargeError(f"line {number} is longer than 64 MB")
            yield number, line


def whole_text(path: Path, most: int) -> str:
    with open_text(path) as file:
        if len(text := file.read(most + 1)) > most:
            raise TooLargeError(f"it holds more than {most:,} characters")
    return text


@functools.cache
def _importers() -> list[Any]:
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return sorted(modules, key=lambda module: getattr(module, "LAST_RESORT", 0) - getattr(module, "FIRST_RESORT", 0))


def importer_for(path: Path) -> Importer:
    with open_text(path) as file:
        head = file.read(2**16)
    if not head.strip():
        raise LifelogError("the file is empty")
    for importer in _importers():
        if importer.recognises(path, head):
            found: Importer = importer
            return found
    raise UnknownFormatError
