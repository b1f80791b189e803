"""What an upload asks, what became of it, and what System says of a failure."""

import io
import zipfile

import pytest
from samples import message, post
from talking import quiet, wav

from lifelog_ingest import inbox
from lifelog_resources.storage.stamps import Stamp, partition_failure

CHAT = "02/03/26, 09:00 - Lan: The van comes at eight\n02/03/26, 09:01 - Bao: I will be there\n"
CHAT_NAME = "WhatsApp Chat with Lan.txt"


def upload(client, name, content, **query):
    return client.post("/api/uploads", params={"name": name, "may_ask": True, **query}, content=content).json()


def answer(client, failure_id, **answers):
    return client.post("/api/uploads/answers", json={"id": failure_id, **answers}).json()


def outcome(client, uploaded):
    return client.post("/api/uploads/outcome", json=uploaded).json()


def failures(client):
    return client.get("/api/failures").json()["failures"]


def zipped(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("_chat.txt", text)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "content"), [(CHAT_NAME, CHAT), ("WhatsApp Chat - Lan.zip", zipped(CHAT))], ids=["text", "zip"]
)
def test_chat_waits_for_its_date_order_and_its_owner(home, client, name, content):
    asked = upload(client, name, content)
    assert asked["question"] == {"kind": "date_order", "example": "02/03/26", "choices": ["2026-03-02", "2026-02-03"]}
    assert answer(client, asked["waiting_id"], date_order="mdy")["question"]["choices"] == ["Lan", "Bao"]
    assert home.ledger.counts() == (0, 0)
    taken = answer(client, asked["waiting_id"], date_order="mdy", me="Bao")
    found = outcome(client, taken)
    assert (taken["new"], found["state"], found["first_day"]) == (2, "searchable", "2026-02-03")
    assert client.get(f"/api/episodes/{found['episode_id']}").json()["speakers"] == ["Lan", "Me"]
    assert not [path for path in home.inbox.rglob("*") if path.is_file()]
    again = answer(client, upload(client, name, content)["waiting_id"], date_order="mdy")
    assert (again["new"], outcome(client, again)["state"]) == (0, "searchable")
    assert upload(client, CHAT_NAME, CHAT.replace("02/03", "22/03"))["question"] is None


def test_note_that_comes_twice_is_not_called_forgotten(client):
    assert [outcome(client, upload(client, "a.md", "# Roof"))["state"] for _ in range(2)] == ["searchable"] * 2


def test_cancelled_upload_leaves_nothing(home, client):
    client.delete("/api/uploads", params={"waiting_id": upload(client, CHAT_NAME, CHAT)["waiting_id"]})
    assert not list(home.inbox.glob("failed/*"))


def test_failed_file_of_the_inbox_is_dismissed_brought_back_and_answered(home, client, monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    wav(home.inbox / "Call 05-03-2026 09.30.wav", quiet(1))
    inbox.drain(home)
    (failure,) = failures(client)
    assert (failure["name"], failure["question"]["kind"]) == ("Call 05-03-2026 09.30.wav", "date_order")
    assert client.delete("/api/uploads", params={"waiting_id": failure["id"]}).status_code == 400
    for is_dismissed in (True, False):
        client.post("/api/failures/dismissals", json={"id": failure["id"], "dismissed": is_dismissed})
        assert failures(client)[0]["is_dismissed"] == is_dismissed
    assert outcome(client, answer(client, failure["id"], date_order="dmy"))["began"] == "2026-03-05T09:30:00+07:00"


def test_status_is_the_uploads_own(home, client, lifelog, tmp_path):
    sound = wav(tmp_path / "a.wav", quiet(2)).read_bytes()
    memo = upload(client, "memo 2026-03-22.wav", sound)
    assert {"state": "pending", "is_time_guessed": True}.items() <= outcome(client, memo).items()
    lifelog("sync")
    assert outcome(client, memo)["state"] == "silent"

    chat = answer(client, upload(client, CHAT_NAME, CHAT.replace("02/03", "22/03"))["waiting_id"], me="")
    other = upload(client, "2026-03-22 15.00.wav", wav(tmp_path / "b.wav", quiet(3)).read_bytes())
    missing = partition_failure("words", "2026-03-22", "The model is missing: run `lifelog models pull`")
    home.stamps.put("words", "2026-03-22", Stamp(home.ledger.position(), "", retry_at=2e9), [missing])
    assert [outcome(client, taken)["state"] for taken in (chat, other)] == ["searchable", "failed"]
    assert failures(client)[0]["causes"][0].startswith("The model is missing")

    client.post("/api/forget", json={"since": "2026-03-22T11:00", "until": "2026-03-22T13:00", "confirm": True})
    assert outcome(client, upload(client, "memo 2026-03-22.wav", sound))["state"] == "forgotten"


def test_forget_preview_has_titles_and_speakers(home, client):
    post(home, message("m0", "2026-03-02T09:00", "The van comes at eight"))
    preview = client.post("/api/forget", json={"since": "2026-03-02T08:00", "until": "2026-03-02T10:00"}).json()
    assert [(bool(episode["title"]), episode["speakers"]) for episode in preview["episodes"]] == [(True, ["Lan"])]
