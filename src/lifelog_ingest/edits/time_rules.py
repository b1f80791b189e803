"""The owner's rules and goals for time use."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from lifelog_core.errors import LifelogError
from lifelog_core.time_use.rules import GOAL_SET, KEEPS_OTHERS, OTHER, RULE_SET, Goal, Rule, Rules, goals_of, spelled
from lifelog_ingest.payloads import cleaned
from lifelog_resources.home import Home
from lifelog_resources.ledger.changes import one_change

_MINUTES_A_DAY = 1440


def set_rule(home: Home, rule: Rule) -> None:
    if rule.category and not rule.category.strip():
        raise LifelogError("A rule needs the name of a category.")
    pattern = rule.pattern.strip()
    if rule.kind == "site":
        pattern = spelled("site", pattern)
    elif rule.kind == "folder" and pattern.startswith("~/"):
        pattern = str(Path(pattern).expanduser())
    if not pattern:
        raise LifelogError(f"A rule needs the name of its {rule.kind}")
    if rule.kind == "folder" and not (pattern.startswith("/") or PureWindowsPath(pattern).is_absolute()):
        raise LifelogError("Give the folder's whole path, such as ~/work/shop")
    masked = cleaned({"pattern": pattern, "category": _known(home, rule.category)})  # It may now be longer.
    home.decide(RULE_SET, kind=rule.kind, pattern=masked["pattern"][:500], category=masked["category"][:60])


def set_goal(home: Home, goal: Goal) -> None:
    """Add a goal, or replace the one of the same category, period and direction. 0 minutes takes it away."""
    goal = goal.model_copy(update={"category": _known(home, goal.category)})
    standing = [other for other in goals_of(home.ledger.decisions(GOAL_SET)) if other.key[0] == goal.key[0]]
    if goal.category not in _categories(home) and not standing:
        raise LifelogError(f"No rule has the category {goal.category!r}. There are: {', '.join(_categories(home))}")
    if goal.minutes:
        _check_possible(goal, standing)
    changes = [goal] if goal.minutes else [other.model_copy(update={"minutes": 0}) for other in _meant(goal, standing)]
    with one_change():
        for change in changes:
            home.decide(GOAL_SET, **change.model_dump(), **{KEEPS_OTHERS: True})


def _meant(removal: Goal, standing: Sequence[Goal]) -> list[Goal]:
    """The very goal that a removal names, or else all of its category's that fit the fields that it gives."""
    given = removal.model_fields_set & {"per", "at_most"}
    fitting = [goal for goal in standing if all(getattr(goal, name) == getattr(removal, name) for name in given)]
    return [goal for goal in fitting if goal.key == removal.key] or fitting


def _check_possible(goal: Goal, standing: Sequence[Goal]) -> None:
    if goal.per == "day" and goal.minutes > _MINUTES_A_DAY:
        raise LifelogError("A day has only 1,440 minutes.")
    for other in standing:
        floor, ceiling = (other, goal) if goal.at_most else (goal, other)
        if other.at_most != goal.at_most and _minutes_a_week(floor) > _minutes_a_week(ceiling):
            raise LifelogError("That goal and another of its category cannot both be met. Change the other one first.")


def _minutes_a_week(goal: Goal) -> int:
    return goal.minutes * 7 if goal.per == "day" else goal.minutes


def _categories(home: Home) -> list[str]:
    return sorted({OTHER, *(rule.category for rule in Rules(home.ledger.decisions(RULE_SET)).all())})


def _known(home: Home, typed: str) -> str:
    """A category keeps the letter case that it first had."""
    typed = " ".join(typed.split())
    return next((known for known in _categories(home) if known.casefold() == typed.casefold()), typed)
