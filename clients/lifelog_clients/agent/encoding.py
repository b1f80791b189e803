"""Turns finished `.pcm` chunks into `.m4a`. Run as a module, with their paths."""

import json
import os
import sys
from pathlib import Path

import av
import numpy as np

from lifelog_clients.agent.platforms import RATE


def encode(raw: Path) -> None:
    metadata = json.loads(raw.with_suffix(".json").read_text())
    channels = len(metadata.get("channels", ["mic"]))
    layout = "stereo" if channels == 2 else "mono"
    samples = np.fromfile(raw, "<i2", raw.stat().st_size // (2 * channels) * channels)
    frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout=layout)
    frame.sample_rate, frame.pts = RATE, 0
    draft = raw.with_suffix(".draft")
    with av.open(str(draft), "w", format="mp4") as container:
        container.metadata["comment"] = metadata["client_id"]  # Or two silent chunks would be the same bytes.
        # Joint stereo would let each side's words leak into the other's channel.
        stream = container.add_stream("aac", RATE, {"aac_ms": "0", "aac_is": "0"}, layout=layout)
        stream.bit_rate = 32_000 * channels
        container.mux([*stream.encode(frame), *stream.encode(None)])
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(raw.with_suffix(".m4a"))
    raw.unlink()


if __name__ == "__main__":
    for name in sys.argv[1:]:
        encode(Path(name))
