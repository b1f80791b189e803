"""Which app was in front, and when the owner was away. It makes no episodes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from lifelog_core.records import Event
from lifelog_core.routing import Lane, Route, route_as_time_use
from lifelog_core.source_declarations import EventType, Source
from lifelog_core.time_use.observations import (
    NEAR_MIDNIGHT,
    PRIVATE_APP,
    SILENCE,
    STATE_LASTS,
    DeviceActivity,
    Observation,
    observation_of,
)


def _route_state(event: Event) -> Route:
    return Route((Lane.ACTIVITY,), span=(event.ts - NEAR_MIDNIGHT, event.ts + STATE_LASTS))


# The desktop agent reports each change of state, and ticks in between.
FOCUS = EventType("focus", ("device", "app", "bundle", "title"), _route_state)
START, STOP, AWAY, BACK = (
    EventType(name, ("device", "reason"), _route_state) for name in ("start", "stop", "away", "back")
)
TICK = EventType("tick", ("device",), route_as_time_use)
# ActivityWatch reports spans.
WINDOW = EventType("window", ("device", "app", "title", "seconds"), route_as_time_use)
AFK = EventType("afk", ("device", "seconds"), route_as_time_use)
PLAYING = EventType("playing", ("seconds", "browser"), route_as_time_use)
"""A browser's active tab made sound. Its buckets seldom name their computer, so it has no `device`."""

SOURCE = Source((FOCUS, START, STOP, AWAY, BACK, TICK, WINDOW, AFK, PLAYING))

_AGENT_SOURCES = ("mac", "desktop")
"""Any event from these shows that the device was still on."""
_ORDER_WITHIN_A_MOMENT = {STOP.name: 0, START.name: 1, AWAY.name: 2, BACK.name: 3}
_LOCK_SCREEN = re.compile(
    r"(?:com\.apple\.)?(?:lockapp|logonui|loginwindow|screensaver\.?engine|(?:legacy)?screensaver|.*\.scr"
    r"|kscreenlocker.*|.*[-.]screensaver.*|xscreensaver.*|light-locker|(?:i3|s|x|xtr|xsecure|sway|hypr|gtk|way)lock"
    r"|(?:.*-)?greeter)(?:\.exe|\.app)?",
    re.IGNORECASE,
)


def devices(events: Sequence[Event]) -> list[DeviceActivity]:
    """`events` are in time order."""
    by_device, names = defaultdict(list), {event_type.name for event_type in SOURCE.types} - {PLAYING.name}
    for event in events:
        if event.source in _AGENT_SOURCES or event.type in names:
            by_device[event.source, event.text("device")].append(event)
    return [_device(by_device[key]) for key in sorted(by_device)]


def _device(events: list[Event]) -> DeviceActivity:
    device, focus, away, since = DeviceActivity(), None, False, 0.0
    is_idle = False
    states = sorted(
        (event for event in events if event.type not in ("window", "afk")),
        key=lambda event: (event.ts, _ORDER_WITHIN_A_MOMENT.get(event.type, 4)),
    )
    times = [event.ts.timestamp() for event in states]
    for event, (at, following) in zip(states, pairwise([*times, float("inf")]), strict=True):
        if event.type == "away":
            away, is_idle = True, event.text("reason") in ("idle", "")
        elif event.type in ("back", "start"):  # Not a tick: some follow an `away` that was backdated.
            away, since = False, at
        if event.type == "focus":
            focus, since = event, at
        elif event.type in ("start", "stop"):
            focus = None
        if away:
            device.away.append(Observation(at, at, min(following, at + STATE_LASTS.total_seconds()), ""))
            if is_idle and focus and not _is_lock_screen(focus):
                device.idle.append(device.away[-1])
                device.front.append(Observation(since, at, device.away[-1].end, _app(focus), focus.text("title")))
        elif focus:
            end = min(following, at + SILENCE.total_seconds())
            device.front.append(Observation(since, at, end, _app(focus), focus.text("title")))
            if _is_lock_screen(focus):
                device.locked.append(device.front[-1])
    device.front += (observation_of(event, _app(event)) for event in events if event.type == "window")
    device.locked += (observation_of(event, "") for event in events if WINDOW.has(event) and _is_lock_screen(event))
    absences = [observation_of(event, "") for event in events if event.type == "afk"]
    device.away += absences
    device.idle += absences
    return device


def _is_lock_screen(event: Event) -> bool:
    names = [event.text("app"), event.text("bundle")]
    is_named = any(_LOCK_SCREEN.fullmatch(name.strip()[:100]) for name in names)
    return is_named or event.text("title") == "Windows Default Lock Screen"


def sounds(events: Sequence[Event]) -> list[Observation]:
    """When a browser's active tab made sound, each named by its browser if that is known."""
    return [observation_of(event, event.text("browser")) for event in events if PLAYING.has(event)]


def _app(event: Event) -> str:
    return " ".join((event.text("app") or event.text("bundle")).split())[:100] or PRIVATE_APP
