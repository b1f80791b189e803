"""Whether the IMAP account could be read when that was last tried."""

from collections.abc import Iterator

from lifelog_app.doctor import Finding
from lifelog_ingest.watching.bookmarks import Bookmarks
from lifelog_ingest.watching.mailbox import last_failure
from lifelog_resources.home import Home


def findings(home: Home) -> Iterator[Finding]:
    if not home.settings.imap_url:
        return
    if failure := last_failure(home, Bookmarks(home)):
        yield Finding(name="mail", level="warn", message=failure)
    else:
        yield Finding(name="mail", level="ok", message=f"{home.settings.imap_url} is sent the password, and only read")
