"""Which windows may be recorded."""

import fnmatch
import re
import unicodedata
from collections.abc import Iterable
from enum import Enum

from lifelog_clients.agent.platforms import Window
from lifelog_clients.agent.settings import Settings

_PASSWORD_MANAGERS = re.compile(
    r"1password|onepassword|bitwarden|keepass|lastpass|dashlane|enpass|nordpass|proton.?pass|roboform|keeper|strongbox"
    r"|keychain ?access|apple\.passwords|seahorse|kwallet|world\.secrets|qtpass|pinentry|gcr-prompter|securityagent"
)
_PRIVATE_TITLES = re.compile(
    r"private browsing|incognito|inprivate|\(private\)|ẩn danh|duyệt web riêng tư|navigation privée|privater modus"
    r"|navegación privada|1password|bitwarden|lastpass|dashlane|proton pass"
)
# These give a private window the same title as any other. Their pages are the extension's to record.
_UNTELLING = re.compile(r"chrom(e|ium)|brave|microsoft.edge|\bopera|vivaldi|safari|thebrowser|tor browser")


class Sight(Enum):
    NOTHING = "nothing"
    APP = "the app's name only"
    ALL = "title, copies and text"


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def matches(patterns: Iterable[str], text: str) -> bool:
    """Anywhere in the text, in any letter case. `*` stands for anything, and every other character for itself."""
    literal = (re.sub(r"[\[?]", r"[\g<0>]", _folded(pattern.strip())) for pattern in patterns if pattern.strip())
    return any(fnmatch.fnmatchcase(_folded(text), f"*{pattern}*") for pattern in literal)


def sight_of(window: Window | None, settings: Settings) -> Sight:
    if not window:
        return Sight.NOTHING
    app, title = _folded(f"{window.app} {window.bundle}"), _folded(window.title or "")
    if _PASSWORD_MANAGERS.search(app) or matches(settings.ignored_apps, app):
        return Sight.NOTHING
    if _PRIVATE_TITLES.search(title) or matches(settings.hidden_titles, title):
        return Sight.NOTHING
    return Sight.APP if window.title is None or _UNTELLING.search(app) else Sight.ALL
