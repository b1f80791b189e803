"""A day, week, month or year beside the one before. Every figure comes from the same slots."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import get_args
from zoneinfo import ZoneInfo

import numpy as np
from dateutil.relativedelta import relativedelta

from lifelog_core.dates.typed import parse_span
from lifelog_core.days import DAY, bounds, each_day, monday_of, shown, start_of
from lifelog_core.time_use.rules import GOAL_SET, OTHER, RULE_SET, Goal, Rules, goals_of
from lifelog_recall.time_use.answers import DayOfUse, FocusRun, GoalProgress, Period, TimeReport, Totals
from lifelog_recall.time_use.blocks import Blocks, totals
from lifelog_resources.home import Home

FOCUS_SECONDS = 25 * 60
_DAWN = time(5)
_RUNS_LISTED = 50


def span_of(day: date, period: Period) -> tuple[date, date]:
    first = {"day": day, "week": monday_of(day), "month": day.replace(day=1), "year": date(day.year, 1, 1)}[period]
    length = {"day": DAY, "week": 7 * DAY, "month": relativedelta(months=1), "year": relativedelta(years=1)}[period]
    return first, first + length - DAY  # type: ignore[operator]


def report_on(home: Home, typed: str, period: Period | None = None) -> TimeReport:
    """The report of the days that were typed, or of the `period` that holds the first of them."""
    first, last = parse_span(typed, home.zone)
    return time_report(home, first, period) if period else report_between(home, first, last)


def shown_second(second: int, zone: ZoneInfo) -> str:
    return shown(datetime.fromtimestamp(second, UTC), zone)


def time_report(home: Home, day: date, period: Period = "day") -> TimeReport:
    return report_between(home, *span_of(day, period))


def report_between(home: Home, first: date, last: date) -> TimeReport:
    """Days that are no whole week, month or year stand beside as many days before them."""
    period = next((whole for whole in get_args(Period) if span_of(first, whole) == (first, last)), None)
    earlier = span_of(first - DAY, period) if period else (first - (last - first) - DAY, first - DAY)
    weeks = monday_of(first), monday_of(last) + 6 * DAY
    goals = goals_of(home.ledger.decisions(GOAL_SET))
    weekly = period == "day" and any(goal.per == "week" for goal in goals)
    counter = _Counter(home, min(earlier[0], weeks[0]) if weekly else earlier[0], (weeks[1] if weekly else last) + DAY)
    own, runs = counter.totals(first, last), counter.focus_runs(first, last)
    return TimeReport(
        **dict(own),
        period=period or "days",
        before=counter.totals(*earlier),
        days=list(counter.days(first, last)),
        focus_runs=[
            FocusRun(start=shown_second(at, home.zone), end=shown_second(at + size, home.zone), seconds=size, on=on)
            for at, size, on in sorted(sorted(runs, key=lambda run: -run[1])[:_RUNS_LISTED])
        ],
        focus_count=len(runs),
        focus_seconds=sum(size for _, size, _ in runs),
        switches_per_hour=round(counter.switches(first, last) * 3600 / (own.total_seconds or 1), 1),
        heatmap=counter.heatmap(first, last),
        goals=[
            _progress(goal, counter.totals(*weeks) if weekly and goal.per == "week" else own, home.today())
            for goal in goals
        ],
        notes=counter.blocks.notes,
    )


def _progress(goal: Goal, spent: Totals, today: date) -> GoalProgress:
    whole, so_far = (spent.last - spent.first).days + 1, max((min(spent.last, today) - spent.first).days + 1, 1)
    target = round(goal.minutes * 60 * (so_far if goal.per == "day" else 1 if whole == 7 else so_far / 7))
    seconds = spent.categories.get(goal.category, 0)
    met = seconds <= target if goal.at_most else seconds >= target
    return GoalProgress(**dict(goal), seconds=seconds, target_seconds=target, met=met)


class _Counter:
    def __init__(self, home: Home, first: date, last: date) -> None:
        self.blocks, self._zone = Blocks(home, first, last), home.zone
        self._rules = Rules(home.ledger.decisions(RULE_SET))
        self._category, self._categories = self.blocks.labelled(self._rules.category)

    def _part(self, first: date, last: date) -> slice:
        return self.blocks.between(*(start_of(day, self._zone).timestamp() for day in (first, last + DAY)))

    def _by_category(self, part: slice) -> dict[str, int]:
        seconds = np.bincount(self._category[part], self.blocks.seconds[part])
        order = np.argsort(-seconds, kind="stable").tolist()
        return {self._categories[at]: int(seconds[at]) for at in order if seconds[at]}

    def totals(self, first: date, last: date) -> Totals:
        spent = self.blocks.spent(part := self._part(first, last))
        return Totals(
            first=first,
            last=last,
            total_seconds=sum(time_spent.seconds for time_spent in spent),
            apps=totals(spent, lambda time_spent: time_spent.app),
            categories=self._by_category(part),
            sites=totals(spent, lambda time_spent: time_spent.site),
            folders=totals(spent, lambda time_spent: time_spent.folder),
            channels=self.blocks.by_channel(part),
            parallel_seconds=int(self.blocks.parallel_seconds[part].sum()),
        )

    def days(self, first: date, last: date) -> Iterator[DayOfUse]:
        blocks, zone = self.blocks, self._zone
        for day in each_day(first, last):
            categories = self._by_category(self._part(day, day))
            dawn, next_dawn = (int(datetime.combine(edge, _DAWN, zone).timestamp()) for edge in (day, day + DAY))
            begin, end = np.searchsorted(blocks.end, dawn, "right"), np.searchsorted(blocks.start, next_dawn)
            yield DayOfUse(
                date=day,
                total_seconds=sum(categories.values()),
                categories=categories,
                began=shown_second(max(int(blocks.start[begin]), dawn), zone) if begin < end else None,
                ended=shown_second(min(int(blocks.end[end - 1]), next_dawn), zone) if begin < end else None,
            )

    def _subject(self, app: str, site: str, folder: str) -> str:
        category = self._rules.category(app, site, folder)
        return site or folder or app if category == OTHER else category

    def focus_runs(self, first: date, last: date) -> list[tuple[int, int, str]]:
        """The start, length and subject of each. Of one that crosses an end of these days, only its part in them."""
        blocks, part = self.blocks, self._part(first, last)
        subject, names = blocks.labelled(self._subject)
        opens = np.ones(len(subject), bool)
        opens[1:] = (subject[1:] != subject[:-1]) | (blocks.start[1:] != blocks.end[:-1])
        run_of_block = np.cumsum(opens) - 1
        whole_sizes = np.bincount(run_of_block, blocks.seconds)
        sizes = np.bincount(run_of_block[part], blocks.seconds[part], minlength=len(whole_sizes))
        firsts = np.maximum(np.flatnonzero(opens), part.start)
        kept = (whole_sizes >= FOCUS_SECONDS) & (sizes > 0)
        return [
            (int(blocks.start[at]), int(size), names[subject[at]])
            for at, size in zip(firsts[kept], sizes[kept], strict=True)
        ]

    def switches(self, first: date, last: date) -> int:
        blocks, part = self.blocks, self._part(first, last)
        shown_thing = blocks.labelled(lambda app, site, _: f"{app}\n{site}")[0][part]
        return int(np.sum((shown_thing[1:] != shown_thing[:-1]) & (blocks.start[part][1:] == blocks.end[part][:-1])))

    def heatmap(self, first: date, last: date) -> list[list[int]]:
        days = ([int(edge.timestamp()) for edge in bounds(day, self._zone)] for day in each_day(first, last))
        hours = [hour for start, end in days for hour in range(start, end, 3600)]
        counted = self.blocks.seconds_between([*hours, int(start_of(last + DAY, self._zone).timestamp())])
        cells = [[0] * 24 for _ in range(7)]
        for hour, seconds in zip(hours, counted.tolist(), strict=True):
            local = datetime.fromtimestamp(hour, self._zone)
            cells[local.weekday()][local.hour] += seconds
        return cells
