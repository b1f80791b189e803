"""Each setting as a form shows it. No key, and no credential in a URL, is in it."""

import os
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, Field

from lifelog_core.settings import Settings
from lifelog_core.settings.keys import is_key, without_credentials
from lifelog_resources.home import Home

LOCKED = {
    "timezone": "Every day would have to be made again, which cannot be done while lifelog runs.",
    "token": "Changing it signs out every browser and agent, this one included.",
    "database_url": "The ledger has to be moved first, which cannot be done while lifelog runs.",
    "broker_url": "Every machine that works on this home has to be started again with it.",
}
"""The settings that a running server cannot change without locking its owner out, each with the reason."""

Kind = Literal["text", "number", "switch", "list", "choice"]


class Setting(BaseModel):
    name: str
    kind: Kind
    choices: list[str]
    value: Any = Field(description="Null for a key. A URL lacks its account and its query.")
    default: Any
    is_key: bool
    holds_key: bool = Field(description="Whether a key is set, or the value has a part that is not shown.")
    variable: str | None = Field(description="The environment variable that is set, and wins over any change.")
    locked: str | None = Field(description="Why it cannot be changed here.")


def overriding_variable(name: str) -> str | None:
    variable = f"LIFELOG_{name.upper()}"
    return variable if os.environ.get(variable) else None


def holds_key(name: str, value: object) -> bool:
    return bool(value) and (is_key(name) or without_credentials(value) != value)


def _kind_of(annotation: Any) -> Kind:
    if get_origin(annotation) is Literal:
        return "choice"
    if get_origin(annotation) is tuple:
        return "list"
    if annotation is bool:
        return "switch"
    return "number" if {annotation, *get_args(annotation)} & {int, float} else "text"


def list_settings(home: Home) -> list[Setting]:
    values = dict(home.settings) | {"timezone": home.zone.key, "token": home.token}
    return [
        Setting(
            name=name,
            kind=_kind_of(field.annotation),
            choices=list(get_args(field.annotation)) if _kind_of(field.annotation) == "choice" else [],
            value=None if is_key(name) else without_credentials(values[name]),
            default=field.default,
            is_key=is_key(name),
            holds_key=holds_key(name, values[name]),
            variable=overriding_variable(name),
            locked=LOCKED.get(name),
        )
        for name, field in Settings.model_fields.items()
    ]
