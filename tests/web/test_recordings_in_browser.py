"""From an empty home to a corrected transcript and a named voice, in Chromium."""

import base64
import re

import pytest
from playwright.sync_api import expect
from samples import message
from servers import eventually, running
from talking import BETH, GARDEN, HOLIDAY, MARKET, WINDOW, needs_voice_model, record, say, talk, wav

pytestmark = pytest.mark.slow

_DROP = """async ([name, data]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name));
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.body.dispatchEvent(drop);
}"""
# A turn is heard for a few seconds only, which a test on a busy machine could miss.
_NOTE_WHAT_IS_HEARD = """(turns) => {
  window.heard = "";
  const note = () => (heard += turns.querySelector("[aria-current]")?.textContent ?? "");
  new MutationObserver(note).observe(turns, { subtree: true, attributeFilter: ["aria-current"] });
}"""


def test_dropped_recording_is_played_across_chunks_corrected_and_its_voice_named(
    home, page, tmp_path, serious_findings
):
    needs_voice_model()
    expect(page.get_by_role("heading", name="Drop a recording here")).to_be_visible()
    assert serious_findings(page) == []
    record(home, "2026-03-02T09:01:00", talk(say(HOLIDAY, BETH)))
    record(home, "2026-03-02T09:00:00", talk(say(GARDEN, BETH)))
    sound = wav(tmp_path / "a.wav", talk(say(WINDOW, BETH), say(MARKET, BETH))).read_bytes()
    page.evaluate(_DROP, ["2026-03-03 09.00.00.wav", base64.b64encode(sound).decode()])
    expect(page.locator(".uploads")).to_contain_text("Searchable now")
    expect(page.locator(".uploads")).to_contain_text("It began on 3 Mar 2026, 09:00")
    eventually(lambda: not page.evaluate("fetch('/api/status').then((reply) => reply.json())")["working"])
    page.get_by_role("link", name="Open its day").click()
    page.goto("/day/2026-03-02")  # A file is never joined to a device's chunks, so those are on a day of their own.
    title = page.locator(".journal .lead").first.inner_text()
    page.locator(".journal .lead").first.click()

    expect(page.get_by_role("heading", level=1)).to_have_text(title)

    def hears(words):
        eventually(lambda: re.search(words, page.evaluate("heard"), re.IGNORECASE))

    page.locator(".turns").evaluate(_NOTE_WHAT_IS_HEARD)
    page.locator(".turns p").first.click()
    hears("garden.*mountains")
    page.get_by_role("slider", name="Position").press("Home")
    hears("mountains.*garden")
    page.get_by_role("button", name="Pause").click()
    assert serious_findings(page) == []

    page.get_by_role("button", name="Correct turn 1").press("Enter")
    page.get_by_label("Words").fill("The orchard needs water.")
    with page.expect_response("**/api/sync"):
        page.keyboard.press("Control+Enter")
    eventually(lambda: not page.evaluate("fetch('/api/status').then((reply) => reply.json())")["working"])
    page.reload()
    expect(page.locator(".turns p").first).to_have_text("The orchard needs water.")

    episode = page.url
    page.goto("/people")
    page.get_by_role("combobox", name="Name for voice").fill("Bethany")
    assert serious_findings(page) == []
    page.keyboard.press("Alt+p")
    expect(page.locator(".voice audio")).to_have_js_property("readyState", 4)
    expect(page.locator(".voice .quote")).to_have_attribute("href", re.compile("^/episode/"))
    page.keyboard.press("Enter")
    expect(page.locator(".people")).to_contain_text("Bethany")
    page.get_by_role("button", name="Named (1)").click()
    page.get_by_role("button", name="Ignore", exact=True).click()
    expect(page.get_by_role("button", name="Ignored (1)")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Named (1)")).to_be_visible()
    page.goto(episode)
    expect(page.locator(".turns b").first).to_have_text("Bethany")
    page.get_by_role("group", name="Speakers").get_by_role("button", name="Bethany").first.click()
    page.get_by_label("Name for Bethany").fill("Cora")
    page.keyboard.press("Enter")
    expect(page.locator(".turns b").first).to_have_text("Cora")


def test_failure_is_retried_from_the_system_view(home, page, client):
    client.post("/events", json=[message("a", "not a time", "hello")])
    (kept,) = home.inbox.glob("failed/*.jsonl")
    page.goto("/system")
    expect(page.get_by_text("is not an ISO 8601 time")).to_be_visible()
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_text("It was tried again, and still fails")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text("Dismissed: 1")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    kept.write_text(kept.read_text().replace("not a time", "2026-03-02T09:00"))
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".toast")).to_contain_text("went through")
    expect(page.get_by_text("No day is pending")).to_be_visible()


def test_signed_out_browser_is_asked_for_the_token_and_told_when_the_server_is_down(home, visit):
    with running(home) as server, visit(server, expected_errors=["401", "ERR_"]) as page:
        page.goto("/system")
        page.get_by_role("button", name="Sign out").click()
        page.get_by_label("Token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not the owner's token")
        page.get_by_label("Token").fill(home.token)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Nothing leaves this machine")).to_be_visible()
        server.process.kill()
        server.process.wait()
        page.get_by_role("button", name="English").click()
        expect(page.get_by_role("alert").first).to_contain_text("cannot be reached")
