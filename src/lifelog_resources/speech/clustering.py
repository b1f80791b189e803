"""Grouping voice prints into speakers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifelog_resources.speech.voice_model import Print


def cluster(prints: Print, starts: NDArray[Any], seconds: NDArray[Any], alike: float) -> NDArray[np.intp]:
    """A label for each slice of one recording."""
    return np.array(link(prints, seconds, np.arange(len(prints)), alike))


def link(prints: Print, seconds: NDArray[Any], blocks: NDArray[Any], alike: float) -> list[int]:
    """Average linkage, weighted by time. Speakers that the diarizer told apart in one block stay apart."""
    likeness = (prints @ prints.T).astype(np.float64)
    likeness[blocks[:, None] == blocks[None, :]] = -np.inf
    weights, labels = seconds.astype(np.float64) + 1e-6, np.arange(len(prints))
    while True:
        kept, gone = divmod(int(likeness.argmax()), len(prints))
        if likeness[kept, gone] < alike:
            return labels.tolist()
        merged = (weights[kept] * likeness[kept] + weights[gone] * likeness[gone]) / (weights[kept] + weights[gone])
        likeness[kept], likeness[:, kept] = merged, merged
        likeness[gone], likeness[:, gone] = -np.inf, -np.inf
        weights[kept] += weights[gone]
        labels[labels == gone] = kept
