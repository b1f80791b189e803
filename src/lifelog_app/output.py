"""What commands print."""

import json
import re
from typing import Any

import click

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value and nothing else.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def say(text: str = "") -> None:
    """Print to standard output. A stored message's escape codes must not reach the terminal."""
    click.echo(_CONTROL.sub("\ufffd", text))


def answer(found: Any, as_json: bool) -> None:
    """Print a model from `lifelog_recall`, as JSON or as its text."""
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        say(found.text)


def note(text: str) -> None:
    """Print to standard error, which leaves `--json` output clean."""
    click.echo(_CONTROL.sub("\ufffd", text), err=True)
