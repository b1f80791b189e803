"""Whether a chat message asks its reader for an answer. People often leave out the question mark."""

import re
from collections.abc import Iterable

from lifelog_core.understanding.details.patterns import any_of, lenient

_READ_CHARACTERS = 2000
_LINK = re.compile(r"\w+://\S+")
_TAG = any_of(r"(?:right|isn't it|huh|eh|you know|guess what|really|seriously|can you believe [^?]{0,40})\?+")
_ENGLISH = re.compile(
    r"(?:^|[.!,\n] *)(?:(?:can|could|would|will|do|did|are"
    r"|have) (?:you|u)\b(?! believe)|(?:shall|should|can) (?:we|i)\b"
    r"|(?:what|when|where|which|who|how)(?: \w+)? (?:is|are|do"
    r"|does|did|can|should|shall|will) (?:you|u|we|i|the|your)\b)"
    r"|\b(?:let me know|lmk|get back to me|(?:please|pls|plz) (?:confirm|reply|send|call|tell|check|review|advise))\b",
    re.IGNORECASE,
)
_VIETNAMESE = re.compile(
    lenient(
        r"(?<! cũng)(?<! vẫn)(?<! thì)(?<! là) (?:không|ko|k|hông|chưa|hả|(?:gì|đâu|sao|nào|nhiêu) (?:vậy|thế|đấy|rồi)"
        r"|khi nào|bao giờ|mấy giờ|bao nhiêu|thế nào)(?: (?:ạ|vậy"
        r"|thế|nhỉ|anh|chị|em|con|bạn|cậu|ta|ơi)){0,2} *(?:$|[.!\n])"
        r"|\b(?:báo|nhắn|gọi) lại (?:cho )?(?:em|anh|chị|mình|tớ|mẹ|bố)\b|\b(?:xác nhận|trả lời) (?:giúp|giùm|dùm)\b"
    ),
    re.IGNORECASE,
)


def asks_something(text: str) -> bool:
    text = _TAG.sub("", _LINK.sub("", text[:_READ_CHARACTERS]))
    return "?" in text or "？" in text or bool(_ENGLISH.search(text) or _VIETNAMESE.search(text))


def calls_by_name(text: str, names: Iterable[str]) -> bool:
    """Whether it holds one of these names, or its first or last word, with a capital or after an `@`."""
    parts = {part for name in names if name.split() for part in (name, name.split()[0], name.split()[-1])}
    spellings = (
        rf"(?<!\w)(?:{re.escape(part[0].upper() + part[1:])}|@(?i:{re.escape(part)}))(?!\w|['’]s)" for part in parts
    )
    return any(re.search(spelling, text[:_READ_CHARACTERS]) for spelling in spellings)
