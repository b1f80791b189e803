"""Time use over HTTP."""

from fastapi import APIRouter
from pydantic import BaseModel

from lifelog_app.request_home import ServedHome
from lifelog_core.dates.typed import first_day
from lifelog_core.time_use.rules import GOAL_SET, RULE_SET, Goal, Rule, Rules, goals_of
from lifelog_ingest.edits.time_rules import set_goal, set_rule
from lifelog_recall.local_days import local_ribbon
from lifelog_recall.time_use.answers import Period, TimeReport
from lifelog_recall.time_use.day import ShownBlock, ribbon
from lifelog_recall.time_use.report import report_on

router = APIRouter(prefix="/api/time", tags=["time"])


class RulesAndGoals(BaseModel):
    rules: list[Rule]
    goals: list[Goal]


@router.get("")
def time_spent(home: ServedHome, date: str = "today", period: Period = "day") -> TimeReport:
    """The days that `date` names, or the period that holds it, beside the one before."""
    return report_on(home, date, None if period == "day" else period)


@router.get("/blocks")
def time_blocks(home: ServedHome, date: str = "today", local: bool = False) -> list[ShownBlock]:
    """What was in use, from each moment of the day to the next. With `local`, by the clock where the owner was."""
    return (local_ribbon if local else ribbon)(home, first_day(date, home.zone))


@router.get("/rules")
def time_rules(home: ServedHome) -> RulesAndGoals:
    """The rules in force, built-in ones included, and the goals."""
    decisions = home.ledger.decisions
    return RulesAndGoals(rules=Rules(decisions(RULE_SET)).all(), goals=goals_of(decisions(GOAL_SET)))


@router.post("/rules")
def put_rule(home: ServedHome, rule: Rule) -> RulesAndGoals:
    """Add, change or remove one rule. It holds at once, for past days too."""
    set_rule(home, rule)
    return time_rules(home)


@router.post("/goals")
def put_goal(home: ServedHome, goal: Goal) -> RulesAndGoals:
    """Add, change or remove a goal. A category can have a floor and a ceiling, each for a day and for a week."""
    set_goal(home, goal)
    return time_rules(home)
