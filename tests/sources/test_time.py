from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from exports import event, take
from hypothesis import given
from hypothesis import strategies as st
from samples import message, post

from lifelog_core.days import bounds
from lifelog_core.records import Event
from lifelog_core.time_use.rules import Rules
from lifelog_core.time_use.slots import blocks_of
from lifelog_mcp.access import Access
from lifelog_mcp.tools import time_spent
from lifelog_recall.summary import summary
from lifelog_recall.time_use.report import time_report
from lifelog_resources.catalog.pending import pending_days

BERLIN, DAY = ZoneInfo("Europe/Berlin"), date(2026, 3, 2)
NINE = datetime(2026, 3, 2, 8, tzinfo=UTC)


def at(second, kind, source="mac", **payload):
    return Event(f"{source}:{kind}:{second}:{payload}", source, kind, NINE + timedelta(seconds=second), payload)


def ticks(first, last, source="mac"):
    return [at(second, "tick", source) for second in range(first, last, 60)]


def talk(session, *seconds):
    return [at(second, "prompt", "claude-code", session=session, cwd=f"/{session}") for second in seconds]


def spent(*events):
    seconds = Counter()
    for block in blocks_of(events, DAY, BERLIN):
        seconds[block.site or block.folder or block.app] += block.seconds
    return dict(seconds)


def test_time_away_is_nothing_though_ticks_follow_its_backdated_start():
    events = [at(0, "focus", app="Notes"), *ticks(60, 420), at(120, "away"), at(900, "back"), at(960, "stop")]
    assert spent(*events, *talk("shop", 300, 500)) == {"Notes": 180}


def test_a_silent_device_stops_counting():
    assert spent(at(0, "focus", app="Notes"), at(60, "tick"), at(3000, "tick"), at(3030, "stop")) == {"Notes": 240}


@pytest.mark.parametrize(("glance", "seconds"), [(29, {"Notes": 200}), (30, {"Notes": 170, "Mail": 30})])
def test_a_glance_goes_to_what_surrounds_it(glance, seconds):
    events = [at(0, "focus", app="Notes"), at(100, "focus", app="Mail"), at(100 + glance, "focus", app="Notes")]
    assert spent(*events, at(200, "stop")) == seconds


def test_sessions_claim_short_gaps_and_yield_to_later_ones_and_to_the_screen():
    first = talk("a", 0, 300, 600, 901)
    assert spent(*first) == {"/a": 600}
    assert spent(*first, *talk("b", 100, 400)) == {"/a": 300, "/b": 300}
    assert spent(*first, at(100, "focus", app="Mail"), at(200, "stop")) == {"/a": 500, "Mail": 100}


def test_a_visit_names_the_browsers_site_and_two_devices_count_once():
    visits = [at(second, "visit", "chrome", domain="www.example.org", seconds=60) for second in (0, 60, 120)]
    screens = [at(0, "focus", app="Google Chrome"), *ticks(60, 300), at(300, "stop")]
    other = [at(120, "focus", "desktop", app="Mail"), at(240, "stop", "desktop")]
    assert spent(*visits, *screens, *other) == {"example.org": 120, "Mail": 120, "Google Chrome": 60}


_KINDS = ["focus", "tick", "away", "back", "start", "stop", "visit", "window", "afk", "prompt", "shell"]
_ANY = st.tuples(
    st.integers(-200, 200) | st.integers(-5000, 95_000),
    st.sampled_from(_KINDS),
    st.sampled_from(["mac", "desktop"]),
    st.sampled_from(["Chrome", "Terminal", "", None, 7]),
    st.sampled_from([5, 29, 600, 100_000, 1e300, -3, "soon", None]),
)


@given(st.lists(_ANY, max_size=40), st.sampled_from([date(2026, 3, 29), date(2026, 10, 25), DAY]), st.randoms())
def test_no_day_holds_more_than_it_has_whatever_the_order(rows, day, random):
    start, end = bounds(day, BERLIN)
    events = [
        Event(
            str(n),
            source,
            kind,
            start + timedelta(seconds=second),
            {"app": name, "cwd": name, "domain": name, "seconds": length},
        )
        for n, (second, kind, source, name, length) in enumerate(rows)
    ]
    blocks = blocks_of(events, day, BERLIN)
    edges = [
        start.timestamp(),
        *(edge for block in blocks for edge in (block.start, block.start + block.seconds)),
        end.timestamp(),
    ]
    assert edges == sorted(edges)
    assert blocks_of(random.sample(events, len(events)), day, BERLIN) == blocks


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 3, 29), 23), (date(2026, 10, 25), 25)])
def test_a_day_with_a_clock_change_has_its_own_length(day, hours):
    always = Event("1", "aw", "window", bounds(day, BERLIN)[0] - timedelta(hours=1), {"app": "A", "seconds": 200_000})
    assert [block.seconds for block in blocks_of([always], day, BERLIN)] == [hours * 3600]


def test_the_longest_rule_wins(home, lifelog):
    for rule in [
        ("site", "https://Google.com/x", "Search"),
        ("folder", "/code", "Job"),
        ("folder", "/code/toy/", "fun"),
    ]:
        lifelog("categories", "rule", *rule)
    lifelog("categories", "rule", "app", "Slack", "")
    category = Rules(home.ledger.decisions("time_rule_set")).category
    assert [category("Safari", site) for site in ("a.google.com", "mail.google.com", "notgoogle.com")] == [
        "Search",
        "Communication",
        "Other",
    ]
    assert [category("Code", "", path) for path in ("/code/a", "/code/toy/x", "/codeshop")] == ["Job", "fun", "Coding"]
    assert category("Slack") == "Other"
    assert "whole path" in lifelog.fails("categories", "rule", "folder", "work", "Job")


def window(ts, app, minutes):
    return {"timestamp": f"{ts}+07:00", "duration": minutes * 60, "data": {"app": app, "title": "t"}}


def test_a_run_across_midnight_gives_each_day_its_part(home, tmp_path):
    used = [window("2026-03-02T23:30", "Code", 60)]
    take(home, tmp_path / "aw.json", {"buckets": {"aw-watcher-window_pc.local": {"events": used}}})
    reports = [time_report(home, DAY), time_report(home, DAY + timedelta(1)), time_report(home, DAY, "week")]
    assert [(report.total_seconds, report.focus_seconds) for report in reports] == [(1800,) * 2] * 2 + [(3600,) * 2]
    assert reports[1].focus_runs[0].start[:16] == "2026-03-03T00:00"


def test_a_category_has_goals_side_by_side_and_none_that_is_impossible(home, client, lifelog):
    def goals():
        return [(goal["minutes"], goal["per"]) for goal in client.get("/api/time/rules").json()["goals"]]

    def put(minutes, **more):
        return client.post("/api/time/goals", json={"category": "Coding", "minutes": minutes, **more}).status_code

    for minutes, per in ((5000, "day"), (600, "week")):  # As an earlier release stored them, each in the other's place.
        home.decide("time_goal_set", category="Coding", minutes=minutes, per=per, at_most=False)
    assert [put(30), put(60), put(480, at_most=True)] == [200] * 3
    assert [put(5000), put(45, at_most=True), put(4000, per="week")] == [400] * 3
    assert goals() == [(60, "day"), (480, "day"), (600, "week")]
    lifelog("categories", "goal", "coding", 0)
    assert goals() == [(480, "day"), (600, "week")]
    put(0, per="day", at_most=False)
    assert goals() == [(480, "day"), (600, "week")]
    lifelog("categories", "goal", "coding", 0)
    assert goals() == []


def test_a_category_of_spaces_does_not_take_a_rule_away(client):
    before = client.get("/api/time/rules").json()
    assert client.post("/api/time/rules", json={"kind": "app", "pattern": "slack", "category": " "}).status_code == 400
    assert client.get("/api/time/rules").json() == before


def test_a_week_beside_the_one_before(home, client, lifelog, tmp_path, materialize):
    used = [window("2026-02-25T09:00", "Code", 10), window("2026-03-02T09:40", "Code", 20)]
    used += [
        window("2026-03-02T10:00", "Terminal", 10),
        window("2026-03-02T10:10", "Slack", 30),
        window("2026-03-02T23:50", "Steam", 40),
    ]
    away = [{"timestamp": "2026-03-02T10:20+07:00", "duration": 1200, "data": {"status": "afk"}}]
    export = {"buckets": {"aw-watcher-window_pc.local": {"events": used}, "aw-watcher-afk_pc.local": {"events": away}}}
    assert take(home, tmp_path / "aw.json", export).new == 6
    assert client.post("/api/time/goals", json={"category": "coding", "minutes": 30, "per": "week"}).status_code == 200
    live = client.get("/api/time?date=2026-03-04&period=week").json()
    materialize(home)
    assert (week := lifelog.json("time", "2026-03-04", "--week")) == live
    assert week["categories"] == {"Entertainment": 2400, "Coding": 1800, "Communication": 600}
    assert (week["total_seconds"], week["before"]["apps"], week["switches_per_hour"]) == (4800, {"Code": 600}, 1.5)
    assert [(run["on"], run["seconds"]) for run in week["focus_runs"]] == [("Coding", 1800), ("Entertainment", 2400)]
    assert (week["days"][0]["began"][:16], week["days"][0]["ended"][:16]) == ("2026-03-02T09:40", "2026-03-03T00:30")
    assert (week["heatmap"][0][9:11], week["heatmap"][1][0], sum(map(sum, week["heatmap"]))) == (
        [1200, 1200],
        1800,
        4800,
    )
    assert [goal["met"] for goal in week["goals"]] == [True]
    assert [block["app"] for block in client.get("/api/time/blocks?date=2026-03-03").json()] == ["Steam"]
    assert "Coding" in time_spent.tool(Access(lambda: home), "2026-03-02").content[0].text
    assert time_spent.tool(Access(lambda: home, ["coding"]), "2026-03-02").is_error


@pytest.mark.parametrize(("typed", "last"), [("2026-2", "2026-02-28"), ("2025", "2025-12-31")])
def test_a_month_or_a_year_alone_means_all_of_it(lifelog, typed, last):
    assert lifelog.json("time", typed)["last"] == last


def test_a_day_of_activity_alone_has_a_journal_that_limited_servers_lack(home, materialize):
    video = {"url": "https://youtube.com/watch?v=1", "domain": "youtube.com", "title": "Knots", "seconds": 60}
    post(home, *(event("visit", f"2026-03-02T09:0{n}", "chrome", **video) for n in range(3)))
    post(
        home,
        event("shell", "2026-03-02T10:00", cmd="make", status=2),
        event("shell", "2026-03-02T10:01", cmd="ls", status=0),
    )
    before = summary(home, DAY).text
    materialize(home)
    for text in (before, summary(home, DAY).text, (home.markdown / "2026" / "2026-03-02" / "journal.md").read_text()):
        for line in ("3 min in all: Entertainment 3 min", "- youtube.com 3 min", "09:00 Knots", "10:00 make (failed)"):
            assert line in text
        assert "10:01" not in text
    assert "Knots" in summary(home, DAY, "week").text
    assert "Nothing is recorded" in summary(home, DAY, kinds=["coding"]).text


def test_a_tick_leaves_words_alone(home, client, materialize):
    post(home, message("m", "2026-03-02T09:00", "hello"))
    materialize(home)
    post(home, event("tick", "2026-03-02T09:01"))
    assert [pending.assets for pending in pending_days(home)] == [("raw_events", "activity", "day_journal")]


def test_the_displays_of_recording_apps(home, client):
    post(
        home,
        event("focus", f"{home.today()}T00:10", app="Notes", title="Diary"),
        event("stop", f"{home.today()}T00:12"),
    )
    today = {
        "total_seconds": 120,
        "commits": 0,
        "apps": [{"app": "Notes", "seconds": 120}],
        "first": "00:10",
        "last": "00:12",
    }
    assert client.get("/mac/today").json() == today
    assert {"recorded_s": 0, "lost_s": 0, "chunks": 0}.items() <= client.get("/recorder/day").json().items()


def in_front(second, seconds, app):
    return at(second, "window", "activitywatch", app=app, seconds=seconds)


@pytest.mark.parametrize(
    ("app", "browser", "seconds"),
    [("firefox.exe", "firefox", 600), ("Arc", "chrome", 600), ("firefox.exe", "chrome", 60), ("Notes", "chrome", 60)],
)
def test_a_playing_tab_counts_while_its_browser_is_in_front(app, browser, seconds):
    idle = at(60, "afk", "activitywatch", seconds=840)
    playing = at(0, "playing", "activitywatch", seconds=600, browser=browser)
    assert spent(in_front(0, 900, app), idle, playing) == {app: seconds}


@pytest.mark.parametrize(("playing", "seconds"), [(True, 600), (False, 60)])
def test_the_extension_says_when_an_idle_owner_is_watching(playing, seconds):
    visit = at(0, "visit", "chrome", url="https://a.example", seconds=600, playing=playing)
    events = [at(0, "focus", app="Google Chrome"), at(60, "away", reason="idle"), visit]
    assert [(block.app, block.seconds) for block in blocks_of(events, DAY, BERLIN)] == [("Google Chrome", seconds)]


@pytest.mark.parametrize("app", ["LockApp.exe", "loginwindow", "ScreenSaverEngine", "i3lock", "kscreenlocker_greet"])
def test_the_lock_screen_is_nothing_whatever_runs_behind_it(app):
    assert spent(in_front(0, 300, app), in_front(300, 60, "Clock"), *talk("shop", 0, 300)) == {"Clock": 60}
    assert spent(at(0, "focus", app=app), *ticks(60, 300)) == {}


def test_the_report_shows_channels_and_parallel_sessions(home, client, lifelog, tmp_path):
    def visit(minute, video, **more):
        url = f"https://www.youtube.com/watch?v={video * 11}"
        return event("visit", f"2026-03-02T10:0{minute}:00+07:00", "chrome", url=url, seconds=60, **more)

    sessions = [
        event("prompt", f"2026-03-02T09:0{minute}:00+07:00", "claude-code", session=session, cwd="/shop", text="go")
        for session, minutes in {"a": (0, 5), "b": (3, 8), "c": (4, 5)}.items()
        for minute in minutes
    ]
    post(home, visit(0, "a"), visit(1, "a", channel="Knots"), visit(2, "b"), *sessions)
    tab = {"url": "https://youtube.com/@rope/videos", "audible": True}
    data = {
        "aw-watcher-window_a": {"app": "firefox"},
        "aw-watcher-afk_a": {"status": "afk"},
        "aw-watcher-web-firefox": tab,
    }
    span = {"timestamp": "2026-03-02T05:00:00Z", "duration": 90}
    take(home, tmp_path / "aw.json", {"buckets": {name: {"events": [span | {"data": data[name]}]} for name in data}})
    report = client.get("/api/time?date=2026-03-02").json()
    assert report["channels"] == {"Knots": 120, "@rope": 90, "(unknown channel)": 60}
    assert (report["parallel_seconds"], report["apps"]["Claude Code"]) == (120, 480)
    assert "Coding sessions in parallel: 2 min" in (printed := lifelog("time", "2026-03-02"))
    assert "YouTube channels\n  Knots" in printed


def test_a_day_stored_before_there_were_channels_is_still_counted(home):
    path = home.days.path("activity", DAY)
    path.parent.mkdir(parents=True, exist_ok=True)
    block = {"start": int(NINE.timestamp()), "seconds": 60, "app": "Notes", "site": "", "folder": "", "title": ""}
    pq.write_table(pa.Table.from_pylist([block]), path)
    report = time_report(home, DAY)
    assert (report.apps, report.channels, report.parallel_seconds) == ({"Notes": 60}, {}, 0)
