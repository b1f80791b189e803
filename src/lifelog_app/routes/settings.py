"""Reading and changing the settings. A key can be set or cleared, and is never given back."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from lifelog_app.host_guard import host_name
from lifelog_app.request_home import ServedHome
from lifelog_app.settings.changes import change_settings, undo_change
from lifelog_app.settings.history import SettingsChange, read_history
from lifelog_app.settings.listing import Setting, list_settings

router = APIRouter(prefix="/api/settings", tags=["system"])


class SettingList(BaseModel):
    settings: list[Setting]
    changes: list[SettingsChange] = Field(description="Those made through this route, newest first.")


class NewValues(BaseModel):
    values: dict[str, Any] = Field(description="By setting. Null puts the default back, and clears a key.")


class Changed(BaseModel):
    change: SettingsChange | None = Field(description="Null if everything was so already.")


@router.get("")
def get_settings(home: ServedHome) -> SettingList:
    return SettingList(settings=list_settings(home), changes=read_history(home))


@router.patch("")
def patch_settings(home: ServedHome, request: Request, body: NewValues) -> Changed:
    """Change all of them or none. The cause of a refusal begins with the setting's name, where it is about one."""
    return Changed(change=change_settings(home, body.values, host_name(request.headers["host"])))


@router.delete("/changes/{change_id}", status_code=204)
def delete_change(
    home: ServedHome, request: Request, change_id: str, clear: Annotated[list[str] | None, Query()] = None
) -> None:
    """Undo a change. `clear` names keys to clear with it, where they would otherwise go to another server."""
    undo_change(home, change_id, clear or [], host_name(request.headers["host"]))
