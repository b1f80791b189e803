"""Whether the models are at hand, and what is sent to which outside service."""

from collections.abc import Iterator
from importlib.util import find_spec

from lifelog_app.doctor import Finding, finding
from lifelog_resources.home import Home
from lifelog_resources.models.embedder import is_at_hand
from lifelog_resources.outside_services import destinations, notified_services


def sent_outside(home: Home) -> dict[str, str]:
    return destinations(home.settings) | notified_services(home.settings)


def findings(home: Home) -> Iterator[Finding]:
    later = "it downloads on first use, or with `lifelog models pull`"
    yield finding("embedding model", is_at_hand(home), home.settings.embedding_model, later)
    sent = sent_outside(home)
    told = "; ".join(f"{what} to {where}" for what, where in sent.items())
    yield Finding(name="sent outside", level="ok", message=told or "nothing")
    if destinations(home.settings):
        missing = "not installed, and the settings need it: start with `uv run --extra cloud`"
        yield finding("cloud extra", find_spec("litellm"), "installed", missing, "fail")
