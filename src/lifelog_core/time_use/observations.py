"""What a source observed to be going on at the computer. Observations overlap, and `slots` settles them."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from lifelog_core.event_payloads import seconds_of
from lifelog_core.records import Event

PRIVATE_APP = "(ignored)"
CODING_APP = "Claude Code"
SILENCE = timedelta(seconds=150)
"""What is in front stops counting this long after its device's last event."""
SESSION_GAP = timedelta(minutes=5)
STATE_LASTS = timedelta(hours=8)
"""How far past midnight a change of focus or presence is still known."""
NEAR_MIDNIGHT = SESSION_GAP + timedelta(minutes=3)
"""An event this near midnight can change the slots on its other side."""


class Observation(NamedTuple):
    """An app, site or folder in use. Where two overlap, the later `since` wins. Times are seconds since 1970."""

    since: float
    start: float
    end: float
    name: str
    title: str = ""
    channel: str = ""


@dataclass
class DeviceActivity:
    front: list[Observation] = field(default_factory=list)
    away: list[Observation] = field(default_factory=list)
    idle: list[Observation] = field(default_factory=list)
    """That part of `away` in which the screen was on, and only no key was pressed."""
    locked: list[Observation] = field(default_factory=list)
    """When a lock screen or a screen saver was in front."""


def observation_of(event: Event, name: str) -> Observation:
    """The observation made by an event that lasts the `seconds` in its payload."""
    at = event.ts.timestamp()
    return Observation(at, at, at + seconds_of(event), name, event.text("title"))
