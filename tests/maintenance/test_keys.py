"""No key is in a backup, an export or a reply."""

import re

from traces import holders

from lifelog_core.settings import Settings
from lifelog_core.settings.keys import is_key
from lifelog_maintenance.backup import back_up, restore
from lifelog_maintenance.export import export
from lifelog_resources.home import Home
from lifelog_resources.outside_services import destinations

CONFIG = """
# llm_api_key = "quokka-old"
LLM-API-KEY = "quokka-1"
llm_model = "openai/local"
llm_api_base = "http://me:quokka/2@127.0.0.1:9/v1?key=quokka-3"
imap_user = "bao"
imap_password = "quokka-4"
notify_urls = ["ntfys://quokka-5"]
broker_url = "redis://:quokka-6@127.0.0.1:9"
keywords = ["roof"]
"""


def test_every_setting_named_like_a_key_is_declared_one():
    named = [name for name in Settings.model_fields if re.search("(key|password|secret|token)$", name)]
    assert len(named) >= 3
    assert all(map(is_key, named))


def test_keys_stay_behind_and_a_restore_names_them(home, tmp_path, monkeypatch):
    monkeypatch.delenv("LIFELOG_TOKEN")
    home.config.write_text(CONFIG)
    home, folder = Home(), tmp_path / "backup"
    back_up(home, folder)
    (folder / "token").write_text(home.token)  # As an earlier release left it.
    back_up(home, folder)
    export(home, tmp_path / "export")
    for copy in (folder, tmp_path / "export"):
        assert holders(copy, "quokka") == holders(copy, home.token) == []
    assert "quokka" not in str(destinations(home.settings))

    keys, token = restore(Home(tmp_path / "other"), folder).warnings
    assert keys.endswith("imap_password, llm_api_base, llm_api_key, notify_urls.")
    assert "token is new" in token
    restored = Home(tmp_path / "other").settings
    assert (restored.llm_api_base, restored.imap_user, restored.keywords) == ("http://127.0.0.1:9/v1", "bao", ("roof",))


def test_an_older_backup_restores_with_its_keys(home, tmp_path, monkeypatch):
    monkeypatch.delenv("LIFELOG_TOKEN")
    back_up(Home(), folder := tmp_path / "backup")
    manifest = folder / "lifelog-backup.json"
    manifest.write_text(re.sub(r',\s*"keys_left_out": \[\]', "", manifest.read_text()))
    assert "keys_left_out" not in manifest.read_text()
    (folder / "config.toml").write_text(CONFIG)
    (folder / "token").write_text("old-token\n")
    assert restore(Home(tmp_path / "other"), folder).warnings == []
    assert (Home(tmp_path / "other").settings.llm_api_key, Home(tmp_path / "other").token) == ("quokka-1", "old-token")
