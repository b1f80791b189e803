"""How far long work has come, for a command that runs the assets in its own process."""

from collections.abc import Callable

listeners: list[Callable[[str, float, float], None]] = []


def report(what: str, done: float, total: float) -> None:
    for listener in listeners:
        listener(what, done, total)
