import json
import shutil
from datetime import date
from importlib.util import find_spec
from pathlib import Path

import pytest
from chat_server import ChatServer
from exports import days_of, drafts, event, said, take
from needs import needs
from PIL import Image, ImageDraw, ImageFont
from samples import message, post

from lifelog_assets.materializing import PartitionOutput, store
from lifelog_core.journal import Outline
from lifelog_core.records import OWNER
from lifelog_ingest.edits.corrections import correct_speaker, correct_words
from lifelog_recall.attendees import Attendees
from lifelog_recall.episodes import episode, list_episodes
from lifelog_recall.search import search
from lifelog_resources.graph.tables import GRAPH_FACTS
from lifelog_resources.home import Home
from lifelog_resources.storage.day_tables import EPISODES, SUMMARIES
from lifelog_resources.storage.stamps import Stamp

DAY = date(2026, 3, 2)


def calendar(*events):
    body = "".join(f"BEGIN:VEVENT\n{properties}\nEND:VEVENT\n" for properties in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n"


def test_a_series_keeps_its_clock_time_and_its_exceptions(home, tmp_path):
    series = (
        "UID:a\nSUMMARY:Standup\nDTSTART;TZID=Europe/Berlin:20260323T090000\nDURATION:PT30M\n"
        "RRULE:FREQ=WEEKLY;COUNT=4\nEXDATE;TZID=Europe/Berlin:20260406T090000\n"
        "ATTENDEE;CN=Mai;PARTSTAT=ACCEPTED:mailto:mai@example.org\nATTENDEE;CN=Bo;PARTSTAT=DECLINED:mailto:bo@example.org"
    )
    moved = "UID:a\nSUMMARY:Late\nRECURRENCE-ID;TZID=Europe/Berlin:20260413T090000\nDTSTART:20260414T100000Z"
    bad = [
        "UID:b\nDTSTART:20260101T000000Z\nRRULE:FREQ=SECONDLY",
        "UID:c\nDTSTART:soon",
        "UID:d\nDTSTART;TZID=Mars:20260101T000000",
    ]
    report = take(
        home, tmp_path / "work", calendar(series, moved, *bad, "UID:e\nSUMMARY:Tết\nDTSTART;VALUE=DATE:20260217")
    )
    assert [problem[:8] for problem in report.problems] == ["event 2:", "event 3:", "event 4:"]
    assert [(at, text) for at, _, text in said(home)] == [
        ("2026-02-17 00:00", "Tết · all day"),
        ("2026-03-23 15:00", "Standup · 15:00–15:30 · Mai"),
        ("2026-03-30 14:00", "Standup · 14:00–14:30 · Mai"),
        ("2026-04-14 17:00", "Late · 17:00–17:00"),
    ]
    assert take(home, tmp_path / "work").new == 0


def test_a_later_export_moves_and_cancels(home, tmp_path):
    for more, days in (
        ("0302T020000Z", ["2026-03-02"]),
        ("0305T020000Z", ["2026-03-05"]),
        ("0305T020000Z\nSTATUS:CANCELLED", []),
    ):
        take(home, tmp_path / "a.ics", calendar(f"UID:a\nSUMMARY:Dentist\nDTSTART:2026{more}"))
        assert days_of(home) == days


def meeting(title, key="E1"):
    attendees = [{"name": "Mai", "status": "accepted"}, {"name": "Bảo", "me": True}]
    return event(
        "event", "2026-03-02T14:00", "calendar", key=key, title=title, end="2026-03-02T15:00+07:00", attendees=attendees
    )


def test_the_latest_arrival_wins_and_a_snapshot_cancels(home):
    post(home, meeting("Zebra"), meeting("Budget"), meeting("Dropped", "E2"))
    window = {"from": "2026-02-25T00:00+07:00", "to": "2026-03-07T00:00+07:00"}
    post(home, event("snapshot", "2026-02-28T09:00", "calendar", keys=["E1"], **window))
    assert [(draft.title, len(draft.episode().items)) for draft in drafts(home)] == [("Budget", 2)]


def test_attendees_are_offered_for_a_voice_heard_then(home):
    post(home, meeting("Budget"))
    held = drafts(home)[0].episode()
    spoken = Outline("x", "meeting", "mac", held.started_at, held.ended_at, "", "", (), (), {"voice:1": 9}, 1)
    store(home, EPISODES, {DAY: PartitionOutput([held])}, {DAY: Stamp(1, "")})
    store(home, SUMMARIES, {DAY: PartitionOutput([spoken])}, {DAY: Stamp(1, "")})
    assert Attendees(home).with_voice({"voice:1"}, [DAY]) == {"Mai": ["Budget"]}
    assert Attendees(home).with_voice({"voice:2"}, [DAY]) == {}


@pytest.mark.parametrize("written", ["2026-03-14", "14/03/2026", "March 14, 2026", "'2026-03-14 12:00'"])
def test_an_edited_markdown_file_replaces_its_text(home, tmp_path, written):
    for text in ("Basil", "Mint"):
        assert take(home, tmp_path / "a" / "index.md", f"---\ndate: {written}\ntags: [garden]\n---\n{text}\n").new == 1
    assert said(home) == [("2026-03-14 12:00", OWNER, "Mint"), ("2026-03-14 12:00", OWNER, "#garden")]
    shutil.copytree(tmp_path / "a", tmp_path / "copy")
    assert take(home, tmp_path / "copy" / "index.md").new == 0
    take(home, tmp_path / "b" / "index.md", "Another page")
    assert len(drafts(home)) == 2


def test_subtitles_give_speakers_and_times(home, tmp_path):
    vtt = (
        "WEBVTT\n\nNOTE skipped\n\nid-1\n00:05.000 --> 00:07.000\n<v Mai Lê>Q&amp;A <b>first</b></v>\n\n"
        "id-2\n00:xx --> 00:09.000\nlost\n\n01:01:00.000 --> 01:01:02.000 align:start\nBo: and\nlast\n"
    )
    assert take(home, tmp_path / "2026-03-02 09.00.00.vtt", vtt).problems[0][:8] == "line 10:"
    assert said(home) == [("2026-03-02 09:00", "Mai Lê", "Q&A first"), ("2026-03-02 10:01", "Bo", "and last")]
    assert take(home, tmp_path / "renamed.txt", vtt).new == 0
    srt = "1\n00:00:01,000 --> 00:00:02,000\nNote this: one\n2\n00:00:03,000 --> 00:00:04,000\ntwo"
    take(home, tmp_path / "2026-03-03 09.00.00.srt", srt)
    assert [turn[1:] for turn in said(home)[2:]] == [("", "Note this: one"), ("", "two")]


@pytest.mark.parametrize(
    ("cues", "turns"),
    [
        (["bob: Hi", "Smith, Jo: Yes.", "Smith, Jo: Yes."], [("bob", "Hi"), *[("Smith, Jo", "Yes.")] * 2]),
        (["<v Mai>one</v>\n<v An>two</v>"], [("Mai", "one"), ("An", "two")]),
        (["one", "one\ntwo", "two\nthree"], [("", "one"), ("", "two"), ("", "three")]),
    ],
    ids=["Zoom", "two voices", "live captions"],
)
def test_each_speaker_and_each_line_of_a_transcript_comes_once(home, tmp_path, cues, turns):
    timed = (f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    take(home, tmp_path / "2026-03-02 09.00.00.vtt", "WEBVTT\n\n" + "".join(timed))
    assert [turn[1:] for turn in said(home)] == turns


@pytest.mark.parametrize("top", ["+++\ndate = 2020-03-13T09:00:00+07:00\n+++", "---\ncreated: 1584064800000\n---"])
def test_markdown_is_dated_by_hugos_and_dendrons_front_matter(home, tmp_path, top):
    take(home, tmp_path / "a.md", f"{top}\nBasil")
    assert [(when, text) for when, _, text in said(home)] == [("2020-03-13 09:00", "Basil")]


def test_folder_of_notes_goes_in_whatever_lies_beside_them(home, lifelog, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    for name, content in {"a.md": b"Basil", "b.canvas": b"\0\0\xfe", "c.md": b""}.items():
        (vault / name).write_bytes(content)
    done = lifelog.attempt("import", vault, "--no-sync")
    assert (done.exit_code, done.stderr.count("Skipped"), "Error" in done.stderr, len(said(home))) == (0, 2, False, 1)


def picture(path, text, font):
    image, tags = Image.new("RGB", (1100, 160), "white"), Image.Exif()
    ImageDraw.Draw(image).text((30, 40), text, "black", font)
    tags.get_ifd(0x8769)[0x9003] = "2026:03:02 09:00:00"
    image.save(path, exif=tags)
    return path


def test_an_image_is_found_by_its_text_and_its_caption(home, tmp_path, materialize, monkeypatch):
    needs(find_spec("litellm"), "the `cloud` extra is not installed")
    fonts = list(Path("/usr/share/fonts").glob("**/DejaVuSans.ttf"))
    needs(shutil.which("tesseract") and fonts, "Tesseract or the DejaVu font is not installed")
    server = ChatServer()
    server.answer = lambda task, data: server.requests.append(data) or json.dumps({"caption": "A paper receipt"})
    for name, value in {"LANGUAGE": "vi,en", "VISION_MODEL": "openai/eye", "LLM_API_BASE": server.url}.items():
        monkeypatch.setenv(f"LIFELOG_{name}", value)
    home = Home()
    path = picture(tmp_path / "IMG_1.jpg", "Hóa đơn tiền điện tháng ba", ImageFont.truetype(fonts[0], 56))
    assert (take(home, path).new, take(home, path).new) == (1, 0)
    materialize(home)
    server.shutdown()
    found = search(home, "hoa don tien dien").passages[0]
    assert (found.kind, found.started_at[:16]) == ("image", "2026-03-02T09:00")
    assert "tiền điện tháng ba" in found.turns[-1].text
    assert "A paper receipt" in search(home, "receipt").text
    assert [data[1]["image_url"]["url"][:23] for data in server.requests] == ["data:image/jpeg;base64,"]


def test_a_huge_or_damaged_image_is_refused(home, tmp_path):
    Image.new("1", (9000, 9000)).save(path := tmp_path / "a.png")
    assert "million pixels" in take(home, path).failure
    path.write_bytes(path.read_bytes()[:20])
    assert "damaged" in take(home, path).failure


def test_what_was_read_is_searched_but_stays_out_of_the_graph(home, materialize):
    page = {"url": "https://www.example.org/a", "domain": "www.example.org", "title": "Bees"}
    post(
        home,
        event("read", "2026-03-02T09:00", "chrome", text="Hives hum.\n\nMr Darwin kept bees.", **page),
        event("selection", "2026-03-02T09:01", "chrome", text="Colonies cluster in winter", **page),
        event("clipboard", "2026-03-02T09:02", text="basil seeds from Mr Smith", app="Notes"),
        *(event("screen", f"2026-03-02T09:0{n}", "desktop", text="Invoice 7781", app="Mail") for n in (3, 4)),
        event("shell", "2026-03-02T09:05", cmd="make flamegraph", cwd="/code/shop", status=0),
    )
    materialize(home)
    for words, kind in {
        "Darwin": "read",
        "cluster": "activity",
        "basil": "activity",
        "7781": "screen",
        "flamegraph": "activity",
    }.items():
        best = search(home, words).passages[0]
        assert (best.kind, sum(words in turn.text for turn in best.turns)) == (kind, 1)
    assert home.days.read(GRAPH_FACTS, DAY) == []


def test_a_written_turn_can_be_corrected(home, materialize):
    post(home, *(message(f"m{n}", f"2026-03-02T09:0{n}", text) for n, text in enumerate(["noise", "pier nein", "ok"])))
    materialize(home)
    name = list_episodes(home).episodes[0].episode_id
    correct_words(home, name, 2, "pier nine, password=hunter2222")
    correct_speaker(home, name, 2, "Minh")
    correct_words(home, name, 1, "")
    materialize(home)
    assert [(turn.speaker, turn.text) for turn in episode(home, name).turns] == [
        ("Minh", "pier nine, password=[secret]"),
        ("Lan", "ok"),
    ]


def test_a_forgotten_image_does_not_come_back(home, lifelog, tmp_path, materialize):
    take(home, path := picture(tmp_path / "a.png", "", None))
    materialize(home)
    lifelog("forget", "--episode", list_episodes(home).episodes[0].episode_id, "--yes")
    assert (take(home, path).new, home.raw.files()) == (0, [])
