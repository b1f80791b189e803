"""Words for close family, by which the owner asks for someone who is saved as "Mẹ" or "Mum"."""

import re
import unicodedata
from collections.abc import Iterator

_TITLES = (
    ("mother", "mom", "mum", "mama", "mẹ", "má"),
    ("father", "dad", "papa", "bố", "ba"),
    ("wife", "vợ"),
    ("husband", "chồng"),
    ("grandmother", "grandma", "granny", "bà ngoại", "bà nội"),
    ("grandfather", "grandpa", "grandad", "ông ngoại", "ông nội"),
)
_OWN = "(?: của)? (?:tôi|mình|tui|tớ|em)"


def kin_in(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each of the owner's relatives that a text names: the title as written, and every title that they may be saved as.

    "Lan's mother" and "mẹ Lan" are someone else's, and "ba" alone is the number three.
    """
    text = unicodedata.normalize("NFC", text)
    for titles in _TITLES:
        english = "|".join(title for title in titles if title.isascii() and title != "ba")
        vietnamese = "|".join(title for title in titles if not title.isascii() or title == "ba")
        pattern = rf"(?<!['’]s )(?<!her )(?<!his )\b({english})\b|\b({vietnamese}){_OWN}\b"
        if found := re.search(pattern, text, re.IGNORECASE):
            yield found[1] or found[2], titles
