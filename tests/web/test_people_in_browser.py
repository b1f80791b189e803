"""Sorting out who is who, and reading the graph on a phone, in Chromium."""

import itertools
import re

import pytest
from playwright.sync_api import expect
from samples import message, post
from servers import running

pytestmark = pytest.mark.slow

CLASS = [
    f"{family} Thị Thanh {given}"
    for family, given in itertools.product(
        ["Trần", "Phạm", "Hoàng", "Trương", "Đặng"], ["Hương", "Thuỷ", "Nhung", "Phương", "Quyên"]
    )
]
_BOXES = "(nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON())"


def overlap(first, second):
    across = first["left"] < second["right"] and second["left"] < first["right"]
    return across and first["top"] < second["bottom"] and second["top"] < first["bottom"]


def test_owner_claims_a_sender_joins_a_duplicate_and_rejects_a_line(home, materialize, visit, serious_findings):
    post(
        home,
        message("a", "2026-03-02T09:00", "My phone number is 0901111111", "Lan Nguyễn", "Family"),
        message("b", "2026-03-02T09:01", "Noted, thanks", "Bảo", "Family"),
        message("c", "2026-03-02T10:00", "See you at the market", "Lan Nguyen", "Work"),
        *(message(name, "2026-03-02T11:00", "ok", name, "Class") for name in CLASS),
    )
    materialize(home)
    with running(home) as server, visit(server, viewport={"width": 390, "height": 800}) as page:
        heading, undo = page.get_by_role("heading", level=1), page.get_by_role("button", name="Undo")
        page.goto("/people")
        page.get_by_role("searchbox", name="Find a person").fill("nguyen")
        expect(page).to_have_url(re.compile("q=nguyen"))
        page.reload()
        expect(page.locator(".people strong")).to_have_text(["Lan Nguyen", "Lan Nguyễn"])

        page.get_by_role("link", name="Lan Nguyễn").click()
        expect(page.locator(".duplicates")).to_contain_text("the same name")
        page.get_by_role("button", name="Join").click()
        expect(page.get_by_role("heading", name="Chats (2)")).to_be_visible()
        page.get_by_role("button", name="Rename…").click()
        page.get_by_label("Name", exact=True).fill("Nguyễn Lan")
        page.keyboard.press("Enter")
        expect(heading).to_have_text("Nguyễn Lan")
        undo.click()
        expect(heading).to_have_text("Lan Nguyễn")

        page.locator(".listed", has_text="Family").click()
        page.get_by_role("group", name="Speakers").get_by_role("button", name="Bảo").click()
        page.get_by_role("button", name="This is me").click()
        expect(page.locator(".turns b")).to_have_text(["Lan Nguyễn", "Me"])
        page.goto("/people/me")
        expect(page.locator(".handles")).to_contain_text("chat:Bảo")

        page.goto("/graph")
        expect(page.locator(".drawing")).to_contain_text(re.compile(r"22 of \d+ are shown"))
        page.get_by_role("button", name="More").click()
        expect(page.locator(".node.person")).to_have_count(len(CLASS) + 2)
        boxes = page.locator(".node").evaluate_all(_BOXES)
        assert not any(overlap(*pair) for pair in itertools.combinations(boxes, 2))
        assert all(box["left"] >= 0 and box["right"] <= 390 for box in boxes)
        assert serious_findings(page) == []
        line = page.get_by_role("button", name="Me – Lan Nguyễn", exact=True)
        line.press("Enter")
        expect(page.locator(".evidence")).to_contain_text("stands for 3 facts")
        page.locator(".evidence").get_by_role("button", name="Not true").click()
        expect(line).to_have_count(0)
        undo.click()
        expect(line).to_have_count(1)
        page.get_by_label("Date").fill("2026-03-01")
        expect(page).to_have_url(re.compile("date=2026-03-01"))
        expect(page.locator(".node")).to_have_count(1)
