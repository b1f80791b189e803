"""A first run from an empty home, with a reload, a second tab and a lost connection on the way."""

import re

import pytest
from playwright.sync_api import expect
from servers import running
from talking import BETH, GARDEN, HOLIDAY, MARKET, needs_voice_model, say, talk, wav

from lifelog_app.web.pages import _STATIC
from lifelog_core.settings import Settings, load_settings

CHAT = b"02/03/26, 09:00 - Lan: The van comes at eight\n02/03/26, 09:01 - Bao: I will be there\n"


def test_every_setting_has_its_place_in_the_form():
    words = (_STATIC / "parts" / "setting-words.js").read_text()
    assert set(re.findall(r"^ {6}(\w+): \[", words, re.MULTILINE)) == set(Settings.model_fields)


@pytest.mark.slow
def test_first_run_never_needs_the_terminal(home, visit, serious_findings, tmp_path, monkeypatch):
    needs_voice_model()
    monkeypatch.delenv("LIFELOG_LANGUAGE")
    voice = wav(tmp_path / "me.wav", talk(say(GARDEN, BETH), say(HOLIDAY, BETH), say(MARKET, BETH)))
    with running(home) as server, visit(server, expected_errors=["ERR_INTERNET_DISCONNECTED", "400"]) as page:

        def button(name, tab=page):
            return tab.get_by_role("button", name=name, exact=True)

        page.get_by_role("link", name="Set up lifelog").click()
        page.get_by_label("Main language").select_option("en")
        page.get_by_label("Another language").select_option("vi")
        button("Continue").click()

        page.get_by_label("What others call you").fill("Bảo")
        page.get_by_label("Choose a recording").set_input_files(voice)
        expect(page.get_by_text("lifelog knows your voice")).to_be_visible()
        button("Continue").click()
        expect(page).to_have_url(re.compile("/setup/import$"))

        page.context.set_offline(True)
        chat = {"name": "WhatsApp Chat with Lan.txt", "mimeType": "text/plain", "buffer": CHAT}
        page.get_by_label("Choose files").set_input_files(chat)
        expect(page.locator(".uploads")).to_contain_text("The connection was lost")
        page.context.set_offline(False)
        expect(button("2 March 2026")).to_be_visible()
        page.reload()
        button("2 March 2026").click()
        assert serious_findings(page) == []
        button("Bao").click()
        expect(page.locator(".uploads")).to_contain_text(re.compile(r"Searchable now.*2 items · 2 Mar 2026"))

        other = page.context.new_page()
        other.goto("/system")
        expect(other.get_by_text("No device is paired")).to_be_visible()
        page.get_by_role("link", name="Continue").click()
        page.get_by_label("Name of the device").fill("phone")
        button("Pair").click()
        expect(page.get_by_label("Pairing link", exact=True)).to_have_value(
            re.compile(f"^{server.base_url}/phone/#token=")
        )
        assert page.get_by_role("img", name="QR code").evaluate("image => image.decode().then(() => image.width)")
        button("Close").click()
        button("Revoke phone", other).click()
        button("Revoke", other).click()
        expect(page.get_by_text("No device is paired")).to_be_visible()

        page.get_by_role("link", name="Continue").click()
        page.get_by_label("Claude Code projects").fill(str(tmp_path / "absent"))
        button("Save").click()
        expect(page.get_by_role("alert")).to_contain_text("Claude Code projects: There is no folder")
        page.get_by_label("Claude Code projects").fill(str(tmp_path))
        button("Save").click()
        expect(page.locator(".toast")).to_contain_text("Saved")
        assert load_settings(home.config).claude_projects == (str(tmp_path),)
        other.goto("/settings/sources")
        other.locator(".setting-changes li", has_text="Claude Code").get_by_role("button", name="Undo").click()
        expect(page.get_by_label("Claude Code projects")).to_have_value("")
        assert serious_findings(other) == []

        page.get_by_role("link", name="Finish").click()
        page.get_by_role("button", name="Files taken in").click()
        page.get_by_role("link", name="Open it", exact=True).click()
        expect(page.locator(".turns")).to_contain_text(re.compile("Bảo.*I will be there", re.DOTALL))
    assert load_settings(home.config).language == ("en", "vi")
