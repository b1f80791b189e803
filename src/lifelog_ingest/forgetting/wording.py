"""Finding forgotten words in a file that never went in whole, and is still spelled as its own format spells them."""

import contextlib
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from lifelog_core.masking import CARD, MASK
from lifelog_ingest.forgetting.erasure import Erasure

_TELLING = 8  # A shorter text, such as "ok", would match lines that are not forgotten.
_WORD = re.compile(r"\w+")
_UNREAD = re.compile("[\udc80-\udcff]")
_BREAK = re.compile(f"\n|{re.escape(MASK)}|{re.escape(CARD)}")
_JSON_TEXT = re.compile(r'"(?:[^"\\]++|\\.)*+"(\s*:)?')
_OPENS_JSON = re.compile(r'[\s\ufeff]*(?:[{"<]|\[\s*[{"]|var )')
_LABEL = re.compile(r"^\[\w+\] ")  # Such as [photo] or [Bash], which an importer put before the text.


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text))


class Wording:
    """Texts are compared by their words, since formats differ in what they escape and how they space it."""

    def __init__(self, erasure: Erasure) -> None:
        self._uids, self._names, self._named = set(erasure.events), erasure.names, erasure.named
        self._by_longest: dict[str, set[str]] = defaultdict(set)
        self._short: set[str] = set()
        self._sent = re.compile("|".join(rf"(?:^|[-–\]]\s){re.escape(one)}:\s" for one in erasure.names) or "(?!)")
        for sender, text in erasure.texts():
            self._short |= {text} if 2 < len(text) < _TELLING else set()
            for number, piece in enumerate(_BREAK.split(_LABEL.sub("", text))):
                # In a chat, a short text is told by its sender's name before it.
                words = _words(f"{sender} {piece}" if len(piece) < _TELLING and piece and not number else piece)
                if len(joined := " ".join(words)) >= _TELLING - 2 * (len(words) > 1):
                    self._by_longest[max(words, key=len)].add(f" {joined} ")

    def _is_in(self, text: str) -> bool:
        if self._named and self._named.search(text):
            return True
        joined = f" {' '.join(words := _words(text))} "
        return any(one in joined for word in set(words) for one in self._by_longest.get(word, ()))

    def _blanked(self, line: str) -> str:
        """One line of JSON may be a whole export, so only its forgotten strings go. A forgotten event goes whole."""
        found: list[str] = []

        def blank(literal: re.Match[str]) -> str:
            with contextlib.suppress(ValueError):
                text = "" if literal[1] else json.loads(literal[0], strict=False)
                found.append(text)
                if text in self._short or text in self._names or self._is_in(text):
                    return '""'
            return literal[0]

        blanked = _JSON_TEXT.sub(blank, line)
        return "" if line.count('"uid"') == 1 and not self._uids.isdisjoint(found) else blanked

    def without(self, lines: Iterable[str]) -> Iterator[str]:
        """The lines, less what is forgotten."""
        first = next(lines := iter(lines), "")
        calendar = "BEGIN:VCALENDAR" in first.upper()
        for line in _unfolded(chain([first], lines)) if calendar else chain([first], lines):
            if calendar:
                plain = re.sub(r"\r?\n[ \t]", "", line).replace("\\n", " ")
                name, _, value = plain.partition(":")
                if not (self._is_in(plain) or (name.startswith("SUMMARY") and value.strip() in self._short)):
                    yield line
                continue
            line = self._blanked(line) if _OPENS_JSON.match(line) else line
            rest = _JSON_TEXT.sub("", line) if _OPENS_JSON.match(line) and '":' in line else line
            if not (self._is_in(_UNREAD.sub(" ", rest)) or self._sent.search(rest[:200])):
                yield line


def _unfolded(lines: Iterable[str]) -> Iterator[str]:
    """A calendar cuts a long line anywhere, and goes on after a space."""
    held: list[str] = []
    for line in lines:
        if held and line[:1] not in (" ", "\t"):
            yield "".join(held)
            held.clear()
        held.append(line)
    yield "".join(held)
