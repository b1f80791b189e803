"""Fitting sections of lines into a budget of tokens."""

import math

from lifelog_core.errors import LifelogError

SMALLEST, LARGEST = 100, 8000


def check_budget(budget: int) -> None:
    if not SMALLEST <= budget <= LARGEST:
        raise LifelogError(f"The budget is from {SMALLEST} to {LARGEST:,} tokens")


def tokens_in(text: str) -> int:
    """An estimate of a text's tokens.

    No tokenizer suits every agent. Three bytes a token holds for English, code and Vietnamese.
    """
    return math.ceil(len(text.encode()) / 3)


def lines_that_fit(title: str, sections: dict[str, list[str]], budget: int) -> dict[str, list[str]]:
    """The first section goes first. Then the others take turns, so that a long one cannot crowd out the rest."""
    kept: dict[str, list[str]] = {name: [] for name in sections}
    room = budget - tokens_in(title)
    turns = sorted(
        (at if order else -1, order, at, name, line)
        for order, (name, lines) in enumerate(sections.items())
        for at, line in enumerate(lines)
    )
    for *_, name, line in turns:
        cost = tokens_in(f"\n{line}" if kept[name] else f"\n\n## {name}\n{line}")
        if cost <= room:
            kept[name].append(line)
            room -= cost
    return kept


def as_markdown(title: str, sections: dict[str, list[str]]) -> str:
    return "\n\n".join([title, *("\n".join([f"## {name}", *lines]) for name, lines in sections.items() if lines)])
