"""How long a year of time use takes to report, beside the year before.

Seven days of 8,220 events each, the rate of 3 million a year, are counted by the real code. Their blocks are then
stored for every day of two years, so that the benchmark takes seconds. A report reads only those blocks.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from lifelog_assets.daily import Made, materialize_day
from lifelog_core.days import each_day, start_of
from lifelog_core.records import Event
from lifelog_core.time_use.slots import blocks_of
from lifelog_recall.time_use.report import time_report
from lifelog_resources.day_tables import ACTIVITY, RAW_EVENTS
from lifelog_resources.home import Home

EVENTS_A_DAY = 8220
FIRST, LAST = date(2024, 1, 1), date(2025, 12, 31)
APPS = ["Code", "Google Chrome", "Terminal", "Slack", *(f"App {n}" for n in range(20))]


def events_of(day: date, zone: ZoneInfo, chance: random.Random) -> list[Event]:
    events, app = [], APPS[0]
    for n in range(EVENTS_A_DAY):
        ts = start_of(day, zone) + timedelta(hours=7, seconds=n * 7)
        app = chance.choice(APPS[: chance.choice([4, 24])]) if chance.random() < 0.15 else app
        if n % 8:
            events.append(Event(str(n), "mac", "focus", ts, {"app": app, "title": f"Window {chance.randrange(900)}"}))
        else:
            events.append(
                Event(str(n), "chrome", "visit", ts, {"domain": f"s{chance.randrange(500)}.org", "seconds": 56})
            )
    return events


def main() -> None:
    home, chance = Home(), random.Random(1)
    week = [events_of(FIRST, home.zone, chance) for _ in range(7)]
    began = time.perf_counter()
    counted = [blocks_of(events, FIRST, home.zone) for events in week]
    print(f"Counting a day: {(time.perf_counter() - began) / 7:.3f} s, {sum(map(len, counted)) // 7} blocks")
    days = each_day(FIRST, LAST)
    home.ledger.add_events(
        [Event(str(day), "mac", "tick", start_of(day, home.zone) + timedelta(hours=9)) for day in days]
    )
    for n, day in enumerate(days):
        moved = Made([replace(one, start=one.start + n * 86400) for one in counted[n % 7]])
        materialize_day(home, RAW_EVENTS, day, lambda: Made([]))
        materialize_day(home, ACTIVITY, day, lambda moved=moved: moved)
    for _ in range(3):
        began = time.perf_counter()
        report = time_report(Home(), LAST, "year")
        print(f"The report: {time.perf_counter() - began:.2f} s, {report.total_seconds // 3600} hours", *report.notes)
        began = time.perf_counter()
        command = [Path(sys.executable).with_name("lifelog"), "time", str(LAST), "--year"]
        subprocess.run(command, check=True, capture_output=True)
        print(f"The whole command: {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(LIFELOG_HOME=folder, LIFELOG_TIMEZONE="UTC")
        main()
