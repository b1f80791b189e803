"""Whether a chat message asks its reader for an answer, and whom. People often leave out the question mark."""

import re
from collections.abc import Iterable

from lifelog_core.understanding.details.patterns import any_of, lenient
from lifelog_core.words import plain

_READ_CHARACTERS = 2000
_LINK = re.compile(r"\w+://\S+")
_TAG = any_of(r"(?:right|isn't it|huh|eh|you know|guess what|really|seriously|can you believe [^?]{0,40})\?+")
_ACKNOWLEDGING = any_of(
    "ok(?:ay|e|ie)?|k+|sure|yes|yeah|yep|great|cool|nice|thanks?|you|thx|got it|noted|lol|(?:ha)+",
    "dạ|vâng|ừ|ừm|uh|ờ|được|rồi|nhé|nha|ạ|cảm ơn|anh|chị|em|con",
)
_NEVER_MIND = any_of("nvm|never ?mind|ignore (?:that|me)|found it|thôi khỏi|khỏi cần|(?:thấy|tìm ra) rồi")
_ADDRESS = "(?:anh|a|chị|chi|em|chú|cô|bạn|hey|hi)"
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
        r"(?<! cũng)(?<! vẫn)(?<! thì)(?<! là)(?<!\d)(?<!^ok)(?<!^em)(?<!^con)(?<!^anh) (?:không"
        r"|ko|k|hông|chưa|hả|(?:gì|đâu|sao|nào|nhiêu) (?:vậy|thế|đấy|rồi)"
        r"|khi nào|bao giờ|mấy giờ|bao nhiêu|thế nào)(?: (?:ạ|vậy"
        r"|thế|nhỉ|anh|chị|em|con|bạn|cậu|ta|ơi)){0,2} *(?:$|[.!\n])"
        r"|\b(?:báo|nhắn|gọi) lại (?:cho )?(?:em|anh|chị|mình|tớ|mẹ|bố)\b|\b(?:xác nhận|trả lời) (?:giúp|giùm|dùm)\b"
    ),
    re.IGNORECASE,
)


def asks_something(text: str) -> bool:
    text = _TAG.sub("", _LINK.sub("", text[:_READ_CHARACTERS]))
    return "?" in text or "？" in text or bool(_ENGLISH.search(text) or _VIETNAMESE.search(text))


def is_mere_reply(text: str) -> bool:
    """Whether it only acknowledges, as "ok, thanks" does."""
    return not re.search(r"\w", _ACKNOWLEDGING.sub("", text[:_READ_CHARACTERS]))


def takes_back(text: str) -> bool:
    return bool(_NEVER_MIND.search(text[:_READ_CHARACTERS]))


def calls_by_name(text: str, names: Iterable[str]) -> bool:
    """Whether it holds one of these names, or its first or last word, and not as a part of somebody else's name.

    Without a capital, a name counts only after an `@` or a form of address, or before "ơi".
    """
    parts = {part for name in names if name.split() for part in (name, name.split()[0], name.split()[-1])}
    own_words = {word for part in parts for word in plain(part).split()} | {"i"}
    for part in parts:
        spelling = rf"(?<!\w)(@|{_ADDRESS} )?({lenient(re.escape(part.lower()))})(?!\w|['’]s)(?= (\w+)|)"
        for address, name, following in re.findall(spelling, text[:_READ_CHARACTERS], re.IGNORECASE):
            is_name = address or name[0].isupper() or plain(following) == "oi"
            if is_name and (not following.istitle() or plain(following) in own_words):
                return True
    return False
