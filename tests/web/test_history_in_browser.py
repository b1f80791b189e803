"""Rules and goals are set on a report that adds up, and taken back at once or later, in Chromium."""

import pytest
from exports import take
from playwright.sync_api import expect
from servers import running

from lifelog_core import notes
from lifelog_core.days import now
from lifelog_core.records import OWNER_SOURCE, Event

pytestmark = pytest.mark.slow


def use_twelve_apps(home, folder):
    """Each for half an hour, in a category of its own."""
    used = [
        {"timestamp": f"2026-03-02T{8 + n:02}:00+07:00", "duration": 1800, "data": {"app": f"App {n}", "title": "t"}}
        for n in range(12)
    ]
    take(home, folder / "aw.json", {"buckets": {"aw-watcher-window_pc.local": {"events": used}}})
    for n in range(12):
        home.decide("time_rule_set", kind="app", pattern=f"App {n}", category=f"Work {n}")


def test_long_lists_are_whole_and_changes_are_undone(home, visit, serious_findings, tmp_path):
    use_twelve_apps(home, tmp_path)
    with running(home) as server, visit(server, expected_errors=["400"]) as page:
        page.route("**/api/sync", lambda route: route.fulfill(status=204))  # Nothing here waits for the pipeline.
        page.goto("/time?date=2026-03-02")
        apps = page.locator(".card", has=page.get_by_role("heading", name="Apps"))
        expect(apps.get_by_role("row", name="2 more")).to_contain_text("1 h")
        expect(apps.get_by_role("row", name="In all")).to_contain_text("6 h")
        apps.get_by_role("button", name="More").click()
        expect(apps.locator("tbody tr")).to_have_count(12)
        colours = page.locator(".chart-legend i").evaluate_all("(keys) => keys.map((key) => key.style.background)")
        assert len(set(colours)) == 12

        goals = page.locator(".card", has=page.get_by_role("heading", name="Goals"))
        for minutes, per, told in (("60", "day", "at least 1 h a day"), ("600", "week", "at least 10 h a week")):
            goals.get_by_label("Minutes").fill(minutes)
            goals.get_by_label("Each").select_option(per)
            goals.get_by_role("button", name="Set goal").click()
            expect(goals.get_by_text(told)).to_be_visible()
        goals.get_by_role("button", name="a day").dblclick()
        expect(goals.get_by_role("listitem")).to_have_count(1)
        expect(page.locator(".toast")).to_contain_text("The goal is removed.")
        server.post("/api/notes", json={"text": "Of an agent"})
        page.locator(".toast").get_by_role("button", name="Undo").click()
        expect(goals.get_by_role("listitem")).to_have_count(2)
        assert server.get("/api/notes").json()["total"] == 1

        rules = page.locator(".card", has=page.get_by_role("heading", name="Rules"))
        rules.get_by_label("Matches").fill("https://example.org/page")
        rules.get_by_label("Category").fill("  ")
        rules.get_by_role("button", name="Add rule").click()
        expect(rules.get_by_role("alert")).to_contain_text("needs the name of a category")
        rules.get_by_label("Category").fill("Reading")
        rules.get_by_role("button", name="Add rule").click()
        expect(page.locator(".toast")).to_contain_text("The rule is set.")
        rule = {"kind": "site", "pattern": "example.org", "category": "Reading"}
        assert rule in server.get("/api/time/rules").json()["rules"]
        assert serious_findings(page) == []

        page.goto("/history")
        page.get_by_label("Kind").select_option("time")
        changes = page.get_by_role("list", name="Changes").get_by_role("listitem")
        expect(changes.filter(has_text="Of an agent")).to_have_count(0)
        changes.filter(has_text="example.org").get_by_role("button", name="Undo").dblclick()
        expect(changes.first).to_contain_text("Undo of")
        assert rule not in server.get("/api/time/rules").json()["rules"]
        page.reload()
        changes.first.get_by_role("button", name="Undo").click()
        expect(changes.first).to_contain_text("Redo of")
        assert rule in server.get("/api/time/rules").json()["rules"]
        assert serious_findings(page) == []

        seeds = [Event(f"lifelog:{n}", OWNER_SOURCE, notes.WRITTEN, now(), {"text": f"Seed {n}"}) for n in range(510)]
        home.ledger.add_events(seeds)
        page.goto("/notes?q=Seed&shown=500")
        page.locator(".rest button").click()
        expect(page.locator(".notes .listed")).to_have_count(510)
