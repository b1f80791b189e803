"""Writes docs/commands.md and docs/settings.md from the code: `uv run python docs/generate.py`."""

from collections.abc import Iterator
from pathlib import Path

import click

from lifelog_app.cli import main
from lifelog_core.settings import Settings

_GENERATED = "<!-- Made by docs/generate.py. Edit the help texts in the code. -->"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _command(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = click.Context(command, parent, name)
    if parent:
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)]).replace(" [OPTIONS]", "")
        yield f"### `{usage}`\n\n{' '.join((command.help or '').split())}\n"
        options = [
            parameter.get_help_record(context) for parameter in command.params if isinstance(parameter, click.Option)
        ]
        if rows := [f"- `{option[0]}` {_cell(option[1])}".rstrip() for option in options if option]:
            yield "\n".join(rows) + "\n"
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            if found := command.get_command(context, inner):
                yield from _command(found, inner, context)


def commands() -> str:
    intro = (
        "Every command works whether or not `up` is running. With `--json`, standard output is one JSON value and\n"
        "nothing else. A failure exits non-zero with its cause on standard error. A DATE is year first, `today` or\n"
        "`yesterday`. A TIME is ISO 8601, in the owner's zone unless it has an offset.\n"
    )
    return "\n".join([f"# Commands\n\n{_GENERATED}\n", intro, *_command(main, "lifelog", None)])


def settings() -> str:
    intro = """\
Settings are in `config.toml` in the home folder. Each also has a variable, `LIFELOG_` and its name in capitals,
which wins. A list is a TOML array, or one string with commas. The server and its runs take up a change to `config.toml`
at once, and a run that is under way stops sending to a service that you take out. Restart `lifelog up` after a change
to a variable, the time zone, `database_url` or `broker_url`. The [web app](web.md) edits the others.

```toml
language = ["vi", "en"]
hosts = ["laptop.example.ts.net"]
```

Two have only a variable:

| Variable | Meaning | Default |
| --- | --- | --- |
| `LIFELOG_HOME` | The folder that holds all of the owner's data | The platform's user data folder |
| `LIFELOG_MODEL_CACHE` | Where converted models are kept | The platform's user cache folder |

| Setting | Meaning | Default |
| --- | --- | --- |"""
    rows = []
    for name, field in sorted(Settings.model_fields.items()):
        default = ", ".join(field.default) if isinstance(field.default, tuple) else field.default
        shown = (
            "" if default in (None, "", {}) else f"`{str(default).lower() if isinstance(default, bool) else default}`"
        )
        rows.append(f"| `{name}` | {_cell(field.description or '')} | {shown} |")
    return "\n".join([f"# Settings\n\n{_GENERATED}\n", intro, *rows, ""])


PAGES = {"commands.md": commands, "settings.md": settings}

if __name__ == "__main__":
    for page, make in PAGES.items():
        Path(__file__).with_name(page).write_text(make(), encoding="utf-8")
