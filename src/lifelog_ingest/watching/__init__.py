"""Sources that are read where they lie: Claude Code's sessions, git repositories and a mailbox, each only if listed."""

from lifelog_ingest.importing import ImportReport
from lifelog_ingest.watching import commits, mailbox, sessions
from lifelog_ingest.watching.bookmarks import Bookmarks
from lifelog_resources.home import Home


def _is_any_listed(home: Home) -> bool:
    return bool(home.settings.claude_projects or home.settings.git_repositories or home.settings.imap_url)


def news(home: Home) -> list[object]:
    """What has changed since it was last read."""
    if not _is_any_listed(home):
        return []
    marks = Bookmarks(home)
    return [*sessions.grown(home, marks), *commits.moved(home, marks), *mailbox.changed(home, marks)]


def catch_up(home: Home) -> list[ImportReport]:
    if not _is_any_listed(home):
        return []
    with home.lock("watching"):
        marks = Bookmarks(home)
        reports = [sessions.take_in(home, marks), *commits.take_in(home, marks), *mailbox.take_in(home, marks)]
        marks.save()
    return [report for report in reports if report.read or report.bad or report.failure]
