"""Whether each paired device is still sending."""

from collections.abc import Iterator

from lifelog_app.doctor import Finding, finding
from lifelog_recall.devices import list_devices
from lifelog_resources.home import Home


def findings(home: Home) -> Iterator[Finding]:
    for one in list_devices(home).devices:
        heard = f"last contact {one.last_contact:%Y-%m-%d %H:%M}" if one.last_contact else "no contact yet"
        yield finding("device", not one.quiet, f"{one.name}: {heard}", f"{one.name} has gone quiet: {heard}")
        yield from (Finding(name="device", level="warn", message=f"{one.name}: {text}") for text in one.problems)
