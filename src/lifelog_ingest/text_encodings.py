"""Opening a text file in whichever encoding it was saved."""

from pathlib import Path
from typing import TextIO

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = (*(f"cp{number}" for number in range(1250, 1259)), "cp932", "cp949", "gb18030", "big5")
_SAMPLE_BYTES = 2**20
_HIGH_BYTES = bytes(range(0x80, 0x100))
UTF_8 = "utf-8-sig"


def encoding_of(path: Path) -> str:
    """The file's encoding, judged by its first megabyte. What is not text is given as UTF-8."""
    import chardet

    with path.open("rb") as file:
        found = chardet.detect(
            file.read(_SAMPLE_BYTES).rstrip(_HIGH_BYTES),  # It may end in half a letter.
            max_bytes=_SAMPLE_BYTES,
            include_encodings=(*_UNICODE, *_CODE_PAGES),
            compat_names=False,
            no_match_encoding="utf-8",
        )
    name = found["encoding"] or "ascii"
    return UTF_8 if name in ("ascii", "utf-8") else name


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    return path.open(encoding=encoding or encoding_of(path), errors="replace")


def is_garbled(path: Path) -> bool:
    """Whether some of its letters may be misread: it is damaged, or in a code page, which can only be guessed."""
    encoding = encoding_of(path)
    with path.open(encoding=encoding if encoding in _UNICODE else UTF_8) as file:
        try:
            while file.read(2**20):
                pass
        except UnicodeError:
            return True
    return False
