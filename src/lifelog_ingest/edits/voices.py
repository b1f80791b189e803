"""The owner's decisions about voices. A voice is given by its id or its name."""

import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path

from lifelog_core.errors import LifelogError, NotFoundError, TooLargeError
from lifelog_resources.audio_files.decoding import probe
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.speech.episode_lookup import spoken_episode
from lifelog_resources.speech.tables import SPEAKER_TURNS, SpeakerTurn
from lifelog_resources.storage.stamps import ALL_TIME
from lifelog_resources.voices.decisions import ENROLLED, IGNORED, MERGED, NAMED, DecidedVoices, Sample, folded
from lifelog_resources.voices.keys import ME, label_of
from lifelog_resources.voices.table import VOICES, stored_voices

_LONGEST_NAME = 80
_LONGEST_ENROLMENT = 600


def checked_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= _LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise LifelogError(f"A name has 1 to {_LONGEST_NAME} characters, and no control characters")
    return name


def _naming(name: str | None, me: bool) -> dict[str, str]:
    """The fields of a decision that say whose a voice is."""
    if name is not None and folded(name) == ME:
        name, me = None, True
    if name is None and not me:
        raise LifelogError("Give the voice a name, or say that it is your own")
    return ({"into": ME} if me else {}) | ({} if name is None else {"name": checked_name(name)})


def _new_voice() -> str:
    return secrets.token_hex(4)


def enroll(home: Home, path: Path, name: str | None = None, *, me: bool = False) -> str:
    """Learn a voice from a recording of it alone, which is kept. Returns the voice's id."""
    from lifelog_resources.speech.voice_model import VoiceModel
    from lifelog_resources.voices.enrolment import print_of_recording

    naming = _naming(name, me)
    home.shared(VoiceModel)
    try:
        if probe(path).seconds > _LONGEST_ENROLMENT:
            raise TooLargeError(f"it is longer than {_LONGEST_ENROLMENT // 60} minutes: about 30 s is enough")
        print_of_recording(home, path)
    except LifelogError as error:
        raise type(error)(f"{path.name}: {error}") from None
    return _decide(home, ENROLLED, _new_voice(), (), sha256=home.raw.add(path), **naming)


def name_voice(home: Home, voice: str, name: str | None = None, *, me: bool = False) -> str:
    """A name that another voice already has makes the two one."""
    found, samples = _found(home, voice)
    return _decide(home, NAMED, found, samples, **_naming(name, me))


def name_speaker(home: Home, episode_id: str, speaker: str, name: str | None = None, *, me: bool = False) -> str:
    """Say who one episode's speaker is, whatever voice it was matched to. `speaker` is as shown, or its number."""
    naming = _naming(name, me)
    day, episode = spoken_episode(home, episode_id)
    turns = [turn for turn in home.days.read(SPEAKER_TURNS, day) if turn.episode_id == episode.id]
    names, wanted = Names(home), {folded(speaker), folded(f"Speaker {speaker}")}
    shown = {key: names.speaker(key) for key in dict.fromkeys(turn.speaker for turn in turns)}
    keys = [key for key in shown if wanted & {folded(shown[key]), folded(label_of(key)), key}]
    if not keys:
        raise NotFoundError(
            f"That episode has no speaker {speaker[:80]!r}. It has: {', '.join(shown.values()) or 'none'}"
        )
    samples = [sample for key in keys for sample in _samples(home, [turn for turn in turns if turn.speaker == key])]
    prints = list({turn.print_key for turn in turns if turn.speaker in keys})
    if len(home.memo.get(prints)) < len(prints):
        home.stamps.invalidate([SPEAKER_TURNS.name], [day])
    return _decide(home, NAMED, _new_voice(), samples, speakers=keys, **naming)


def name_numbered_speaker(home: Home, key: str, name: str) -> str:
    """Say who a numbered speaker of an imported transcript is. With no sound, the name holds only there."""
    return _decide(home, NAMED, _new_voice(), (), speakers=[key], **_naming(name, False))


def _samples(home: Home, turns: Sequence[SpeakerTurn]) -> list[Sample]:
    """A speaker's longest turn, and the samples of earlier decisions in its turns, which this one overrules."""
    longest = max(turns, key=lambda turn: turn.end - turn.start)
    earlier = [
        sample
        for voice in DecidedVoices.of(home).all()
        for sample in voice.samples
        for turn in turns
        if (turn.chunk_id, turn.track) == (sample.chunk_id, sample.track)
        and turn.start <= (sample.start + sample.end) / 2 < turn.end
    ]
    return list(dict.fromkeys([Sample(longest.chunk_id, longest.track, longest.start, longest.end), *earlier]))


def merge_voices(home: Home, voice: str, into: str) -> str:
    """Two voices are one person's. The second one's name holds, if it has one."""
    (first, samples), (second, more) = _found(home, voice), _found(home, into)
    if first == second:
        raise LifelogError("Those are already one voice")
    return _decide(home, MERGED, first, [*samples, *more], into=second)


def ignore_voice(home: Home, voice: str) -> str:
    """Never offer this voice for naming. It loses any name that it had."""
    found, samples = _found(home, voice)
    if found == ME:
        raise LifelogError("Your own voice cannot be ignored")
    return _decide(home, IGNORED, found, samples)


def rescan(home: Home, since: date | None = None) -> int:
    """Have the next sync match these days' speakers again, making the prints that were deleted. Counts the days."""
    days = home.days.days(SPEAKER_TURNS, since)
    home.stamps.invalidate([SPEAKER_TURNS.name], days)
    home.stamps.invalidate([VOICES.name], [ALL_TIME])
    return len(days)


def voice_called(home: Home, name: str) -> str:
    """The id of the voice with this name. A name that is new gets a voice with no print yet."""
    if folded(name) == ME:
        return ME
    known = DecidedVoices.of(home).named(name)
    return known.id if known else _decide(home, NAMED, _new_voice(), (), name=checked_name(name))


def _found(home: Home, voice: str) -> tuple[str, Sequence[Sample]]:
    """A voice's id, and the samples that a first decision on it must hold."""
    decided, wanted = DecidedVoices.of(home), folded(voice).removeprefix("voice ")
    if known := decided.named(voice) or decided.get(wanted):
        return known.id, ()
    if wanted == ME:
        return ME, ()
    if heard := next((stored for stored in stored_voices(home) if stored.id == wanted), None):
        return heard.id, heard.samples
    raise NotFoundError(f"No voice has the id or name {voice[:80]!r}")


def _decide(home: Home, kind: str, voice: str, samples: Sequence[Sample], **fields: object) -> str:
    home.decide(kind, voice=voice, samples=[asdict(sample) for sample in samples], **fields)
    decided = DecidedVoices.of(home).get(voice)
    return decided.id if decided else voice
