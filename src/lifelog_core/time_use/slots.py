"""A day in slots of 10 seconds, each of which belongs to one thing or to nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from lifelog_core.days import bounds
from lifelog_core.records import Event
from lifelog_core.sources import coding, shell, time_use, web
from lifelog_core.time_use.observations import CODING_APP, DeviceActivity, Observation
from lifelog_core.time_use.records import Block

SLOT = 10
GLANCE = 30
BROWSER_APP = "Browser"
_MARGIN = 120  # Seconds beyond each midnight, to tell a glance from the edge of something longer.
_BROWSER = re.compile(
    r"chrom|safari|firefox|edge\b|brave|^arc$|^zen\b|opera|vivaldi|librewolf|waterfox|floorp|cốc cốc|browser",
    re.IGNORECASE,
)
_FIREFOX = re.compile(r"firefox|librewolf|waterfox|floorp|^zen\b", re.IGNORECASE)
_TERMINAL = re.compile(r"term|ghostty|warp|alacritty|kitty|konsole|powershell|code|cursor|^zed$", re.IGNORECASE)

Seconds = NDArray[np.int32]
"""A number for each second. Zero is nothing."""


class _Canvas:
    """Each second holds the number of the observation that won it."""

    def __init__(self, start: int, end: int) -> None:
        self.start, self.size = start, end - start
        self.observations = [Observation(0, 0, 0, "")]

    def paint(self, painted: Iterable[Observation]) -> Seconds:
        seconds = np.zeros(self.size, np.int32)
        for observation in sorted(painted):
            first, last = (max(round(at - self.start), 0) for at in (observation.start, observation.end))
            if first < min(last, self.size):
                seconds[first:last] = len(self.observations)
                self.observations.append(observation)
        return seconds

    def count(self, counted: Iterable[Observation]) -> Seconds:
        """How many of these cover each second."""
        changes = np.zeros(self.size + 1, np.int32)
        for observation in counted:
            first, last = (
                min(max(round(at - self.start), 0), self.size) for at in (observation.start, observation.end)
            )
            changes[first] += 1
            changes[last] -= 1
        return np.cumsum(changes[:-1], dtype=np.int32)

    def _shows(self, front: Seconds, apps: re.Pattern[str]) -> NDArray[np.bool_]:
        shown = np.zeros(len(self.observations), bool)
        for number in np.unique(front).tolist():
            shown[number] = bool(apps.search(self.observations[number].name))
        return shown[front]

    def _playing(self, front: Seconds, sounds: Sequence[Observation]) -> NDArray[np.bool_]:
        """When the browser in front is one whose tab makes sound. Each family of browsers has one extension."""
        is_firefox, playing = self._shows(front, _FIREFOX), np.zeros(self.size, bool)
        is_other = self._shows(front, _BROWSER) & ~is_firefox
        for browser in {sound.name for sound in sounds}:
            fits = is_firefox if _FIREFOX.search(browser) else is_other if browser else is_firefox | is_other
            playing |= fits & (self.count(sound for sound in sounds if sound.name == browser) > 0)
        return playing

    def screens(
        self, devices: Sequence[DeviceActivity], sounds: Sequence[Observation]
    ) -> tuple[Seconds, NDArray[np.bool_]]:
        """What was in front, on the device where it came forward last; and when any device was left."""
        front, left = np.zeros(self.size, np.int32), np.zeros(self.size, bool)
        for device in devices:
            own, away = self.paint(device.front), self.count(device.away) > 0
            if sounds:
                away &= ~((self.count(device.idle) > 0) & self._playing(own, sounds))
            away |= self.count(device.locked) > 0
            own[away] = 0
            since = np.array([observation.since for observation in self.observations])
            front, left = np.where(since[own] > since[front], own, front), left | away
        return front, left


def blocks_of(events: Iterable[Event], day: date, zone: ZoneInfo) -> list[Block]:
    ordered = sorted(events, key=lambda event: (event.ts, event.uid))
    start, end = (int(edge.timestamp()) for edge in bounds(day, zone))
    canvas = _Canvas(start - _MARGIN, end + _MARGIN)
    watched = list(web.watched(ordered))
    front, left = canvas.screens(time_use.devices(ordered), [*time_use.sounds(ordered), *watched])
    left &= canvas.count(watched) == 0  # The extension itself sees the focus and the lock.
    is_parallel = canvas.count(coding.sessions(ordered))[_MARGIN + SLOT // 2 : -_MARGIN : SLOT] > 1
    layers = [
        front,
        *(canvas.paint(find(ordered)) for find in (web.visits, coding.sessions, shell.commands)),
    ]
    edges = _edges(*layers, left)
    numbers, titles = {("", "", "", ""): 0}, {"": 0}
    things, titled = np.zeros(canvas.size, np.int32), np.zeros(canvas.size, np.int32)
    for first, last in pairwise(edges):
        if front[first] or not left[first]:
            thing, title = _thing(*(canvas.observations[layer[first]] if layer[first] else None for layer in layers))
            things[first:last] = numbers.setdefault(thing, len(numbers))
            titled[first:last] = titles.setdefault(title, len(titles))
    named, title_texts = list(numbers), list(titles)
    apps = np.unique([app for app, *_ in named], return_inverse=True)[1].astype(np.int32)
    # First between apps, then between the sites or folders of one app.
    taken = _without_glances(apps[things], (things > 0).astype(np.int32))
    taken = taken[_without_glances(things[taken], apps[things[taken]])]
    middles = taken[_MARGIN + SLOT // 2 : -_MARGIN : SLOT]
    slots, blocks = things[middles], []
    edges = _edges(slots)
    for first, last in pairwise(edges):
        if slots[first]:
            title = title_texts[Counter(titled[middles[first:last]].tolist()).most_common(1)[0][0]]
            app, site, folder, channel = named[slots[first]]
            seconds, parallel = (last - first) * SLOT, int(is_parallel[first:last].sum()) * SLOT
            blocks.append(Block(start + first * SLOT, seconds, app, site, folder, title[:300], channel, parallel))
    return blocks


def _thing(
    front: Observation | None, visit: Observation | None, session: Observation | None, command: Observation | None
) -> tuple[tuple[str, str, str, str], str]:
    """The app, site, folder and YouTube channel of a moment, and its title."""
    if visit and (not front or _BROWSER.search(front.name)):
        return (front.name if front else BROWSER_APP, visit.name, "", visit.channel), visit.title
    if front:
        folder = (session or command) if _TERMINAL.search(front.name) else None
        return (front.name, "", folder.name if folder else "", ""), front.title
    return ((CODING_APP, "", session.name, "") if session else ("", "", "", "")), ""


def _edges(*layers: NDArray[np.generic]) -> list[int]:
    """The indexes at which any layer changes, with the start and the end."""
    changes = np.any([layer[1:] != layer[:-1] for layer in layers], axis=0)
    return [0, *(np.flatnonzero(changes) + 1).tolist(), len(layers[0])]


def _without_glances(things: Seconds, groups: Seconds) -> NDArray[np.intp]:
    """For each second, the one that it counts as. A glance joins what came before it, or else after, in its group."""
    taken, edges = np.arange(len(things)), _edges(things)
    runs = list(pairwise(edges))
    settled = [last - first >= GLANCE or not groups[first] for first, last in runs]
    for step, order in ((-1, range(1, len(runs))), (1, range(len(runs) - 2, -1, -1))):
        for at in order:
            first, last = runs[at]
            beside = first - 1 if step < 0 else last
            if not settled[at] and settled[at + step] and groups[beside] == groups[first]:
                taken[first:last], settled[at] = taken[beside], True
    return taken
