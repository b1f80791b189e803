import zipfile

import pytest
from exports import said
from traces import members_of

from lifelog_ingest import inbox
from lifelog_ingest.importers import documents
from lifelog_maintenance.forgetting.operations import chosen
from lifelog_maintenance.reprocess import retry
from lifelog_resources.storage.failed_files import set_aside

CHAT = "13/03/26, 09:00 - Lan: café\n"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)


def zipped(path, *others):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_chat.txt", CHAT)
        for name in others:
            archive.writestr(name, b"OggS\0")
    return path.read_bytes()


def test_zip_keeps_what_did_not_go_in_and_only_that(home):
    zipped(home.inbox / "Lan.zip", *(media := dict.fromkeys(["PTT-1.opus", "IMG-1.jpg"], b"OggS\0")))
    zipped(home.inbox / "only text.zip", "__MACOSX/._chat.txt", ".DS_Store")
    inbox.drain(home)
    assert "unreadable: 1, taken in: 1" in next(iter(set_aside(home).values())).cause
    assert retry(home) == 1
    (kept,) = set_aside(home)
    assert (kept.name, members_of(kept), len(said(home))) == ("Lan.zip", media, 1)
    assert "Lan.zip" in chosen(home, last="1m").preview().text


def test_zip_keeps_a_text_that_went_in_only_in_part(home):
    partly = {"a.txt": CHAT.encode("latin-1"), "b.txt": f"{CHAT}31/02/26, 09:00 - Lan: never\n".encode()}
    with zipfile.ZipFile(home.inbox / "Chats.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**partly, "c.txt": CHAT}.items():
            archive.writestr(name, content)
    inbox.drain(home)
    assert list(map(members_of, set_aside(home))) == [partly]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("chat.txt", CHAT.encode("latin-1"), "not UTF-8"),
        ("a.json", b'[{"chat_messages": [{"words": "a new format"}]}]', "nothing in it"),
        ("a.md", b"---\ntitle: Lan\n---\n", "empty files: 1"),
        ("a.ics", b"BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:19500101T000000Z\nEND:VEVENT\nEND:VCALENDAR\n", "years"),
        ("a.ics", b"BEGIN:VCALENDAR\nBEGIN:VTODO\nSUMMARY:Call\nEND:VTODO\nEND:VCALENDAR\n", "tasks"),
    ],
)
def test_file_that_went_in_only_in_part_is_kept(home, name, content, cause):
    (home.inbox / name).write_bytes(content)
    inbox.drain(home)
    ((kept, failure),) = set_aside(home).items()
    assert kept.read_bytes() == content
    assert cause in failure.cause


def test_file_that_breaks_its_reader_fails_alone(home, monkeypatch):
    monkeypatch.setattr(documents, "read", lambda *_: [][0])
    (home.inbox / "a.md").write_text("Basil")
    (home.inbox / "b.txt").write_text(CHAT, encoding="utf-8")
    inbox.drain(home)
    assert ([path.name for path in set_aside(home)], len(said(home))) == (["a.md"], 1)


def test_another_note_of_the_same_name_replaces_nothing(home):
    for text in ("Basil", "Mint", "Mint"):
        (home.inbox / "Untitled.md").write_text(text)
        inbox.drain(home)
    assert sorted(text for *_, text in said(home)) == ["Basil", "Mint"]


def test_front_matter_outlives_its_file(home):
    (home.inbox / "a.md").write_text("---\nsource: Grandma\n---\nBasil")
    inbox.drain(home)
    assert "source: Grandma" in home.ledger.events_of_type("markdown", ["document"])[0].text("front_matter")


def test_upload_says_what_it_left_out(client, tmp_path):
    sent = client.post("/api/uploads?name=Lan.zip", content=zipped(tmp_path / "a.zip", "IMG-1.jpg"))
    assert sent.json()["problems"] == ["other files in the archive: 1"]
    assert "empty files" in client.post("/api/uploads?name=a.md", content=b"---\ntitle: b\n---\n").text
