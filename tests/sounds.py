"""Audio files made on the spot. They hold a tone, so no speech model has work to do."""

import av
import numpy as np

_CODECS = {
    "m4a": ("ipod", "aac"),
    "aac": ("adts", "aac"),
    "mp3": ("mp3", "libmp3lame"),
    "wav": ("wav", "pcm_s16le"),
    "flac": ("flac", "flac"),
    "ogg": ("ogg", "flac"),
    "opus": ("ogg", "libopus"),
    "webm": ("webm", "libopus"),
    "mp4": ("mp4", "aac"),
}
FORMATS = tuple(_CODECS)


def tone(path, seconds=2.0, pitch=440, **tags):
    container, codec = _CODECS[path.suffix[1:].lower()]
    samples = (np.sin(np.arange(int(seconds * 16000)) * 2 * np.pi * pitch / 16000) * 8000).astype(np.int16)
    with av.open(str(path), "w", container) as out:
        out.metadata.update(tags)
        sound = out.add_stream(codec, rate=16000, layout="mono")
        if container == "mp4":
            video = out.add_stream("mpeg4", rate=1, width=16, height=16)
            out.mux([*video.encode(av.VideoFrame(16, 16, "yuv420p")), *video.encode(None)])
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
        frame.rate, frame.pts = 16000, 0
        out.mux([*sound.encode(frame), *sound.encode(None)])
    return path
