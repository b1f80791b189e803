"""What a module in `lifelog_core.sources` declares. The rest of lifelog knows a source only by these properties."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, Protocol
from zoneinfo import ZoneInfo

from lifelog_core.drafts import EpisodeDraft
from lifelog_core.records import OWNER_SOURCE, Episode, Event
from lifelog_core.routing import Route, route_as_text
from lifelog_core.time_use.records import Highlight

FindForgotten = Callable[[Iterable[str]], set[str]]
"""Gives those of the fingerprints that a forgotten event left behind."""


class StoredEvents(Protocol):
    """As much of the ledger as a source may read."""

    def events_of_type(self, source: str, types: Collection[str]) -> list[Event]: ...


@dataclass(frozen=True, eq=False)
class EventType:
    name: str
    payload: tuple[str, ...] = ()
    """The fields that are read. Payloads come from outside, so any may be absent or of another type."""
    route: Callable[[Event], Route] = route_as_text
    """Which days and which assets a new event makes pending."""
    is_decision: bool = False
    """Whether lifelog writes it for the owner. A device's event of the same name is not of this type."""

    # Who is in it.
    is_message: bool = False
    """Whether it has a sender and a thread, in the fields that `sender_of` and `thread_of` read."""
    names_thread: bool = False
    """Whether its `name` is the name of the thread `thread_id`, on every day."""

    # The raw file that its `sha256` names.
    raw_file_source: str | None = None
    """The `source` under which an importer stores the event together with a raw file, which backups then include."""
    has_picture: bool = False
    """Whether the file is an image, whose `text` and `caption` are added to the payload before turns are made."""
    has_speech: bool = False
    """Whether the file is sound, whose transcript is added as `text` likewise. Its route must have the audio lane."""

    # How it is forgotten, and known if it comes again under another uid.
    word_fields: tuple[str, ...] = ("text", "cmd", "title", "description", "location", "message")
    """The fields whose words are also looked for in the files that failed to import."""
    label: str = ""
    """What the preview of a forget calls it, if not by its name."""
    is_anchor: bool = False
    """Whether it only stands for an item, such as a Markdown file, whose versions name it in `revises`."""
    hides_older: bool = False
    """Whether it only hides an older event. Forgetting a span of time then spares it, or that event would be back."""
    fingerprints: Callable[[Event], Iterable[str]] = lambda event: ()
    """An arriving event is dropped if a forgotten one left any of these. Their digests are stored: never change one."""
    tombstones: Callable[[Sequence[Event], StoredEvents], Iterable[str]] | None = None
    """The fingerprints that forgotten events leave, if those are not just their own `fingerprints`."""
    without_forgotten: Callable[[Sequence[Event], FindForgotten], Iterable[Event | None]] = lambda events, _: events
    """Each arriving event, in order, less any part that was forgotten. None stands for one that is dropped whole."""

    def has(self, event: Event) -> bool:
        return event.type == self.name and (event.source == OWNER_SOURCE) == self.is_decision


@dataclass(frozen=True)
class JournalSection:
    heading: str
    counted_as: str
    """What the overview calls one of its episodes."""
    order: int = 100
    vietnamese: tuple[str, str] | None = None
    """The heading and `counted_as` in Vietnamese."""
    total: Literal["messages", "duration"] | None = None
    """What the overview adds up, beside the number of episodes."""
    counts_turns: bool = True


OTHER_SECTION = JournalSection("Other", "other episode", 1000, ("Khác", "mục khác"))


@dataclass(frozen=True)
class EpisodeKind:
    name: str
    section: JournalSection | None = OTHER_SECTION
    """None if it is searched, but not listed in journals."""
    only_read: bool = False
    """Whether its text only passed before the owner, as a page or a screen does, and was not said by or to them."""
    spoken: bool = False
    """Whether it is made from audio chunks, and not from events."""
    editable: bool = False
    """Whether the owner can rewrite or delete it in lifelog."""
    read_by_model: bool = False
    """Whether a model reads some of its text from a file, so that its events alone do not give all its turns."""
    project_work: bool = False
    """Whether it is recent work in the brief of the project in `details["project"]`."""

    # Who is in it: the speakers of its turns, and anyone in `details["attendees"]`.
    taking_part: Literal["spoke", "chatted", "attended"] | None = None
    """What the graph says of its speakers. With None, they do not count as people whom the owner met."""
    threaded: bool = False
    """Whether it is a day of the thread in `details["thread"]`. Its speakers are then handles in its source."""
    names_in_title: Callable[[Episode], list[str]] = lambda episode: []
    """The people that a thread's title lists."""
    scheduled: bool = False
    """Whether its attendees were present from its start to its end, unless `details["all_day"]` is set."""

    # Summaries and the graph.
    placeholder_title: bool = False
    """Whether a language model's title replaces its own."""
    summarized_by_ends: bool = False
    """Whether a language model is shown only the first and last part of a long one."""
    highlighted_sources: tuple[str, ...] = ()
    """Its episodes from these sources are not listed in a journal that has highlights, which tell of them already."""
    names_people: bool = True
    """Whether the names and key terms in its text go into the graph."""
    stated_facts: bool = True
    """Whether a language model is asked for the facts that it states."""
    lists_details: bool = False
    """Whether it is a card of its speaker's details, and nothing that happened on its day."""
    is_own_words: Callable[[str], bool] = lambda text: True
    """Whether a turn with this text speaks for its speaker. One that does not makes no commitment and no detail."""

    # Correcting and forgetting.
    without_quotes: Callable[[EpisodeDraft], EpisodeDraft] = lambda draft: draft
    """The draft, less whatever its title and details quote from its turns. Used once a turn is corrected."""
    divisible: bool = False
    """Whether each turn holds one item's words alone, so that the others can stay when that item is forgotten."""
    also_forgotten: Callable[[Sequence[Event], Sequence[Event], StoredEvents], Iterable[Event]] = lambda *_: ()
    """Given an episode's own events and all events of their days: the others that are forgotten with it."""

    @property
    def in_graph(self) -> bool:
        """What the owner only read says nothing of the owner's life."""
        return not self.only_read


@dataclass(frozen=True)
class Source:
    types: tuple[EventType, ...]
    kinds: tuple[EpisodeKind, ...] = ()
    drafts: Callable[[Sequence[Event], date, ZoneInfo], Iterable[EpisodeDraft]] = lambda *_: ()
    """The episodes that begin on the day. It is given the day's events and those that bear on it, in time order."""
    highlights: Callable[[Sequence[Event]], Iterable[Highlight]] = lambda events: ()
    """What a journal lists beside episodes, from one day's events in time order."""
