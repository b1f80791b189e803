"""The labels at the start of a chat's turn which say that its words are not the sender's own."""

import re

IMAGE, CONTACT = "[image]", "[contact]"
_FORWARDED = re.compile(r"\[(?:forwarded|(?:forwarded|shared) from [^\]\n]{1,200})\]", re.IGNORECASE)


def forward_label(author: str) -> str:
    """What an importer puts before the text of a forwarded message. `author` is empty if the export does not say."""
    name = " ".join(author.replace("[", "(").replace("]", ")").split())[:200]
    return f"[forwarded from {name}]" if name else "[forwarded]"


def forward_label_in(text: str) -> str:
    return found[0] if (found := _FORWARDED.match(text)) else ""


def is_own_words(text: str) -> bool:
    """False for a forwarded message, the text in a photo, and a shared contact."""
    return not (forward_label_in(text) or text.startswith((IMAGE, CONTACT)))
