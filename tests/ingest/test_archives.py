"""A zip is read as its unpacked folder is."""

import io
import zipfile

import pytest
from exports import said, take
from sounds import tone

from lifelog_ingest import inbox
from lifelog_ingest.importers import archives
from lifelog_resources.storage.failed_files import set_aside

CHAT = "13/03/26, 09:00 - Lan: hello\n"


def packed(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def take_zip(home, path, members):
    path.write_bytes(packed(members))
    return take(home, path)


def test_zip_in_a_zip_is_read_to_a_stated_depth(home, tmp_path):
    part = packed({"Export/Studio 2026-03-04 abab.md": "Order more glaze"})
    assert take_zip(home, tmp_path / "a.zip", {"Part-1.zip": part}).new == 1
    assert said(home) == [("2026-03-04 12:00", said(home)[0][1], "Order more glaze")]
    deep = take_zip(home, tmp_path / "b.zip", {"1.zip": packed({"2.zip": packed({"3.zip": part})}), "a.txt": CHAT})
    assert (deep.new, "more than 3 deep" in deep.problems[0]) == (1, True)


def test_inner_archives_share_the_limit_on_size(home, tmp_path):
    report = take_zip(home, tmp_path / "a.zip", {"inner.zip": packed({"a.txt": b"a" * 40 * 2**20})})
    assert (report.new, "100 times" in report.problems[0]) == (0, True)


@pytest.mark.parametrize("part", ["[Content_Types].xml", "mimetype"])
def test_office_file_is_no_archive(tmp_path, part):
    (path := tmp_path / "a.zip").write_bytes(packed({part: "x", "a.txt": CHAT}))
    assert not archives.recognises(path, archives.MAGIC)


def test_members_are_known_by_content_and_stay_inside_the_folder(home, tmp_path):
    members = {
        "../../WhatsApp Chat with Lan": CHAT,
        "a": CHAT.replace("hello", "one"),
        "a/b": CHAT.replace("hel", "tw"),
    }
    assert take_zip(home, tmp_path / "a.zip", members).new == 3


def test_name_in_utf_8_that_is_not_marked_so_is_read(home, tmp_path):
    name = "WhatsApp Chat with Hà.txt".encode()
    (path := tmp_path / "a.zip").write_bytes(packed({"x" * len(name): CHAT}).replace(b"x" * len(name), name))
    take(home, path)
    assert home.ledger.events_of_type("whatsapp", ["message"])[0].text("thread") == "Hà"


def test_zip_with_a_recording_and_its_metadata_leaves_the_inbox(home, tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    members = {"a.wav": tone(tmp_path / "a.wav").read_bytes(), "a.json": '{"started_at": "2026-03-02T09:00Z"}'}
    (home.inbox / "a.zip").write_bytes(packed({**members, "chat.txt": CHAT}))
    (report,) = inbox.drain(home).values()
    assert home.ledger.chunk(report.chunk_ids[0]).started_at.isoformat() == "2026-03-02T09:00:00+00:00"
    assert (set_aside(home), list(home.inbox.rglob("*.zip"))) == ({}, [])
