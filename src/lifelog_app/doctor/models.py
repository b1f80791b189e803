"""Whether the models are at hand, and what is sent to which outside service."""

from collections.abc import Iterator
from importlib.util import find_spec

from lifelog_app.doctor import Finding, finding
from lifelog_resources.embedder import PROVIDER_PREFIX, is_at_hand
from lifelog_resources.home import Home
from lifelog_resources.speech.choice import CLOUD, backend_name


def sent_outside(home: Home) -> dict[str, str]:
    """By what is sent, where it goes. A server that the owner names is listed too, since it may be anywhere."""
    settings, sent = home.settings, {}
    if (backend := backend_name(settings)) in CLOUD:
        sent["the speech in recordings"] = backend
    if settings.embedding_model.startswith(PROVIDER_PREFIX):
        sent["all text, and each query"] = settings.embedding_api_base or settings.embedding_model
    if settings.llm_model:
        sent["episodes' text"] = settings.llm_api_base or settings.llm_model
    if settings.vision_model:
        sent["images"] = settings.llm_api_base or settings.vision_model
    return sent


def findings(home: Home) -> Iterator[Finding]:
    later = "it downloads on first use, or with `lifelog models pull`"
    yield finding("embedding model", is_at_hand(home), home.settings.embedding_model, later)
    sent = sent_outside(home)
    told = "; ".join(f"{what} to {where}" for what, where in sent.items())
    yield Finding(name="sent outside", level="ok", message=told or "nothing")
    if sent:
        missing = "not installed, and the settings need it: start with `uv run --extra cloud`"
        yield finding("cloud extra", find_spec("litellm"), "installed", missing, "fail")
