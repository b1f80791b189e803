"""When a recording began, as real recorders say it, and changing that."""

import os
import unicodedata
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from exports import take
from sounds import tone

from lifelog_core.days import shown
from lifelog_ingest.chunks import accept_chunk
from lifelog_ingest.importers import Options
from lifelog_ingest.importing import import_file
from lifelog_ingest.recording_time import file_time, recording_time
from lifelog_maintenance.backup import back_up, restore
from lifelog_maintenance.forgetting.operations import chosen, forget
from lifelog_resources.audio_files.decoding import AudioInfo
from lifelog_resources.home import Home
from lifelog_resources.storage.raw_files import sha256_of

BERLIN = ZoneInfo("Europe/Berlin")
MODIFIED = datetime(2020, 1, 1, 12, tzinfo=UTC).timestamp()


def touched(path):
    path.parent.mkdir(exist_ok=True)
    path.touch()
    os.utime(path, (MODIFIED, MODIFIED))
    return path


@pytest.mark.parametrize(
    ("name", "began"),
    [
        ("Call recording Mai_251105_143007", "14:30:07+01:00"),
        ("251105_1430", "14:30:00+01:00"),
        ("251105-143007_Tr1", "14:30:07+01:00"),
        ("251105_0003", "12:00:00+01:00"),
        ("GMT20251105-133007_Recording.transcript", "13:30:07+00:00"),
        ("Copy of GMT20251105-133007_Recording_640x360", "13:30:07+00:00"),
        ("PXL_20251105_133007123", "13:30:07+00:00"),
        ("abc-defg-hij (2025-11-05 14_30 GMT-8)", "14:30:00-08:00"),
        ("Bildschirmfoto 2025-11-05 um 14.30.07", "14:30:07+01:00"),
        ("Capture d’écran 2025-11-05 à 14.30.07", "14:30:07+01:00"),
        ("Captura de pantalla 2025-11-05 a las 2.30.07 p. m.", "14:30:07+01:00"),
        ("Skärmavbild 2025-11-05 kl. 14.30.07", "14:30:07+01:00"),
        ("Снимок экрана 2025-11-05 в 14.30.07", "14:30:07+01:00"),
        ("스크린샷 2025-11-05 오후 2.30.07", "14:30:07+01:00"),
        ("截屏2025-11-05 下午2.30.07", "14:30:07+01:00"),
        ("2025年11月5日 14時30分", "14:30:00+01:00"),
        ("Ảnh màn hình 2025-11-05 lúc 14.30.07", "14:30:07+01:00"),
        ("Screenshot 2025-11-05 at 2.30.07\u202fp.m.", "14:30:07+01:00"),
        ("Screenshot 2025-11-05 at 12.30.07 AM (2)", "00:30:07+01:00"),
        ("2025-11-05 14.30.07 Sam and Amy", "14:30:07+01:00"),
        ("Nov 5, 2025 at 2-30 PM", "14:30:00+01:00"),
        ("audio_7@05-11-2025_14-30-07", "14:30:07+01:00"),
        ("2025-11-05 14.30.07 Budget call/audio1840275533", "14:30:07+01:00"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_name_gives_the_start_with_the_offset_that_it_states(tmp_path, name, began, form):
    path = touched(tmp_path / unicodedata.normalize(form, f"{name}.m4a"))
    assert file_time(path, 5, BERLIN)[0].isoformat() == f"2025-11-05T{began}"


@pytest.mark.parametrize("name", ["IMG_123456", "991105_143007", "Invoice 251105", "2025-11-05 export/memo"])
def test_other_numbers_are_no_time(tmp_path, name):
    assert file_time(touched(tmp_path / f"{name}.m4a"), 5, BERLIN)[1] == "its modification time"


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("memo", {"creation_time": "2025-11-05T13:32:00Z", "com.android.version": "14"}),
        ("20251105_143000", {"creation_time": "2025-11-05T13:32:02Z"}),
        ("20251105_143000", {"creation_time": "2025-11-05T13:30:00Z"}),
        ("05-11-2025", {"creation_time": "2025-11-05T13:30:00Z"}),
        ("ZOOM0001", {"date": "2025-11-05", "creation_time": "14:30:00"}),
        ("ZOOM0001", {"date": "2025:11:05", "creation_time": "14-30-00"}),
        ("IMG", {"com.apple.quicktime.creationdate": "2025-11-05T05:30:00-0800", "creation_time": "2026-01-01T00:00Z"}),
        ("memo", {"date": "2025", "creation_time": "2025-11-05T13:30:00Z"}),
    ],
)
def test_tags_give_the_start_even_if_they_tell_the_end(tmp_path, name, tags):
    began, _ = recording_time(touched(tmp_path / f"{name}.m4a"), {}, AudioInfo(120, 1, tags, False), BERLIN)
    assert shown(began, BERLIN) == "2025-11-05T14:30:00+01:00"


def began(home, chunk_id):
    return shown(home.ledger.chunk(chunk_id).started_at, home.zone)[:16]


def stored_by_earlier_release(home, path, started_at, time_from):
    with home.raw.staging() as staged:
        staged.write_bytes(path.read_bytes())
        metadata = {"source": "import", "started_at": started_at, "time_from": time_from}
        return accept_chunk(home, staged, sha256_of(staged), metadata)[0]


@pytest.mark.parametrize(
    ("started_at", "time_from", "after"),
    [
        ("2026-01-01T09:00:00+07:00", "its modification time", "2025-11-05T14:30"),
        ("2025-11-05T02:30:00+07:00", "its name", "2025-11-05T14:30"),
        ("2025-11-05T14:30:00+01:00", "its name", "2025-11-05T20:30"),
        ("2026-01-01T09:00:00+07:00", "--at", "2026-01-01T09:00"),
    ],
)
def test_importing_again_mends_only_a_time_that_was_guessed_or_misread(home, tmp_path, started_at, time_from, after):
    path = tone(tmp_path / "2025-11-05 at 2.30.00 p.m..wav")
    chunk_id = stored_by_earlier_release(home, path, started_at, time_from)
    assert (take(home, path).chunk_ids, began(home, chunk_id), home.ledger.counts()[0]) == ([chunk_id], after, 1)


def test_a_copy_under_another_name_moves_nothing_but_the_owner_does(home, client, lifelog, tmp_path):
    (chunk_id,) = take(home, path := tone(tmp_path / "2025-11-05 14.30.00.wav")).chunk_ids
    back_up(home, tmp_path / "backup")
    take(home, copy := path.rename(tmp_path / "2025-12-24 10.00.00.wav"))
    assert began(home, chunk_id) == "2025-11-05T14:30"
    import_file(home, copy, Options(BERLIN))
    assert began(home, chunk_id) == "2025-12-24T16:00"
    lifelog("import", copy, "--at", "2025-10-01 08:00", "--no-sync")
    assert began(home, chunk_id) == "2025-10-01T08:00"
    reply = client.put(f"/api/episodes/{chunk_id}-0/time", json={"started_at": "2025-10-02T08:00"})
    assert reply.json() == {"recordings": [{"id": chunk_id, "started_at": "2025-10-02T08:00:00+07:00"}]}
    take(home, copy)
    back_up(home, tmp_path / "backup")
    restore(other := Home(tmp_path / "other"), tmp_path / "backup")
    assert began(other, chunk_id) == began(home, chunk_id) == "2025-10-02T08:00"

    forget(chosen(home, since="2025-09-01", until="2025-09-01"))
    assert "forgotten" in lifelog.fails("retime", chunk_id, "2025-09-01 10:00")
    assert "no recording" in lifelog.fails("retime", "0" * 15, "2025-09-02 10:00")
