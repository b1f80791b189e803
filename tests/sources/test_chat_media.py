"""Photos, voice notes and forwards in chat exports."""

import json
import shutil
import zipfile
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from exports import drafts, said, take
from needs import needs
from PIL import Image, ImageDraw, ImageFont
from samples import message, post
from sounds import tone
from talking import GARDEN, say, sentences_in, talk, wav
from traces import holders

from lifelog_core.records import OWNER, Event
from lifelog_core.understanding.finding import statements_in
from lifelog_core.understanding.statements import Conversation
from lifelog_ingest import inbox
from lifelog_ingest.edits.chats import block_thread
from lifelog_ingest.importers import Options, whatsapp
from lifelog_maintenance.backup import back_up, restore
from lifelog_maintenance.forgetting.operations import chosen, forget
from lifelog_maintenance.raw_in_use import raw_files_in_use
from lifelog_recall.search import search
from lifelog_resources.home import Home
from lifelog_resources.storage.failed_files import set_aside

PHOTO, NOTE = "IMG-20260313-WA0001.jpg", "PTT-20260313-WA0002.opus"
CHAT = f"13/03/26, 09:00 - Lan: {PHOTO} (file attached)\nlook\n13/03/26, 09:01 - Minh: {NOTE} (Datei angehängt)\n"
TURNS = [("Lan", "[media]\nlook"), ("Lan", f"[image] {PHOTO}"), ("Minh", "[voice]")]


def picture(path, text=""):
    image = Image.new("RGB", (700, 160), "white")
    ImageDraw.Draw(image).text((30, 40), text, "black", ImageFont.load_default(56))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)


def exported(folder):
    picture(folder / PHOTO, "zanzibar receipt")
    picture(folder / "STK-20260313-WA0003.webp")
    tone(folder / NOTE)
    sticker = "14/03/26, 09:00 - Lan: STK-20260313-WA0003.webp (file attached)\n"
    (folder / "WhatsApp Chat with Team.txt").write_text(CHAT + sticker, encoding="utf-8")
    return folder


def zipped(folder, path):
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, file.name)
    return path


@pytest.mark.parametrize("way", ["folder", "zip", "folder in the inbox", "zip in the inbox"])
def test_media_become_turns_of_their_senders_however_the_export_comes(home, lifelog, tmp_path, monkeypatch, way):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    take(home, tmp_path / "WhatsApp Chat with Team.txt", CHAT)
    folder = exported(tmp_path / "x")
    for _ in range(2):
        place = home.inbox if "inbox" in way else tmp_path
        path = (
            zipped(folder, place / "a.zip")
            if "zip" in way
            else shutil.copytree(folder, place / "y", dirs_exist_ok=True)
        )
        if "inbox" in way:
            inbox.drain(home)
        else:
            lifelog("import", path, "--no-sync")
        assert [turn[1:] for turn in said(home)] == [*TURNS, ("Lan", "[media]")]
    assert (home.ledger.counts()[0], set_aside(home), inbox.waiting(home)) == (0, {}, [])
    assert sorted(raw_files_in_use(home)) == home.raw.files() != []
    assert {draft.episode().source for draft in drafts(home)} == {"whatsapp"}


def test_media_of_a_blocked_chat_are_not_kept(home, tmp_path):
    block_thread(home, "Team")
    take(home, zipped(exported(tmp_path / "x"), tmp_path / "a.zip"))
    assert (said(home), home.raw.files()) == ([], [])


def test_chat_in_the_inbox_waits_for_the_rest_of_its_folder(home, monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    with (exported(home.inbox / "x") / NOTE).open("ab"):
        assert inbox.finished(home) == []
    assert len(inbox.finished(home)) == 4


def telegram(*messages):
    common = {"type": "message", "date_unixtime": "1772416800", "from": "Me", "from_id": "user1", "text": ""}
    sent = [{"id": number, **common, **fields} for number, fields in enumerate(messages, 1)]
    return {"name": "Kai", "type": "personal_chat", "id": 7, "messages": sent}


def test_telegram_files_are_looked_for_in_the_export_alone(home, lifelog, tmp_path):
    for name in ("x/photos/a.jpg", "x/photos/a_thumb.jpg", "x/photos/photo_3@04-03-2026_09-42-17.jpg", "private.jpg"):
        picture(tmp_path / name, name[-12:])
    export = telegram(
        {"photo": "photos/a.jpg", "thumbnail": "photos/a_thumb.jpg", "forwarded_from": "Ines"},
        {"photo": "../private.jpg"},
        {"photo": str(tmp_path / "private.jpg")},
        {"photo": "(File not included. Change data exporting settings to download.)"},
    )
    (tmp_path / "x/result.json").write_text(json.dumps(export))
    lifelog("import", tmp_path / "x", "--no-sync")
    texts = ["[forwarded from Ines] [image] a.jpg", *["[photo]"] * 3, "[image] photo_3@04-03-2026_09-42-17.jpg"]
    assert [text for *_, text in said(home)] == texts


def test_telegram_keeps_what_a_message_shows_besides_its_text(home, tmp_path):
    export = telegram(
        {"text": ["see ", {"type": "text_link", "text": "this", "href": "https://example.com/a"}]},
        {"poll": {"question": "When?", "answers": [{"text": "Monday"}]}},
        {"contact_information": {"first_name": "Ines", "last_name": "", "phone_number": "+47 1"}},
        {"location_information": {"latitude": 1.5, "longitude": 2.5}, "place_name": "Pier"},
        {"forwarded_from": None, "text": "hello"},
    )
    take(home, tmp_path / "result.json", export)
    assert [text for *_, text in said(home)] == [
        "see this\nhttps://example.com/a",
        "[poll] When?\n- Monday",
        "[contact]\nInes +47 1",
        "[location]\nPier, 1.5, 2.5",
        "[forwarded] hello",
    ]


def stated(home):
    conversations = (Conversation(draft.episode(), draft.turns(), home.zone) for draft in drafts(home))
    return {statement.kind for conversation in conversations for statement in statements_in(conversation)}


def test_forward_is_mended_and_states_nothing_of_its_sender(home, tmp_path):
    words = "I will send you the contract tomorrow. My email is ines@example.com"
    payload = {"thread": "Kai", "thread_id": "7", "sender": "Me", "is_self": True, "text": words}
    home.ledger.add_events([Event("telegram:7:1", "telegram", "message", datetime(2026, 3, 2, 2, tzinfo=UTC), payload)])
    assert stated(home) == {"commitment", "detail"}
    take(home, tmp_path / "result.json", telegram({"text": words, "forwarded_from": "Ines"}))
    (turn,) = drafts(home)[0].turns()
    assert (turn.uid, turn.speaker, turn.text) == ("telegram:7:1", OWNER, f"[forwarded from Ines] {words}")
    take(home, tmp_path / "chat.txt", f"[3/13/26, 3:55:54 PM] Lan: [Forwarded] {words}\n")
    assert (len(said(home)), stated(home)) == (2, set())


def test_direction_mark_makes_a_notice_only_after_the_sender_on_ios(home, tmp_path):
    ios = ["\u200eMissed voice call", "Note: \u200ebring keys", "Behind this: \u200eimage omitted"]
    take(home, tmp_path / "a.txt", "".join(f"\u200e[13/03/26, 09:00:0{n}] Lan: {text}\n" for n, text in enumerate(ios)))
    take(home, tmp_path / "b.txt", "14/03/26, 09:00 - Lan: \u200eThe plumber comes\n")
    assert [text for *_, text in said(home)] == ["Note: bring keys", "[media]\nBehind this:", "The plumber comes"]


@pytest.mark.parametrize(
    ("written", "stored", "mended"),
    [
        ("Behind this: \u200eimage omitted", "[media]", "[media]\nBehind this:"),
        ("a.pdf (archivo adjunto)", "a.pdf (archivo adjunto)", "[media]"),
    ],
)
def test_importing_again_mends_a_whatsapp_message(home, tmp_path, written, stored, mended):
    (path := tmp_path / "WhatsApp Chat with Lan.txt").write_text(f"[13/03/26, 09:00:05] Lan: {written}\n", "utf-8")
    (read,) = whatsapp.read(path, Options(home.zone))
    home.ledger.add_events([replace(read.event, uid="old", payload=read.event.payload | {"text": stored})])
    assert [take(home, path).new for _ in range(2)] == [1, 0]
    assert [(turn.uid, turn.text) for turn in drafts(home)[0].turns()] == [("old", mended)]


def test_message_that_was_passed_over_does_not_bring_back_a_forgotten_day(home, tmp_path):
    take(home, path := tmp_path / "WhatsApp Chat with Lan.txt", first := "13/03/26, 09:00 - Lan: hello\n")
    forget(chosen(home, episode=drafts(home)[0].episode().id))
    take(home, path, first + "13/03/26, 09:05 - Lan: \u200eThe plumber comes\n")
    assert said(home) == []


@pytest.mark.slow
def test_voice_note_and_photo_are_searched_backed_up_and_forgotten(home, tmp_path, materialize):
    needs(shutil.which("tesseract"), "Tesseract is not installed")
    wav(exported(tmp_path / "x") / NOTE, talk(say(GARDEN)))
    take(home, path := zipped(tmp_path / "x", tmp_path / "a.zip"))
    materialize(home)
    post(home, message("later", "2026-03-13T10:00", "not yet indexed"))

    def found(query, label):
        passages = search(home, query).passages
        return next((hit.kind, turn) for hit in passages for turn in hit.turns if turn.text.startswith(label))

    kind, note = found("garden water children school", "[voice]")
    assert (kind, note.speaker, sentences_in(note.text)) == ("chat", "Minh", [GARDEN])
    kind, photo = found("zanzibar receipt", "[image]")
    assert (kind, photo.speaker, "zanzibar" in photo.text) == ("chat", "Lan", True)

    back_up(home, tmp_path / "backup")
    restore(other := Home(tmp_path / "other"), tmp_path / "backup")
    assert len(other.raw.files()) == 2
    forget(chosen(home, person="Minh"))
    assert (holders(home.root, "children"), len(home.raw.files())) == ([], 1)
    forget(chosen(home, episode=drafts(home)[0].episode().id))
    take(home, path)
    assert (holders(home.root, "zanzibar"), home.raw.files()) == ([], [])
