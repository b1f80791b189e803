"""Homes that released versions made must open, whole, in this one. Each format adds an archive, and none is remade."""

import tarfile
from pathlib import Path

import pytest
from samples import message, post

from lifelog_resources.home import FORMAT, Home

ARCHIVES = sorted(Path(__file__).parent.glob("home-*.tar.xz"))


def test_there_is_a_home_of_every_format():
    assert [path.name for path in ARCHIVES] == [f"home-{number}.tar.xz" for number in range(1, FORMAT + 1)]


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_old_home_opens_with_all_that_it_held(archive, lifelog, tmp_path, monkeypatch):
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path / "old", filter="data")
    monkeypatch.setenv("LIFELOG_HOME", str(tmp_path / "old"))
    monkeypatch.setenv("LIFELOG_DIARIZER", "none")
    lifelog("sync")
    assert "All is well" in lifelog("check")
    assert "Lan Nguyễn: Chiều nay họp ở Đà Nẵng nhé" in lifelog("search", "da nang")
    assert "The orchard needs water." in lifelog("show", "1mtagw07pz4vfds-0")
    assert "Sow the basil in April" in lifelog("search", "basil")
    assert lifelog.json("time", "2026-03-02")["categories"] == {"Writing": 600}
    assert post(Home(), message("gone", "2026-03-03T09:00", "It was forgotten")).new == 0
