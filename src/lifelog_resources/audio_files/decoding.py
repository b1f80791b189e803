"""Reading audio files: how long they are, and their sound at 16 kHz, a block at a time."""

from __future__ import annotations

import contextlib
import io
import itertools
import wave
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from lifelog_core.errors import LifelogError

if TYPE_CHECKING:  # FFmpeg takes 15 MB, so each function imports it, and an idle service holds none.
    import av
    from av.audio.stream import AudioStream
    from av.container import InputContainer

RATE = 16_000
MAX_SECONDS = 48 * 3600
Samples = NDArray[np.float32]

# FFmpeg also reads playlists, which open whatever files and addresses they name.
_FORMATS = "aac,ac3,aiff,amr,asf,avi,caf,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav,wv"
_BLOCK = 30 * RATE


class UnreadableAudioError(LifelogError):
    """The file holds no sound that can be decoded."""


@dataclass(frozen=True, slots=True)
class AudioInfo:
    seconds: float
    channels: int
    tags: dict[str, str]
    """The container's and the sound track's, with their keys in lower case."""
    is_video: bool


@contextlib.contextmanager
def opened_container(path: Path) -> Iterator[InputContainer]:
    import av

    try:
        # Given an open file, FFmpeg cannot take a colon in its name for a protocol.
        file = path.open("rb")
    except FileNotFoundError:
        raise UnreadableAudioError("the audio file is missing") from None
    with file:
        if not path.stat().st_size:
            raise UnreadableAudioError("the file is empty")
        try:
            options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}
            container = av.open(file, "r", container_options=options, metadata_errors="replace")
        except (av.FFmpegError, OSError):
            raise UnreadableAudioError("not audio in a known format, or cut off before its index") from None
        with container:
            yield container


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, AudioStream]]:
    with opened_container(path) as container:
        if not container.streams.audio:
            raise UnreadableAudioError("the file has no sound track")
        if container.streams.audio[0].codec_context is None:
            raise UnreadableAudioError("the sound track's codec is unknown")
        yield container, container.streams.audio[0]


def tags_of(container: InputContainer, stream: av.stream.Stream) -> dict[str, str]:
    return {key.lower(): value.strip() for key, value in (stream.metadata | container.metadata).items()}


def _is_video(container: InputContainer) -> bool:
    return any(not video.disposition & video.disposition.attached_pic for video in container.streams.video)


def silent_video(path: Path) -> AudioInfo | None:
    """The length and tags of a video with no sound track. None for any other file."""
    with contextlib.suppress(UnreadableAudioError), opened_container(path) as container:
        if _is_video(container) and not container.streams.audio:
            return AudioInfo((container.duration or 0) / 1e6, 0, tags_of(container, container.streams.video[0]), True)
    return None


def _packets(container: InputContainer, stream: AudioStream) -> Iterator[av.Packet[AudioStream]]:
    import av

    with contextlib.suppress(av.FFmpegError):  # A file that was cut off gives what it holds.
        yield from container.demux(stream)


def _frames(packet: av.Packet[AudioStream]) -> list[av.AudioFrame]:
    import av

    try:
        return list(packet.decode())
    except av.FFmpegError:
        return []


def probe(path: Path) -> AudioInfo:
    """An audio file's length, channels and tags.

    The length is summed over the packets, since ADTS and streamed WebM headers give a guess or nothing.
    """
    with _opened(path) as (container, stream):
        ticks, channels = 0, 0
        for packet in _packets(container, stream):
            ticks += packet.duration or 0
            if not channels and (frames := _frames(packet)):
                channels = frames[0].layout.nb_channels
        tags, is_video = tags_of(container, stream), _is_video(container)
        seconds = float(ticks * (stream.time_base or 0))
        # Matroska counts in milliseconds, and the rounding of each packet's length adds up.
        rounded = (stream.time_base or 1) * stream.rate > 1.5
    if not channels:
        raise UnreadableAudioError("none of its sound can be decoded")
    if seconds <= MAX_SECONDS and (rounded or not seconds):
        seconds = _counted_seconds(path)
    if seconds > MAX_SECONDS:
        raise UnreadableAudioError(f"it is longer than {MAX_SECONDS // 3600} hours: split it")
    return AudioInfo(round(seconds, 3), channels, tags, is_video)


def _counted_seconds(path: Path) -> float:
    with _opened(path) as (container, stream):
        return sum(frame.samples / frame.rate for packet in _packets(container, stream) for frame in _frames(packet))


def decode(path: Path, channels: int = 1) -> Iterator[Samples]:
    """Blocks of about 30 s, shaped (channels, samples). One channel is the mix of all."""
    with _opened(path) as (container, stream):
        held: list[Samples] = []
        size, total = 0, 0
        for block in _resampled(_sound(container, stream), channels):
            held.append(block)
            size += block.shape[1]
            total += block.shape[1]
            if size >= _BLOCK:
                yield np.nan_to_num(np.concatenate(held, axis=1), copy=False, posinf=1, neginf=-1)
                held, size = [], 0
        if held:
            yield np.nan_to_num(np.concatenate(held, axis=1), copy=False, posinf=1, neginf=-1)
        if not total:
            raise UnreadableAudioError("none of its sound can be decoded")


def _sound(container: InputContainer, stream: AudioStream) -> Iterator[av.AudioFrame | float]:
    """Frames, and for a damaged packet its seconds, so that what follows keeps its time."""
    import av

    for packet in _packets(container, stream):
        try:
            yield from packet.decode()
        except av.FFmpegError:
            yield min(float((packet.duration or 0) * (stream.time_base or 0)), 1.0)


def _resampled(sound: Iterable[av.AudioFrame | float], channels: int) -> Iterator[Samples]:
    import av

    resampler, shape = None, None
    for frame in sound:
        if isinstance(frame, float):
            yield np.zeros((channels, round(frame * RATE)), np.float32)
            continue
        # A phone that changes microphone may change rate within one ADTS file.
        if shape != (now := (frame.format.name, frame.layout.name, frame.rate)):
            yield from _arrays(resampler.resample(None) if resampler else [])
            resampler, shape = av.AudioResampler("fltp", "mono" if channels == 1 else "stereo", RATE), now
        assert resampler
        frame.pts = None
        yield from _arrays(resampler.resample(frame))
    yield from _arrays(resampler.resample(None) if resampler else [])


def _arrays(frames: list[av.AudioFrame]) -> Iterator[Samples]:
    for frame in frames:
        yield np.array([np.frombuffer(bytes(plane), np.float32, frame.samples) for plane in frame.planes])


def high_passed(blocks: Iterable[Samples], channels: int, hertz: int) -> Iterator[Samples]:
    """The blocks of `decode` with low frequencies removed, at 24 dB an octave."""
    import av.filter

    graph, layout = av.filter.Graph(), "mono" if channels == 1 else "stereo"
    source = graph.add_abuffer(sample_rate=RATE, format="fltp", layout=layout, time_base=Fraction(1, RATE))
    stages = [graph.add("highpass", f"frequency={hertz}:width={quality}") for quality in (0.541, 1.307)]
    graph.link_nodes(source, *stages, graph.add("abuffersink")).configure()
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(block, format="fltp", layout=layout)
        frame.rate = RATE
        graph.push(frame)
        yield from _arrays([cast(av.AudioFrame, graph.pull())])


def excerpt(path: Path, start: float, seconds: float) -> Samples:
    """Mono sound for listening to. It seeks, so it is quick anywhere in a long file, and may be some ms off."""
    import av

    with _opened(path) as (container, stream):
        origin = float((stream.start_time or 0) * (stream.time_base or 0))
        if start:
            with contextlib.suppress(av.FFmpegError):
                container.seek(int((origin + max(start - 1, 0)) * av.time_base))
        sound = itertools.dropwhile(
            lambda frame: isinstance(frame, float) or (frame.time or 0) - origin < start - 0.01,
            _sound(container, stream),
        )
        blocks, size = [np.zeros(0, np.float32)], 0
        for block in _resampled(sound, 1):
            blocks.append(block[0])
            if (size := size + block.shape[1]) >= seconds * RATE:
                break
    return np.nan_to_num(np.concatenate(blocks)[: round(seconds * RATE)])


class AudioReader:
    """Cuts spans from one file, in one pass while they are asked for in order. Seeking is inexact in ADTS and MP3."""

    def __init__(self, path: Path, channels: int = 1) -> None:
        self._path, self._channels = path, channels
        self._rewind()

    def _rewind(self) -> None:
        self._blocks = decode(self._path, self._channels)
        self._held: Samples = np.zeros((self._channels, 0), np.float32)
        self._at = 0

    def cut(self, start: float, end: float, channel: int = 0) -> Samples:
        """Shorter than asked for if the file ends first."""
        first, last = max(round(start * RATE), 0), max(round(end * RATE), 0)
        if first < self._at:
            self._rewind()
        while self._at + self._held.shape[1] < last and (block := next(self._blocks, None)) is not None:
            spent = min(max(first - self._at - _BLOCK, 0), self._held.shape[1])
            self._held = np.concatenate([self._held[:, spent:], block], axis=1)
            self._at += spent
        return self._held[channel, first - self._at : last - self._at].copy()


def wav_bytes(samples: Samples) -> bytes:
    """A mono 16-bit WAV file."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return buffer.getvalue()
