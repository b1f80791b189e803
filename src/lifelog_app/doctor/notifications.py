"""Whether briefs can reach the owner."""

from collections.abc import Iterator

from lifelog_app.doctor import Finding, finding
from lifelog_resources.home import Home
from lifelog_resources.notifications import channels, desktop_program, is_known_service
from lifelog_resources.storage.sent_notifications import read_deliveries

_NAME = "notifications"


def findings(home: Home) -> Iterator[Finding]:
    if home.settings.notify_desktop:
        absent = "briefs show only on Today, since notify-send is missing: install libnotify-bin"
        yield Finding(name=_NAME, level="ok", message="on this machine's screen" if desktop_program() else absent)
    for url in home.settings.notify_urls:
        scheme = url.partition("://")[0]
        yield finding(_NAME, is_known_service(url), f"by {scheme}", f"Apprise cannot read the {scheme} URL", "fail")
    tried = [delivery for delivery in read_deliveries(home).values() if delivery.channels]
    for name, cause in max(tried, key=lambda delivery: delivery.tried_at).failed.items() if tried else ():
        if name in channels(home):
            yield Finding(
                name=_NAME, level="warn", message=f"the last brief was not sent by {name.split()[0]}: {cause}"
            )
