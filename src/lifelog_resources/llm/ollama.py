"""Downloading a model into Ollama, by its own API. Requests to the model itself go through LiteLLM."""

import json
import os
from collections.abc import Iterator
from typing import Any

import urllib3

from lifelog_core.errors import LifelogError
from lifelog_core.settings import Settings
from lifelog_core.settings.keys import without_credentials

LOCAL_MODEL = "qwen3:4b-instruct"
"""It knows Vietnamese and fits a laptop. Plain `qwen3:4b` would not do, since its thinking cannot be turned off."""
LOCAL_MODEL_SIZE = "2.5 GB"
_TIMEOUT = urllib3.Timeout(connect=5, read=600)


class NoOllamaError(LifelogError):
    def __init__(self, address: str) -> None:
        super().__init__(
            f"Ollama does not answer at {without_credentials(address)}. "
            "Install it from https://ollama.com/download and start it, or set llm_api_base to where it runs."
        )


def ollama_address(settings: Settings) -> str:
    """Where LiteLLM sends a request for an Ollama model."""
    return (settings.llm_api_base or os.environ.get("OLLAMA_API_BASE") or "http://localhost:11434").rstrip("/")


def installed_models(address: str) -> list[str]:
    try:
        listed = urllib3.request("GET", f"{address}/api/tags", timeout=5, retries=False).json()
        return [model["name"] for model in listed["models"] or ()]
    except (urllib3.exceptions.HTTPError, ValueError, LookupError, TypeError):
        raise NoOllamaError(address) from None


def pull_model(address: str, model: str) -> Iterator[tuple[int, int]]:
    """Gives the bytes so far and in all, as it goes. Ollama resumes a download that was cut short."""
    layers: dict[str, tuple[int, int]] = {}
    for news in _pull_stream(address, model):
        if "error" in news:
            raise LifelogError(f"Ollama could not download {model}: {news['error']}")
        if news.get("status") == "success":
            return
        if "digest" in news:
            layers[news["digest"]] = news.get("completed", 0), news.get("total", 0)
            yield sum(done for done, _ in layers.values()), sum(size for _, size in layers.values())
    raise LifelogError(f"The download of {model} was cut short. Try again, and it goes on from there.")


def _pull_stream(address: str, model: str) -> Iterator[dict[str, Any]]:
    """Ollama's lines of JSON. They just end if the connection breaks."""
    try:
        with urllib3.request(
            "POST", f"{address}/api/pull", json={"model": model}, timeout=_TIMEOUT, retries=False, preload_content=False
        ) as reply:
            yield from (json.loads(line) for line in reply if line.strip())
    except (urllib3.exceptions.HTTPError, ValueError):
        return
