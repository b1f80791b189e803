"""What a report of time use holds."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from lifelog_core.time_use.rules import Goal
from lifelog_core.translations import Phrasebook

Period = Literal["day", "week", "month", "year"]
_duration = Phrasebook(()).duration
_LISTED = 10


class Totals(BaseModel):
    """Seconds, most first. Apps and categories each add up to the total."""

    first: date
    last: date
    total_seconds: int
    apps: dict[str, int]
    categories: dict[str, int]
    sites: dict[str, int]
    folders: dict[str, int]
    channels: dict[str, int] = Field(description="Of YouTube.")
    parallel_seconds: int = Field(description="The part of the total in which two or more coding sessions ran.")


class DayOfUse(BaseModel):
    date: date
    total_seconds: int
    categories: dict[str, int]
    began: str | None = Field(description="The first moment of use from 05:00 on.")
    ended: str | None = Field(description="The last one before 05:00 of the next day.")


class FocusRun(BaseModel):
    start: str
    end: str
    seconds: int
    on: str = Field(description="The category, or else the site, folder or app.")


class GoalProgress(Goal):
    seconds: int
    target_seconds: int = Field(description="For the days of the period so far; a weekly goal's, for its whole weeks.")
    met: bool


class TimeReport(Totals):
    period: Period | Literal["days"] = Field(description="`days`, if they are no whole week, month or year.")
    before: Totals
    days: list[DayOfUse]
    focus_runs: list[FocusRun] = Field(description="The longest 50, in time order.")
    focus_count: int
    focus_seconds: int
    switches_per_hour: float
    heatmap: list[list[int]] = Field(description="Seconds by weekday, from Monday, then by hour.")
    goals: list[GoalProgress]
    notes: list[str]

    @property
    def text(self) -> str:
        return "\n".join([*self._lines(), *(f"Note: {note}" for note in self.notes)])

    def _lines(self) -> Iterator[str]:
        span = self.first if self.first == self.last else f"{self.first} to {self.last}"
        earlier = _duration(self.before.total_seconds)
        yield f"{span}: {_duration(self.total_seconds)} (the {self.period} before: {earlier})"
        if self.period == "day" and (day := self.days[0]).began and day.ended:
            yield f"From {day.began[11:16]} to {day.ended[11:16]}"
        if self.total_seconds:
            yield f"Focus runs: {self.focus_count}, {_duration(self.focus_seconds)} in all"
            yield f"Switches per hour: {self.switches_per_hour}"
        if self.parallel_seconds:
            earlier = _duration(self.before.parallel_seconds)
            yield f"Coding sessions in parallel: {_duration(self.parallel_seconds)} (before: {earlier})"
        for field in ("categories", "apps", "sites", "channels", "folders"):
            own, before = getattr(self, field), getattr(self.before, field)
            yield from ("", "YouTube channels" if field == "channels" else field.title()) if own else ()
            for name, seconds in list(own.items())[:_LISTED]:
                earlier = _duration(before.get(name, 0))
                yield f"  {' '.join(name.split()):<28} {_duration(seconds):>14}   before: {earlier}"
            if rest := list(own.values())[_LISTED:]:
                yield f"  {f'{len(rest)} more':<28} {_duration(sum(rest)):>14}"
        yield from ("", "Goals") if self.goals else ()
        for goal in self.goals:
            target = f"{'at most' if goal.at_most else 'at least'} {_duration(goal.target_seconds)}"
            outcome = f"{'met' if goal.met else 'not met'} ({_duration(goal.minutes * 60)} a {goal.per})"
            yield f"  {goal.category}: {_duration(goal.seconds)} of {target}, {outcome}"
