"""The ways by which a notification reaches the owner: this machine's screen, and the services that they name."""

import html
import logging
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial

from lifelog_core.errors import LifelogError
from lifelog_core.ids import digest
from lifelog_resources.home import Home
from lifelog_resources.storage.atomic_files import replacing

DESKTOP = "desktop"
_ADDRESS_FILE = "address"
_SECONDS = 20
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")

Send = Callable[[str, str], None]
"""Takes a title and a body. A `LifelogError` says why they were not sent, and quotes neither them nor a key."""


def channels(home: Home) -> dict[str, Send]:
    """Each by a name that gives no key away."""
    named: dict[str, Send] = {DESKTOP: _to_desktop} if home.settings.notify_desktop and desktop_program() else {}
    return named | {
        f"{url.partition('://')[0]} {digest(url)[:4]}": partial(_to_service, url) for url in home.settings.notify_urls
    }


def desktop_program() -> str | None:
    return shutil.which("osascript" if sys.platform == "darwin" else "notify-send")


def _to_desktop(title: str, body: str) -> None:
    if sys.platform == "darwin":  # The texts are arguments of the script, and no part of it.
        arguments = [*(part for line in _APPLESCRIPT for part in ("-e", line)), "--", title, body]
    else:  # A body is read as markup, after notify-send has undone its backslash escapes.
        arguments = ["--app-name=lifelog", "--", title, html.escape(body, quote=False).replace("\\", "\\\\")]
    try:
        subprocess.run([desktop_program() or "", *arguments], check=True, capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.SubprocessError):
        raise LifelogError("the desktop did not take it") from None


def is_known_service(url: str) -> bool:
    import apprise

    logging.getLogger("apprise").disabled = True  # Its messages quote the URL.
    return bool(apprise.Apprise().add(url))


def _to_service(url: str, title: str, body: str) -> None:
    import apprise

    if not is_known_service(url):
        raise LifelogError("Apprise cannot read its URL")
    if not apprise.Apprise(url).notify(body=body, title=title, body_format=apprise.NotifyFormat.TEXT):
        raise LifelogError("the service could not be reached, or refused it")


def record_address(home: Home, address: str) -> None:
    """Keep the address that the server listens at, for links in what other processes send."""
    with replacing(home.root / _ADDRESS_FILE) as draft:
        draft.write_text(address)


def listening_address(home: Home) -> str:
    """Where the server listens, or last did."""
    recorded = home.root / _ADDRESS_FILE
    return recorded.read_text() if recorded.exists() else "http://127.0.0.1:8000"


def link_to(home: Home, path: str) -> str:
    """A link into the web app. It holds no key, so whoever opens it must be signed in."""
    address = home.settings.notify_address or listening_address(home)
    return f"{'' if '://' in address else 'https://'}{address.rstrip('/')}{path}"
