"""Changing settings, all or none, and undoing a change."""

import secrets
from typing import Any

from pydantic import ValidationError

from lifelog_app.settings.checks import check_value, redirected_keys
from lifelog_app.settings.history import ChangedValue, SettingsChange, read_history, write_history
from lifelog_app.settings.listing import LOCKED, holds_key, overriding_variable
from lifelog_core.days import now
from lifelog_core.errors import ConflictError, LifelogError, NotFoundError
from lifelog_core.questions import Question, QuestionError
from lifelog_core.settings import Settings, read_config
from lifelog_core.settings.keys import is_key, without_credentials
from lifelog_resources.home import Home
from lifelog_resources.storage.config_file import save_settings


def change_settings(home: Home, values: dict[str, Any], request_host: str = "") -> SettingsChange | None:
    """A value of None puts the default back. Gives the change, or None if everything was so already.

    `request_host` is the name by which the caller reaches the server. A change that would lock it out is refused.
    """
    with home.lock("settings"):
        if change := _apply(home, values, request_host):
            write_history(home, [change, *read_history(home)])
        return change


def undo_change(home: Home, change_id: str, cleared_keys: list[str], request_host: str = "") -> None:
    """Put back what the change replaced. That is a change too, and can be undone in turn."""
    with home.lock("settings"):
        history = read_history(home)
        if not (change := next((earlier for earlier in history if earlier.id == change_id), None)):
            raise NotFoundError("There is no such change of the settings.")
        if change.is_undone:
            raise ConflictError("That change is already undone.")
        earlier_values = {value.name: value.before for value in change.values if value.is_undoable}
        undoing = _apply(home, earlier_values | dict.fromkeys(filter(is_key, cleared_keys)), request_host)
        change.is_undone = True
        write_history(home, [undoing, *history] if undoing else history)


def _apply(home: Home, values: dict[str, Any], request_host: str) -> SettingsChange | None:
    for name in values:
        _check_changeable(name)
    home.follow_config()
    old, written = home.settings, read_config(home.config) if home.config.exists() else {}
    given = {name: None if isinstance(value, str) and not value.strip() else value for name, value in values.items()}
    new = _validated({name: value for name, value in (written | given).items() if value is not None})
    changed = [name for name in given if getattr(new, name) != getattr(old, name)]
    for name in changed:
        try:
            check_value(name, old, new, request_host)
        except LifelogError as error:
            raise LifelogError(f"{name}: {error}") from None
    if keys := [key for key in redirected_keys(old, new) if key not in given]:
        raise _key_refusal(keys)
    # One that seems unchanged is written too: the file may hold a bad value, which the server has not taken up.
    save_settings(home.config, **{name: _stored(new, name) for name in given})
    home.follow_config()
    if not changed:
        return None
    described = [
        ChangedValue(
            name=name,
            before=_shown(old, name),
            after=_shown(new, name),
            is_undoable=not holds_key(name, getattr(old, name)),
        )
        for name in changed
    ]
    return SettingsChange(id=secrets.token_hex(6), at=now().astimezone(home.zone), values=described)


def _check_changeable(name: str) -> None:
    if name not in Settings.model_fields:
        raise NotFoundError(f"No setting is named {name[:80]}.")
    if name in LOCKED:
        raise LifelogError(f"{name}: {LOCKED[name]}")
    if variable := overriding_variable(name):
        raise ConflictError(f"{name}: The environment variable {variable} is set, and wins over this.")


def _validated(values: dict[str, Any]) -> Settings:
    try:
        return Settings(**{name: values[name] for name in values if name in Settings.model_fields})
    except ValidationError as error:
        problem = error.errors()[0]
        raise LifelogError(f"{problem['loc'][0]}: {problem['msg'].removeprefix('Value error, ')}") from None


def _key_refusal(keys: list[str]) -> LifelogError:
    for variable in filter(None, map(overriding_variable, keys)):
        return ConflictError(f"The key in the environment variable {variable} would go to another server.")
    return QuestionError(
        "The stored key would go to another server. Enter it again, or clear it.", Question(kind="key", choices=keys)
    )


def _stored(settings: Settings, name: str) -> Any:
    """The value as `config.toml` holds it: not at all, if it is the default."""
    value = getattr(settings, name)
    if value == Settings.model_fields[name].default:
        return None
    return list(value) if isinstance(value, tuple) else value


def _shown(settings: Settings, name: str) -> Any:
    return None if is_key(name) else without_credentials(_stored(settings, name))
