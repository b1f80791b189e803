import shutil

import dagster as dg
import pytest
from exports import drafts
from PIL import Image

from lifelog_assets.definitions import defs
from lifelog_assets.instance import open_instance
from lifelog_assets.partitions import work_on
from lifelog_assets.watching.definitions import folder_sensor
from lifelog_ingest.watching import folders
from lifelog_resources.home import Home

PLAN = """---
created: 2026-03-02
aliases: [The roof job]
project: "[[Work/House]]"
tags: [home]
type: Decision
city: [[Ljubljana]]
---
Tiles, not tin. #roof `#code` #12

- [ ] Call the roofer
- [x] Measure
"""


@pytest.fixture
def vault(home, tmp_path, monkeypatch):
    (folder := tmp_path / "vault" / "daily").mkdir(parents=True)
    (folder / "Plan.md").write_text(PLAN)
    (folder / "Other.md").write_text("The boiler is serviced in May")
    monkeypatch.setenv("LIFELOG_WATCH_FOLDERS", str(folder.parent))
    monkeypatch.setattr(folders, "QUIET_SECONDS", 0)
    return folder


def follow():
    """Each episode's first words after a scan, by its id."""
    folders.take_in(home := Home())
    return {draft.episode().id: draft.said[0].text[:10] for draft in drafts(home)}


def test_edits_renames_and_deletions_follow_and_a_photo_stays(vault):
    Image.new("RGB", (8, 8)).save(photo := vault / "2026-03-01 10.00.00.jpg")
    (vault / ".hidden.md").write_text("Never read")
    first = follow()
    assert sorted(first.values()) == ["The boiler", "Tiles, not", "[image] 20"]
    assert folders.changes(Home()) == []
    (vault / "Plan.md").write_text(PLAN.replace("Tiles, not tin", "Slate at last"))
    assert sorted(follow().values()) == ["Slate at l", "The boiler", "[image] 20"]
    (vault / "Plan.md").rename(vault.parent / "Roof.md")
    assert follow().keys() == first.keys()
    (vault.parent / "Roof.md").unlink()
    photo.unlink()
    assert sorted(follow().values()) == ["The boiler", "[image] 20"]
    (vault / "Back.md").write_text(PLAN.replace("Tiles, not tin", "Slate at last"))
    assert follow().keys() == first.keys()
    (vault / "Back.md").write_text("\n")
    assert len(follow()) == 2


def test_an_unmounted_folder_or_a_file_in_the_cloud_deletes_nothing(vault, tmp_path, lifelog):
    first, root = follow(), vault.parent
    root.rename(tmp_path / "unmounted")
    assert follow() == first
    root.mkdir()
    assert (follow(), folders.changes(Home())) == (first, [])
    assert "missing, empty or not readable" in " ".join(lifelog.attempt("doctor").output.split())
    root.rmdir()
    (tmp_path / "unmounted").rename(root)
    (vault / "Plan.md").rename(vault / ".Plan.md.icloud")
    assert follow() == first


def test_a_deletion_is_noticed_though_the_marks_were_lost(home, vault):
    follow()
    shutil.rmtree(home.derived / "watched")
    (vault / "Other.md").unlink()
    assert list(follow().values()) == ["Tiles, not"]


def test_a_bad_file_is_named_and_the_folder_is_never_changed(vault):
    (vault / "Bad.md").write_text("---\ncreated: 02/03/2026\n---\nWhich month?")
    before = {path: path.stat().st_mtime_ns for path in vault.parent.rglob("*")}
    (report,) = folders.take_in(Home())
    assert (report.read, len(report.problems), "Bad.md: the date order" in report.problems[0]) == (2, 1, True)
    assert (folders.take_in(Home()), folders.take_in(Home(), retry_failed=True)[0].bad) == ([], 1)
    assert {path: path.stat().st_mtime_ns for path in vault.parent.rglob("*")} == before


def test_the_sensor_asks_for_a_run_only_when_something_changed(vault):
    work_on(Home())
    with open_instance() as instance:
        for expected in (1, 0):
            with dg.build_sensor_context(instance, definitions=defs) as context:
                assert len(folder_sensor.evaluate_tick(context).run_requests) == expected
            assert defs.resolve_job_def("folders").execute_in_process(instance=instance).success


def test_a_vaults_notes_are_listed_with_the_others_and_cannot_be_changed(vault, lifelog, client):
    (vault / "Teahouse.md").write_text("---\ncreated: 2026-03-01\nloc:\n  - '[[Maribor]]'\n---\n")
    lifelog("sync")
    written = lifelog.json("remember", "Ask about the gutter", "--project", "House", "--tag", "Roof")
    assert "already" in lifelog("remember", "-", "--project", "house", input="ask about the gutter.")
    own, plan = (listed := lifelog.json("notes", "--project", "house"))["notes"]
    assert listed == client.get("/api/notes", params={"project": "house"}).json()
    assert (own["id"], own["read_only"], plan["read_only"], plan["type"]) == (written["id"], False, True, "decision")
    assert (plan["aliases"], plan["tags"], plan["properties"]["city"]) == (
        ["The roof job"],
        ["roof", "home"],
        ["Ljubljana"],
    )
    assert plan["tasks"] == [{"text": "Call the roofer", "done": False}, {"text": "Measure", "done": True}]
    assert "Call the roofer" in client.get("/api/context", params={"project": "House"}).text
    refused = client.patch(f"/api/notes/{plan['id']}", json={"version": 1, "text": "Mine"})
    assert (refused.status_code, "Plan.md" in refused.text) == (409, True)
    for words, title in (("Ljubljana", "Plan"), ("the roof job", "Plan"), ("Maribor", "Teahouse")):
        assert lifelog.json("search", words)["passages"][0]["title"] == title
    lifelog("forget", "--episode", plan["id"], "--yes")
    (vault / "Plan.md").write_text(f"{PLAN}\nOne more line")
    lifelog("sync")
    assert [note["title"] for note in lifelog.json("notes", "--words", "tiles")["notes"]] == []
    assert "type" in lifelog.fails("remember", "Something", "--type", "rumour")


def test_a_note_follows_its_copy_when_the_original_is_deleted(vault):
    (vault / "kept").mkdir()
    shutil.copy(vault / "Other.md", vault / "kept")
    before = follow()
    (vault / "Other.md").unlink()
    assert follow() == before


def test_a_note_is_found_by_its_files_name(vault, lifelog):
    (vault / "Narwhal.md").write_text("# Plan\n\nBuy boxes")
    lifelog("sync")
    assert lifelog.json("search", "Narwhal")["passages"][0]["turns"][-1]["text"] == "file: Narwhal"
