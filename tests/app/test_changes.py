"""What an open page learns from the server, and the routes of its newer views."""

import subprocess
import sys

from samples import message, post

from lifelog_resources import progress


def test_the_version_changes_with_the_data_and_only_then(home, client, materialize):
    def version():
        return client.get("/api/changes").json()["version"]

    versions = [version(), version()]
    post(home, message("a", "2026-03-02T09:00", "The roof leaks"), message("b", "2025-12-31T09:00", "Old"))
    versions.append(version())
    materialize(home)
    versions += [version(), version()]
    assert [versions.index(seen) for seen in versions] == [0, 0, 2, 3, 3]
    assert client.get("/api/days?year=2026").json() == {"days": [{"date": "2026-03-02", "episodes": 1}], "notes": []}
    assert client.get("/api/days?year=1").status_code == 400


def test_progress_shows_until_its_work_or_its_process_ends(client):
    progress.report("download", 25, 100)
    changes = client.get("/api/changes").json()
    assert (changes["working"], changes["steps"]) == (True, [{"name": "download", "share": 0.25}])
    progress.report("download", 100, 100)
    subprocess.run([sys.executable, "-c", f"import {progress.__name__} as p; p.report('words', 1, 2)"], check=True)
    changes = client.get("/api/changes").json()
    assert (changes["working"], changes["steps"]) == (False, [])


def test_search_and_timeline_keep_to_a_speaker_and_name_the_best_turn(home, client, materialize):
    post(
        home,
        message("a", "2026-03-02T09:00", "Mái nhà lại dột rồi", "Mẹ"),
        message("b", "2026-03-02T09:01", "Con gọi thợ sửa mái nhà", "Bảo", is_self=True),
    )
    materialize(home)
    for speaker in ("Me", "Tôi"):
        (passage,) = client.get("/api/search", params={"speaker": speaker}).json()["passages"]
        assert [turn["uid"] for turn in passage["turns"]] == ["b"]
    moments = client.get("/api/timeline", params={"topic": "mái nhà", "speaker": "Mẹ"}).json()["moments"]
    assert [turn["uid"] for moment in moments for turn in moment["passage"]["turns"]] == ["a"]
    assert client.get("/api/timeline", params={"topic": "mái nhà", "kind": "note"}).json()["moments"] == []
    assert client.get("/api/search", params={"q": "gọi thợ"}).json()["passages"][0]["best_turn"] == 2
