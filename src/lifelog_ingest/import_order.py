"""The order in which a folder's or an archive's files are read."""

from collections.abc import Iterable
from pathlib import Path

from lifelog_ingest.importers.recordings import SUFFIXES

_PICTURES = frozenset({".avif", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tgs", ".tif", ".tiff", ".webp"})


def is_media(path: Path) -> bool:
    """Whether it is named as a picture, sound or video is."""
    return path.suffix.lower() in SUFFIXES or path.suffix.lower() in _PICTURES


def in_import_order(paths: Iterable[Path]) -> list[Path]:
    """Media come last, so that a chat has by then claimed those that were sent in it."""
    return sorted(paths, key=is_media)
