"""The tray icon: green while it watches, red while it records sound, two bars while paused, amber for a warning."""

from collections.abc import Callable, Iterator

import pystray
from PIL import Image, ImageDraw

_COLOURS = {"Watching": "#2e9e5b", "Recording sound": "#d93025", "Paused": "#80868b"}


def _picture(state: str, warned: bool) -> Image.Image:
    picture = Image.new("RGBA", (64, 64))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((4, 4, 60, 60), _COLOURS[state])
    if state == "Paused":
        draw.rectangle((20, 18, 28, 46), "white")
        draw.rectangle((36, 18, 44, 46), "white")
    if warned:
        draw.polygon([(48, 34), (63, 63), (33, 63)], "#fbbc04")
    return picture


class Tray:
    def __init__(self, toggle_pause: Callable[[], None], leave: Callable[[], None]) -> None:
        self._state, self._warnings = "Watching", list[str]()

        def menu() -> Iterator[pystray.MenuItem]:
            action = "Resume" if self._state == "Paused" else "Pause"
            yield pystray.MenuItem(f"{action} (Ctrl+Alt+P)", lambda: toggle_pause(), default=True)
            yield from (pystray.MenuItem(line, None, enabled=False) for line in [self._state, *self._warnings])
            yield pystray.MenuItem("Quit", lambda: leave())

        self.icon = pystray.Icon("lifelog", _picture(self._state, False), "lifelog", pystray.Menu(menu))
        if not self.icon.HAS_MENU:
            from Xlib import X

            # pystray handles a click on X11 but does not ask for one, and not every tray passes it on.
            self.icon._window.change_attributes(event_mask=X.ExposureMask | X.StructureNotifyMask | X.ButtonPressMask)

    @property
    def undocked(self) -> bool:
        """On X11, at sign-in, the tray may come up after the agent. Showing the icon again docks it."""
        return getattr(self.icon, "_systray_manager", True) is None

    def show(self, state: str, warnings: list[str]) -> None:
        self._state, self._warnings = state, warnings
        self.icon.icon = _picture(state, bool(warnings))
        # X11 takes a title only in Latin-1.
        self.icon.title = ". ".join([f"lifelog: {state}", *warnings]).encode("latin-1", "replace").decode("latin-1")
        self.icon.update_menu()
