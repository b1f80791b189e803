"""The changes that the web app made to the settings, so that each can be undone. No key is kept."""

from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from lifelog_resources.home import Home
from lifelog_resources.storage.atomic_files import replacing


class ChangedValue(BaseModel):
    name: str
    before: Any = Field(description="Null for the default, and for a key.")
    after: Any
    is_undoable: bool = Field(description="False where the earlier value was a key or held one, and so is not kept.")


class SettingsChange(BaseModel):
    id: str
    at: datetime
    values: list[ChangedValue]
    is_undone: bool = False


_CHANGES = TypeAdapter(list[SettingsChange])


def _file(home: Home) -> Path:
    return home.root / "settings-history.json"


def read_history(home: Home) -> list[SettingsChange]:
    """Newest first."""
    try:
        return _CHANGES.validate_json(_file(home).read_bytes())
    except (FileNotFoundError, ValidationError):
        return []


def write_history(home: Home, changes: list[SettingsChange]) -> None:
    with replacing(_file(home)) as draft:
        draft.write_bytes(_CHANGES.dump_json(changes))
