"""Imported files join only in one recorder's sequence, a copy is heard once, and a recording can be moved."""

import os
from datetime import UTC, datetime, timedelta

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st
from talking import GARDEN, MARKET, WINDOW, episodes, heard_in, say, talk, wav
from traces import holders

from lifelog_assets.speech.sequences import sequences_of
from lifelog_core.records import Chunk
from lifelog_ingest.edits.corrections import correct_words, undo_correction
from lifelog_maintenance.forgetting.operations import chosen, forget
from lifelog_recall.search import search
from lifelog_resources.audio_files.decoding import RATE

NOON = datetime(2026, 3, 2, 5, tzinfo=UTC)
UNDATED = "its modification time"


def file(name, second, seconds=60, recorder="a", time_from="its name", source="import"):
    metadata = {"recorder": recorder, "time_from": time_from}
    return Chunk(name, name, None, source, NOON + timedelta(seconds=second), seconds, metadata)


@pytest.mark.parametrize(
    ("second", "joins"),
    [
        (file("b", 60), True),
        (file("b", 200), True),
        (file("b", 61, time_from=UNDATED), True),
        (file("b", 200, time_from=UNDATED), False),
        (file("b", 30), False),
        (file("b", 60, recorder="other"), False),
        (file("b", 60, source="phone"), False),
    ],
)
def test_file_joins_the_one_before_only_in_one_recorders_sequence(second, joins):
    assert (len(set(sequences_of([file("a", 0), second]).values())) == 1) == joins


@given(st.lists(st.tuples(st.floats(1, 3000), st.floats(0, 0.4)), min_size=1, max_size=8))
def test_memos_that_were_copied_together_never_join(memos):
    files = [file(str(n), copied - seconds, seconds, time_from=UNDATED) for n, (seconds, copied) in enumerate(memos)]
    assert len(set(sequences_of(files).values())) == len(files)


def video(path, samples):
    with av.open(str(path), "w") as out:
        sound = out.add_stream("aac", rate=RATE, layout="mono")
        picture = out.add_stream("mpeg4", rate=1, width=16, height=16)
        out.mux([*picture.encode(av.VideoFrame(16, 16, "yuv420p")), *picture.encode(None)])
        frame = av.AudioFrame.from_ndarray(samples[None].astype("float32"), "fltp", "mono")
        frame.rate, frame.pts = RATE, 0
        out.mux([*sound.encode(frame), *sound.encode(None)])


@pytest.mark.slow
@pytest.mark.usefixtures("no_speakers")
def test_memos_stay_apart_and_one_is_moved_and_forgotten_alone(home, lifelog, tmp_path, model_calls):
    (folder := tmp_path / "memos").mkdir()
    for number, sentence in enumerate((GARDEN, MARKET, WINDOW)):
        wav(folder / f"memo {number}.wav", talk(say(sentence)))
    video(folder / "memo 2.mp4", talk(say(WINDOW)))
    for path in folder.iterdir():
        os.utime(path, (NOON.timestamp(),) * 2)
    lifelog("import", folder)
    ids = {tuple(heard_in(episode)): episode["episode_id"] for episode in episodes(lifelog)}
    assert set(ids) == {(GARDEN,), (MARKET,), (WINDOW,), ()}
    assert sorted(episode["kind"] for episode in episodes(lifelog)) == ["conversation"] * 3 + ["image"]

    forget(chosen(home, episode=ids[WINDOW,]))
    assert (holders(home.root, "kitchen"), home.ledger.counts()[0]) == ([], 2)
    correct_words(home, moved := ids[GARDEN,], 1, "Quokkas need water")
    model_calls["whisper"].clear()
    lifelog("retime", moved, "2026-02-01 08:00")
    shown = lifelog.json("show", moved)
    assert (shown["episode_id"], shown["started_at"][:16]) == (moved, "2026-02-01T08:00")
    assert [heard_in(episode) for episode in episodes(lifelog)[1:]] == [[MARKET]]
    hits = [hit for hit in search(home, "Quokkas").passages if hit.episode_id == moved]
    assert ([turn.ts[:10] for hit in hits for turn in hit.turns if "Quokkas" in turn.text], model_calls["whisper"]) == (
        ["2026-02-01"],
        [],
    )

    undo_correction(home, home.ledger.decisions("words_corrected")[0].id)
    assert heard_in(lifelog.json("show", moved)) == [GARDEN]
    forget(chosen(home, episode=moved))
    assert (holders(home.root, "children"), home.ledger.counts()[0]) == ([], 1)
