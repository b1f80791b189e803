"""What is kept of a voice, its prints and a clip, and for how long."""

import contextlib
import functools
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

import numpy as np

from lifelog_assets.speech.heard import HeardSpeaker
from lifelog_core.days import now
from lifelog_resources.audio import RATE, UnreadableAudioError, wav_bytes
from lifelog_resources.files import replacing
from lifelog_resources.home import Home
from lifelog_resources.memo import memo_key
from lifelog_resources.speech.sound import Sound
from lifelog_resources.voices.decisions import Sample
from lifelog_resources.voices.keys import PRINT
from lifelog_resources.voices.table import clip_folder

_CLIP_SECONDS = 6


class Keeping:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._since = now() - timedelta(days=home.settings.unnamed_voice_days)
        self._recent = functools.cache(self._is_recent)

    def _is_recent(self, chunk_id: str) -> bool:
        """An old recording counts from its import, which leaves the owner time to name its voices."""
        chunk = self._home.ledger.chunk(chunk_id)
        if not chunk or not (path := self._home.raw.path(chunk.sha256)).exists():
            return False
        return max(chunk.ended_at.timestamp(), path.stat().st_mtime) > self._since.timestamp()

    def lately_heard(self, speakers: Sequence[HeardSpeaker]) -> bool:
        return any(one.last_heard > self._since or self._recent(one.longest[0].chunk_id) for one in speakers)

    def delete_old_prints(self, kept: Collection[str]) -> None:
        """Those that an earlier model or diarizer left behind go too."""
        listed = self._home.memo.listed(PRINT)
        self._home.memo.drop([key for key, chunk_id in listed if key not in kept and not self._recent(chunk_id)])


def clip_name(home: Home, samples: Sequence[Sample]) -> str:
    """It follows the sound, so a clip is cut again if its chunk's file changes."""
    chunks = [home.ledger.chunk(sample.chunk_id) for sample in samples]
    return f"{memo_key([chunk and chunk.sha256 for chunk in chunks], [repr(sample) for sample in samples])}.wav"


def keep_clips(home: Home, wanted: Mapping[str, Sequence[Sample]]) -> None:
    folder, sound = clip_folder(home), Sound(home)
    for path in folder.glob("*.wav"):
        if path.name not in wanted:
            path.unlink()
    for name, samples in wanted.items():
        if not (folder / name).exists():
            with contextlib.suppress(UnreadableAudioError), replacing(folder / name) as draft:
                draft.write_bytes(_clip(home, sound, samples))


def _clip(home: Home, sound: Sound, samples: Sequence[Sample]) -> bytes:
    clip = np.zeros(0, np.float32)
    for sample in samples:
        if (left := _CLIP_SECONDS - len(clip) / RATE) > 0 and (chunk := home.ledger.chunk(sample.chunk_id)):
            start = max((sample.start + sample.end - left) / 2, sample.start)  # The edges may hold another voice.
            clip = np.concatenate([clip, sound.cut(chunk.sha256, sample.track, start, min(start + left, sample.end))])
    return wav_bytes(clip)
