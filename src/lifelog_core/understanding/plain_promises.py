"""Promises in their plainest form, which the fitted model can miss when their subject is new to it."""

import re
from datetime import date

from lifelog_core.understanding import cues
from lifelog_core.understanding.due_dates import due_in
from lifelog_core.understanding.passages import Passage
from lifelog_core.words import plain

_I = "(?:anh|chi|em|con|chau|chu|bac|toi|minh|to)"
_I_WILL = re.compile(rf"(?:^|[.,!]\s+)(?:i['’]?ll|i will|{_I} se|(?:ngay )?mai {_I}(?: se)?) (?!(?:not|khong|ko|k)\b)")
_ERRAND, _HEDGE, _CHATTER = (cues.NAMES.index(name) for name in ("errand", "hedge", "chatter"))


def is_plain_promise(passage: Passage, said_on: date) -> bool:
    """Whether one of its sentences says "I will", an errand and a day, and neither asks nor hedges."""
    if _ERRAND not in passage.cues or _HEDGE in passage.cues:
        return False
    return any(_is_plain(part, said_on) for part in (passage, *passage.sentences()))


def _is_plain(passage: Passage, said_on: date) -> bool:
    if _ERRAND not in passage.cues or _HEDGE in passage.cues or _CHATTER in passage.cues or "?" in passage.text:
        return False
    return bool(_I_WILL.search(plain(passage.text)) and due_in(passage.text, said_on))
