import json
import os
from datetime import UTC, datetime

import pytest
from samples import jsonl, message
from sounds import FORMATS, tone

from lifelog_core.days import shown
from lifelog_ingest import inbox
from lifelog_ingest.importers import Options
from lifelog_ingest.importing import import_file

TS = "2026-03-02T09:00:00"


def imported(home, path):
    report = import_file(home, path, Options(home.zone))
    assert not report.failure
    return home.ledger.chunk(report.chunk_ids[0])


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_audio_format_is_known_by_its_content(home, tmp_path, suffix):
    path = tone(tmp_path / f"a.{suffix}").rename(tmp_path / "no suffix")
    assert imported(home, path).seconds == pytest.approx(2, abs=0.25)


def test_aac_cut_off_mid_frame_gives_what_it_holds(home, tmp_path):
    path = tone(tmp_path / "a.aac", seconds=10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 3])
    assert imported(home, path).seconds == pytest.approx(5, abs=1)


@pytest.mark.parametrize(
    "name",
    [
        "2025-11-05 14.30.00",
        "20251105_143000",
        "REC20251105143000",
        "2025-11-05T14-30",
        "Recording 2025_11_05 at 2.30.00 PM",
        "Ghi âm 2025.11.05 14h30",
        "2025-11-05T07.30.00Z",
        "GMT20251105-073000_Recording",
    ],
)
def test_name_gives_the_start(home, tmp_path, name):
    chunk = imported(home, tone(tmp_path / f"{name}.wav"))
    assert (shown(chunk.started_at, home.zone), chunk.metadata["time_from"]) == (
        "2025-11-05T14:30:00+07:00",
        "its name",
    )


def test_day_first_name_is_read_unless_it_is_ambiguous(home, tmp_path):
    assert (
        shown(imported(home, tone(tmp_path / "25-11-2025 14.30.wav")).started_at, home.zone)[:16] == "2025-11-25T14:30"
    )
    assert "--at" in import_file(home, tone(tmp_path / "05-11-2025 14.30.wav", pitch=300), Options(home.zone)).failure


def test_metadata_beats_tags_which_beat_the_name(home, tmp_path):
    tagged = tone(tmp_path / "2025-11-05 14.30.00.m4a", creation_time="2024-01-01T03:00:00Z")
    assert shown(imported(home, tagged).started_at, home.zone) == "2024-01-01T10:00:00+07:00"
    described = tone(tmp_path / "b.m4a", pitch=300, creation_time="2024-01-01T03:00:00Z")
    described.with_suffix(".json").write_text(json.dumps({"started_at": "2001-02-03T04:05:06"}))
    assert shown(imported(home, described).started_at, home.zone) == "2001-02-03T04:05:06+07:00"


def test_modification_time_is_when_a_recording_ended(home, tmp_path):
    ended = datetime(2025, 1, 1, 5, 0, 2, tzinfo=UTC).timestamp()
    os.utime(path := tone(tmp_path / "memo.wav"), (ended, ended))
    chunk = imported(home, path)
    assert (chunk.started_at.timestamp(), chunk.metadata["time_from"]) == (ended - 2, "its modification time")


def test_bad_line_is_a_warning_and_duplicates_are_success(lifelog, tmp_path):
    path = tmp_path / "events.txt"
    lines = ["\ufeffExported events", "", json.dumps(message("a", TS, "hi")), json.dumps(message("b", "never", "hi"))]
    path.write_text("\r\n".join(lines))
    for _ in range(2):
        done = lifelog.attempt("import", path, "--no-sync")
        assert (done.exit_code, "line 4" in done.stderr) == (0, True)
    assert lifelog.json("status")["events"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"hello", "format"),
        (b"\0\0\0\1" * 99 + b"\xff", "not audio"),
        ("{}".encode("utf-16") * 20, "format"),
    ],
)
def test_file_with_nothing_readable_fails_with_its_cause(lifelog, tmp_path, content, cause):
    (path := tmp_path / "file").write_bytes(content)
    assert cause in lifelog.fails("import", path)


def test_dry_run_and_since(lifelog, tmp_path):
    path = jsonl(tmp_path / "e.jsonl", [message("a", "2020-01-01T09:00", "old"), message("b", TS, "new")])
    assert "2 new" in lifelog.attempt("import", path, "--dry-run").stderr
    assert lifelog.json("status")["events"] == 0
    lifelog("import", path, "--since", "2026-03-02", "--no-sync")
    assert lifelog.json("status")["pending_days"] == ["2026-03-02"]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)


def test_inbox_sorts_its_files(home, lifelog, impatient):
    tone(home.inbox / "2025-11-05 14.30.00.wav")
    jsonl(home.inbox / "chat.jsonl", [message("a", TS, "password: hunter2")])
    (home.inbox / "broken.m4a").write_bytes(b"not audio" * 500)
    inbox.drain(home)
    assert sorted(str(path.relative_to(home.inbox)) for path in home.inbox.rglob("*.*")) == [
        "failed/broken.m4a",
        "failed/broken.m4a.cause.txt",
        "processed/2025-11-05 14.30.00.wav",
        "processed/2025-11-05 14.30.00.wav.receipt.txt",
        "processed/chat.jsonl.receipt.txt",
    ]
    assert "by its name" in (home.inbox / "processed/2025-11-05 14.30.00.wav.receipt.txt").read_text()
    assert [failure["id"] for failure in lifelog.json("status")["failed"]] == ["inbox/failed/broken.m4a"]


def test_file_being_copied_waits(home, monkeypatch):
    path = tone(home.inbox / "a.wav")
    tone(home.inbox / "b.wav").rename(home.inbox / "b.wav.part")
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 3600)
    assert inbox.finished(home) == []
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    with path.open("ab"):
        assert inbox.finished(home) == []
    assert inbox.finished(home) == [path]


def test_same_name_twice_overwrites_nothing(home, impatient):
    for pitch in (300, 400):
        tone(home.inbox / "a.wav", pitch=pitch)
        inbox.drain(home)
    assert len(list(home.inbox.glob("processed/*.wav"))) == home.ledger.counts()[0] == 2


def test_corrected_file_goes_in_on_retry(home, lifelog, impatient):
    jsonl(home.inbox / "chat.jsonl", [message("a", "never", "hello")])
    inbox.drain(home)
    jsonl(home.inbox / "failed/chat.jsonl", [message("a", TS, "hello")])
    lifelog("retry")
    assert (lifelog.json("status")["events"], lifelog.json("status")["failed"]) == (1, [])
