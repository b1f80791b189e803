"""Recorded speech, and the events that describe the room. Its episodes are made from audio, by the speech assets."""

from collections.abc import Callable
from datetime import timedelta

from lifelog_core.chunk_metadata import SOUND_LASTS, WIFI_LASTS
from lifelog_core.event_payloads import time_in
from lifelog_core.records import EPISODE_GAP, Event
from lifelog_core.routing import Lane, Route
from lifelog_core.source_declarations import EpisodeKind, EventType, JournalSection, Source

CONVERSATIONS = JournalSection("Conversations", "conversation", 10, ("Trò chuyện", "cuộc trò chuyện"), total="duration")
CONVERSATION = EpisodeKind("conversation", CONVERSATIONS, spoken=True, taking_part="spoke", divisible=True)
MEETING = EpisodeKind(
    "meeting", CONVERSATIONS, spoken=True, taking_part="attended", divisible=True, placeholder_title=True
)


def _lasting(length: timedelta) -> Callable[[Event], Route]:
    """What an event says of the room can still hold after midnight."""
    return lambda event: Route((Lane.ROOM,), span=(event.ts, event.ts + length))


WIFI = EventType("wifi", ("ssid", "bssid"), _lasting(WIFI_LASTS))
SOUND = EventType("sound", route=_lasting(EPISODE_GAP + SOUND_LASTS))
MEETING_START = EventType("meeting_start", route=SOUND.route)
MEETING_END = EventType("meeting_end", route=SOUND.route)


def _route_move(move: Event) -> Route:
    """To the days that the recording has left, which must be swept too if it is forgotten."""
    start, end = time_in(move, "from"), time_in(move, "until")
    return Route((Lane.ROOM,), span=(start - EPISODE_GAP, end + EPISODE_GAP) if start and end else None)


MOVED = EventType("recording_moved", ("chunk_id", "from", "until", "start", "end"), _route_move, is_decision=True)

SOURCE = Source((WIFI, SOUND, MEETING_START, MEETING_END, MOVED), (CONVERSATION, MEETING))
