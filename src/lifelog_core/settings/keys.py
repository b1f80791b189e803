"""Which settings are keys, or hold one. A setting is declared a key by `repr=False`."""

import re
from typing import Any

from lifelog_core.settings import Settings

_ACCOUNT = re.compile(r"(?<=://).*@", re.DOTALL)


def is_key(name: str) -> bool:
    return name in Settings.model_fields and not Settings.model_fields[name].repr


def without_credentials(value: Any) -> Any:
    """A setting's value, with the account and the query cut from each URL in it. Either may be a key."""
    if isinstance(value, list | tuple):
        return type(value)(map(without_credentials, value))
    return _ACCOUNT.sub("", value).partition("?")[0] if isinstance(value, str) and "://" in value else value


def without_keys(written: dict[str, Any]) -> dict[str, Any]:
    """A server's address stays, since without it a model's requests would go to its provider instead."""
    return {name: without_credentials(value) for name, value in written.items() if not is_key(name)}


def keys_in(settings: Settings) -> list[str]:
    """The names of the settings that now are a key or hold one."""
    return sorted(name for name, value in settings if value and (is_key(name) or without_credentials(value) != value))
