"""Calendar events of days that have not come, as windows to lay over the index, which holds no such day."""

import contextlib
import threading
from collections import Counter
from collections.abc import Sequence

from lifelog_core.dates import DaySpan
from lifelog_core.days import DAY
from lifelog_core.errors import LifelogError
from lifelog_resources.current_episodes import Transcript
from lifelog_resources.home import Home
from lifelog_resources.index.overlay import Overlay
from lifelog_resources.index.scan import WindowScan
from lifelog_resources.index.window_store import WindowStore
from lifelog_resources.index.windowing import embed_new, windows_of, with_vectors
from lifelog_resources.models.embedder import embedder, is_at_hand
from lifelog_resources.schedule import AHEAD, Schedule

_OF_ONE_TITLE = 2
"""A daily meeting must not fill an answer."""
_MOST_EVENTS = 1000
_EMBEDDED_TURNS = 120
"""The soonest. A search waits for them, and the rest are found by their words."""


class ComingEvents:
    """Get it with `home.shared`, which keeps windows and vectors from one search to the next."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, threading.Lock()
        self._coming: list[Transcript] | None = None
        self._scan = WindowScan([])
        self._known: dict[str, bytes] = {}

    def over(self, index: WindowStore, asked: Sequence[DaySpan]) -> WindowStore:
        """The index with the next occurrences of each event, and with every event of the `asked` days."""
        schedule, tomorrow = self._home.shared(Schedule), self._home.today() + DAY
        with self._lock:
            if (coming := schedule.coming()) is not self._coming:
                self._known = {}
                self._coming, self._scan = coming, self._scan_of(self._next_of_each(coming))
            scan = self._scan
            spans = [(max(first, tomorrow), last) for first, last in asked if last >= tomorrow]
            if on_days := [
                event for first, last in spans for event in schedule.beginning(first, min(last, first + AHEAD))
            ]:
                scan = self._scan_of([*on_days[:_MOST_EVENTS], *self._next_of_each(coming)])
        return Overlay(index, scan, ()) if scan.size else index

    def _next_of_each(self, coming: Sequence[Transcript]) -> list[Transcript]:
        seen, kept, today = Counter[str](), [], self._home.today()
        for event in (event for event in coming if event.day > today):
            seen[event.episode.title] += 1
            if seen[event.episode.title] <= _OF_ONE_TITLE:
                kept.append(event)
        return kept[:_MOST_EVENTS]

    def _scan_of(self, events: Sequence[Transcript]) -> WindowScan:
        home, once = self._home, {event.episode.id: event for event in events}.values()
        windows = windows_of([event.episode for event in once], [turn for event in once for turn in event.turns])
        texts: set[str] = set()
        soonest = []
        for window in windows:
            texts.update(turn.text for turn in window.turns)
            if len(texts) <= _EMBEDDED_TURNS:
                soonest.append(window)
        if soonest and is_at_hand(home):
            with contextlib.suppress(LifelogError):
                embed_new(soonest, self._known, home.shared(embedder).embed)
        return WindowScan([with_vectors(window, home.settings.embedding_model, self._known) for window in windows])
