"""Each view's main action, in Chromium, on the demo's week."""

import json
import os
import re
import types
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect
from servers import eventually, running

pytestmark = pytest.mark.slow

COMMAND = re.compile(r"lifelog (sync|status|retry|up|models|backup|devices|import)| --[a-z]")
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


@pytest.fixture(scope="module")
def demo(browser, tmp_path_factory):
    owner = types.SimpleNamespace(root=tmp_path_factory.mktemp("demo") / "unused", token=os.environ["LIFELOG_TOKEN"])
    with pytest.MonkeyPatch.context() as patched:
        # Where it is about noon, so that today does not end in the middle of a test.
        patched.setenv("LIFELOG_TIMEZONE", f"Etc/GMT{datetime.now(UTC).hour - 12:+}")
        with running(owner, "demo", "--no-open") as server:
            patched.undo()
            yield server


@pytest.fixture
def page(demo, visit):
    with visit(demo) as opened:
        yield opened


def first(demo, kind):
    return demo.get("/api/episodes", params={"kind": kind}).json()["episodes"][0]["episode_id"]


def addresses(demo):
    episode = first(demo, "transcript")
    note = demo.get("/api/notes?tag=forecast").json()["notes"][0]["id"]
    return {
        "/": ".ribbon",
        "/day/?period=week": ".journal .lead",
        "/brief/Design review": ".brief h3",
        "/day/?period=month": ".journal .lead",
        "/year": ".shade-4",
        "/commitments": ".commitment",
        "/?ask=when is the dentist?": ".answer",
        "/conversations": ".episode-row",
        "/conversations?kind=image": ".thumbnail",
        **{f"/episode/{first(demo, kind)}": ".turns" for kind in ("conversation", "mail", "document", "image")},
        f"/episode/{episode}?turn=2": ".cited",
        "/search?q=harvest": "mark",
        "/search?q=harvest&timeline=1": ".timeline mark",
        "/people": ".avatar",
        "/people/Priya": ".listed",
        "/time": ".totals",
        f"/notes/{note}": ".diagram img",
        "/graph": ".edge",
        "/system": ".finding",
        "/settings": "main input",
        "/history": "main li",
        "/setup": "main select",
    }


@pytest.mark.parametrize(("width", "scheme", "language"), [(1280, "light", "en"), (390, "dark", "vi")])
def test_every_view_has_its_url_fits_and_is_accessible(demo, visit, serious_findings, width, scheme, language):
    with visit(demo, viewport={"width": width, "height": 800}, color_scheme=scheme) as page:
        page.evaluate("language => localStorage.language = language", language)
        for address, sign in addresses(demo).items():
            page.goto(address)
            page.wait_for_selector(sign, state="attached")
            assert serious_findings(page) == [], address
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
            assert not COMMAND.search(page.locator("main").inner_text()), address
        expect(page.locator(".banner")).to_contain_text("hư cấu" if language == "vi" else "fictional")


def test_today_leads_from_the_ribbon_to_an_episode_and_back_to_the_week(page):
    page.get_by_role("link", name=re.compile("09:15.*Stand-up")).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Stand-up")
    page.go_back()
    page.get_by_role("button", name="Earlier").click()
    expect(page.locator(".journal")).to_contain_text("Roof estimate")
    page.get_by_role("button", name="Week").click()
    expect(page).to_have_url(re.compile("period=week"))


def test_today_opens_with_the_brief_whose_lines_lead_to_their_turns(page):
    page.locator(".brief").get_by_role("link", name=re.compile("projector")).click()
    expect(page.locator(".cited")).to_contain_text("projector")


def test_palette_opens_a_hit_at_its_turn_by_keyboard(page, serious_findings):
    page.wait_for_selector(".ribbon")
    page.keyboard.press("Control+k")
    page.get_by_role("combobox", name="Search").fill("chau ech dat nung")
    expect(page.get_by_role("listbox").get_by_role("option").first.locator("mark").first).to_have_text("chậu")
    assert serious_findings(page) == []
    page.keyboard.press("Enter")
    expect(page.locator(".cited")).to_contain_text("chậu ếch đất nung")


def test_a_question_is_answered_and_opens_at_its_evidence_and_back_returns_to_it(page):
    page.get_by_role("button", name="Ask").click()
    page.get_by_role("combobox", name="Search").fill("how much does a rain gauge cost?")
    expect(page.locator(".answer")).to_contain_text("ninety dollars")
    page.get_by_role("listbox").get_by_role("option").first.click()
    expect(page.locator(".cited")).to_contain_text("ninety dollars")
    page.go_back()
    expect(page.get_by_role("combobox", name="Search")).to_have_value("how much does a rain gauge cost?")
    page.get_by_role("link", name="All results").click()
    page.get_by_label("Speaker").fill("Tôi")
    page.get_by_role("searchbox").fill("")
    page.get_by_role("searchbox").press("Enter")
    expect(page).to_have_url(re.compile(r"/search\?speaker=T[^&]*$"))
    expect(page.locator(".passage b").filter(has_not_text="Me")).to_have_count(0)
    page.goto("/search?since=2020-01-01")
    page.get_by_role("button", name="More").click()
    expect(page).to_have_url(re.compile("turns=60"))
    (last := page.locator(".passage > a").nth(29)).scroll_into_view_if_needed()
    last.click()
    expect(page.locator(".cited")).to_be_visible()
    page.go_back()
    expect(last).to_be_in_viewport()


def test_a_commitment_is_heard_dated_ticked_once_and_restored_while_another_tab_follows(demo, visit):
    with visit(demo, expected_errors=["ERR_"]) as page:
        page.goto("/commitments")
        (other := page.context.new_page()).goto("/commitments?status=done")
        rows = page.locator(".commitment")
        (row := rows.filter(has_text="long posts")).get_by_role("button", name="Hear it").click()
        expect(row.get_by_role("button", name="Pause")).to_be_visible()
        row.get_by_role("button", name="Change date").click()
        row.get_by_label("Due date").fill("2040-02-03")
        page.context.set_offline(True)
        row.get_by_role("button", name="Save").click()
        expect(row).to_contain_text("cannot be reached")
        page.context.set_offline(False)
        row.get_by_role("button", name="Save").click()
        expect(row).to_contain_text("due 3 Feb 2040")
        count = rows.count()
        row.get_by_role("checkbox").dblclick(delay=50)
        expect(other.locator(".commitment", has_text="long posts")).to_be_visible()
        expect(rows).to_have_count(count - 1)
        page.get_by_role("button", name="Undo").click()
        expect(other.locator(".commitment", has_text="long posts")).to_have_count(0)
        page.reload()
        expect(row).to_contain_text("due 3 Feb 2040")


def test_the_year_leads_to_a_day_and_an_episode_has_its_minutes(page):
    page.get_by_role("button", name="Year").click()
    page.locator(".month-grid [aria-current]").click()
    page.locator(".journal").get_by_role("link", name="Lunch with Mai").first.click()
    expect(page.locator(".minutes")).to_contain_text("bring the coffee")


def test_a_message_of_the_server_is_worded_in_vietnamese_with_its_cause_and_without_a_command(page):
    message = "a.pdf: The search index is missing: `lifelog sync` makes it again."
    worded = "([text, language]) => import('/app/messages/index.js').then((m) => m.inAppWords(text, language))"
    assert [page.evaluate(worded, [message, language]) for language in ("en", "vi")] == [
        "a.pdf: The search index is missing: the next sync makes it again.",
        "a.pdf: Chỉ mục tìm kiếm bị mất: lần đồng bộ tới sẽ tạo lại.",
    ]
    assert page.evaluate(worded, ["It broke. Run `lifelog mend` now.", "en"]) == "It broke."


def test_graph_follows_the_slider_and_an_edge_opens_its_quote(page):
    page.goto("/graph")
    page.get_by_role("button", name="Me – Amara").press("Enter")
    expect(page.locator(".evidence")).to_contain_text("farmers")
    page.get_by_role("slider").press("Home")
    expect(page.get_by_role("button", name="Amara", exact=True)).to_have_count(0)
    page.locator(".cite").first.click()
    expect(page.locator(".turns")).to_be_visible()


def test_rejection_is_undone(page):
    page.goto("/graph")
    entries = page.locator(".portrait .fact")
    text = entries.first.locator("span").first.inner_text()
    entries.first.get_by_role("button", name="Not true").click()
    expect(entries.filter(has_text=text)).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(entries.filter(has_text=text)).to_have_count(1)


def test_journal_graph_and_portrait_follow_the_interfaces_language(page):
    page.goto("/system")
    page.get_by_role("button", name="Tiếng Việt").click()
    page.get_by_role("link", name="Hôm nay").click()
    expect(page.locator(".journal")).to_contain_text("Tổng quan")
    page.goto("/graph")
    page.get_by_role("button", name="Tôi – Amara").press("Enter")
    expect(page.locator(".evidence")).to_contain_text("Amara nói chuyện với")
    expect(page.locator(".portrait")).to_contain_text("Thường ngày")
    page.goto("/search?q=harvest&speaker=Nobody")
    expect(page.locator("main")).to_contain_text("Không có người nói nào")


def test_rule_moves_an_apps_hours_to_another_category(page):
    page.goto("/time?period=year")
    form = page.locator("form", has=page.get_by_label("Matches"))
    form.get_by_label("Matches").fill("Figma")
    form.get_by_label("Category").fill("Sketching")
    page.keyboard.press("Enter")
    expect(page.get_by_role("rowheader", name="Sketching")).to_be_visible()


def test_note_is_saved_as_markdown_while_it_is_typed(demo, page, tmp_path):
    from PIL import Image

    page.goto("/notes/new")
    page.get_by_role("textbox", name="Note", exact=True).click()
    page.keyboard.type("# Seedlings\nSow the **basil** first\n")
    expect(page).to_have_url(re.compile(r"/notes/\w{15}$"))
    Image.new("RGB", (30, 20), "green").save(picture := tmp_path / "bed.png")
    page.get_by_label("Image or file").set_input_files(picture)
    expect(page.locator(".ProseMirror img[alt='bed.png']")).to_have_js_property("naturalWidth", 30)
    expect(page.get_by_role("textbox", name="Note", exact=True)).to_be_focused()
    page.keyboard.press("Control+End")
    page.get_by_role("button", name="Table").click()
    page.keyboard.type("Bed")
    text = eventually(lambda: "| Bed" in (text := demo.get(f"/api/notes/{page.url[-15:]}").json()["text"]) and text)
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert text.startswith("# Seedlings\n\nSow the **basil** first")
    assert "![bed.png](/api/notes/" in text


def test_typing_outlives_a_lost_server_and_a_conflict(demo, visit):
    note = demo.post("/api/notes", json={"text": "First"}).json()["id"]
    with visit(demo, expected_errors=["ERR_", "409"]) as page:
        page.goto(f"/notes/{note}")
        page.get_by_role("textbox", name="Note", exact=True).click()
        page.route(
            "**/api/notes/*", lambda route: route.abort() if route.request.method == "PATCH" else route.fallback()
        )
        page.keyboard.press("Control+End")
        page.keyboard.type(" and mine")
        expect(page.get_by_text("Not saved")).to_be_visible()
        demo.patch(f"/api/notes/{note}", json={"version": 1, "text": "An agent's"}).raise_for_status()
        page.unroute("**/api/notes/*")
        page.reload()
        expect(page.get_by_text("both versions are kept")).to_be_visible()
        expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert demo.get(f"/api/notes/{note}").json()["text"] == "An agent's\n\nFirst and mine"


def test_markup_shows_as_text_everywhere(demo, page):
    note = demo.post("/api/notes", json={"text": f"{MARKUP}\n\n![far](http://pictures.invalid/a.png)"}).json()["id"]
    page.goto(f"/notes/{note}")
    expect(page.locator(".ProseMirror")).to_contain_text(MARKUP)
    page.goto("/")
    said = {"thread": MARKUP, "sender": MARKUP, "text": MARKUP}
    today = demo.get("/api/session").json()["today"]
    line = {"uid": "x", "source": "chat", "type": "message", "ts": f"{today}T00:01", "payload": said}
    dropped = {"name": f"{MARKUP[:20]}.jsonl", "mimeType": "text/plain", "buffer": json.dumps(line).encode()}
    page.get_by_label("Add files").set_input_files(dropped)
    expect(page.locator(".uploads")).to_contain_text("Searchable now")
    page.locator(".journal .lead", has_text="onerror").first.click()
    expect(page.locator(".turns")).to_contain_text(MARKUP)
    for address in ("/", "/conversations", "/people", "/search?q=onerror", "/graph"):
        page.goto(address)
        expect(page.locator("main")).to_contain_text("<img src=x")
        assert page.locator("main img").count() == 0


def test_episode_is_forgotten_after_a_look_at_what_goes(demo, visit):
    with visit(demo, expected_errors=["404"]) as page:  # Its page may read it again while it is being erased.
        page.goto("/conversations?kind=read")
        page.get_by_role("link", name="hillside rain").click()
        page.get_by_role("button", name="Forget…").click()
        expect(page.get_by_role("dialog")).to_contain_text("backups")
        with page.expect_response("**/api/sync"):
            page.get_by_role("button", name="Erase").click()
        eventually(lambda: not demo.get("/api/status").json()["working"])
        assert "sheltered" not in demo.get("/api/search?q=sheltered+by+a+low+fence").text
