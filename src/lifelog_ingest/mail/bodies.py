"""A mail's body, parted into the sender's own words, their signature, and what they quote or forward."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lifelog_core.masking import mask

_ATTRIBUTION = re.compile(
    r"(?:On|Vào|Ngày|Am|Le|El|\d)\b.{0,300}(?:\d:\d\d|\d{4}|@).{0,300}?"
    r"(?:wrote|writes|viết|schrieb.*|a écrit|escribió|>) ?:"
    r"|.{0,100}<\S+@\S+>,? (?:wrote|writes|(?:đã )?viết)\b.{0,60}:"
)
_DIVIDER = re.compile(
    r"[-_ ]*(?:original message|forwarded message|begin forwarded message|thư gốc|tin nhắn gốc|thư ban đầu"
    r"|(?:thư|tin nhắn) (?:đã |được )*chuyển tiếp|bắt đầu (?:thư|tin nhắn) (?:đã |được )*chuyển tiếp)[-_: ]*",
    re.IGNORECASE,
)
_FROM = re.compile(r"\*?(?:From|Từ|Người gửi|Von|De) ?:")
_HEADER = re.compile(
    r"\*?(?:From|Sent|Date|To|Cc|Subject|Reply-To|Từ|Người gửi|Đã gửi|Gửi|Ngày|Đến|Tới|Chủ đề|Tiêu đề|Von|Gesendet"
    r"|An|Betreff|De|Envoyé|Objet) ?:"
)
_RULE = re.compile(r"[-_=]{5,}")
_DEVICE = re.compile(
    r"(?i)(?:sent from (?:my|mail for|outlook|yahoo)|get outlook for|tải outlook|(?:đã |được )?gửi từ (?:iphone|ipad"
    r"|điện thoại|thiết bị|outlook|galaxy|yahoo|thư|mail))\b.{0,60}"
)
_FAREWELL = re.compile(
    r"(?i)(?:(?:thanks? (?:and|&) )?(?:best |kind |warm )?regards|best(?: wishes)?|(?:yours )?sincerely|cheers|thanks"
    r"|thank you|many thanks|trân trọng(?: cảm ơn)?|thân(?: mến| ái)?|kính thư|(?:xin )?cảm ơn)[,.!/]*"
)
_POSTSCRIPT = re.compile(r"(?i)(?:p[./]?s|t\.b|tái bút)\b")
_LIST_ITEM = re.compile(r"[-*•+|]|\d+[.)] |[\w ]{1,20}:\s")
_DECORATION = re.compile(r"<?(?:https?://|mailto:)[^\s>]+>?|\[(?:image|cid):[^\]]{0,200}\]")
_WORD = re.compile(r"[^\W_]+")
_SIGNATURE_LINES = 15
_DISTINCTIVE_WORDS = 4
_NARROWEST_WRAP, _WIDEST_WRAP = 68, 81
"""The widths at which mail programs break lines."""
_MOST_CHARACTERS_SEARCHED = 2 * 10**9
"""So that two huge mails cannot take hours."""


@dataclass(frozen=True)
class Body:
    own: str
    signature: str
    quoted: Sequence[str]
    """The lines that began with `>`, without it."""
    below: Sequence[str]
    """The lines under a header block or a divider, as Outlook quotes and as mail is forwarded."""


def parted(text: str) -> Body:
    lines = [line.rstrip() for line in unicodedata.normalize("NFC", text).splitlines()]
    own: list[str] = []
    quoted: list[str] = []
    below: list[str] = []
    at = 0
    while at < len(lines):
        line, length = lines[at], 1
        if line.startswith(">"):
            quoted.append(line.lstrip("> "))
        elif line and ((length := _attribution_length(lines, at)) or _opens_history(lines, at)):
            following = next((line for line in lines[at + max(length, 1) : at + 6] if line), "")
            if not following.startswith(">"):
                below = [line.lstrip("> \t") for line in lines[at:]]
                break
            quoted.append(" ".join(lines[at : at + max(length, 1)]))
        else:
            own.append(line)
        at += max(length, 1)
    while own and (not own[-1] or _RULE.fullmatch(own[-1]) or _DEVICE.fullmatch(own[-1])):
        own.pop()
    start = _signature_start(own)
    end = next((at for at in range(start, len(own)) if _POSTSCRIPT.match(own[at])), len(own))
    signature = "\n".join(line for line in own[start:end] if line.strip("- "))
    return Body(unwrapped([*own[:start], *own[end:]]), signature, quoted, below)


def _attribution_length(lines: Sequence[str], at: int) -> int:
    """How many lines an "On Monday, Lan wrote:" takes from here, or 0."""
    if lines[at].endswith(":"):
        return 1 if len(lines[at]) < 400 and _ATTRIBUTION.fullmatch(lines[at]) else 0
    rest = lines[at + 1] if at + 1 < len(lines) else ""
    is_wrapped = rest.endswith(":") and len(rest) + len(lines[at]) < 400 and not _ATTRIBUTION.fullmatch(rest)
    return 2 if is_wrapped and not rest.startswith("> ") and _ATTRIBUTION.fullmatch(f"{lines[at]} {rest}") else 0


def _opens_history(lines: Sequence[str], at: int) -> bool:
    """Whether an earlier mail begins here, under a divider or a block of headers.

    A ticket also has `From:`, `To:` and `Date:`, so the block must hold an address or a subject.
    """
    if not _FROM.match(lines[at]):
        return len(lines[at]) < 100 and bool(_DIVIDER.fullmatch(lines[at]))
    block = [line for line in lines[at : at + 10] if _HEADER.match(line)]
    return len(block) >= 3 and bool(re.search("@|Subject|Chủ đề|Tiêu đề|Betreff|Objet", " ".join(block)))


def _signature_start(lines: Sequence[str]) -> int:
    """Where the signature begins: at `--`, or at a farewell with a name under it. Else at the end."""
    filled = [at for at, line in enumerate(lines) if line]
    for place, at in enumerate(filled[:-1]):
        if not place or place < len(filled) - 2 * _SIGNATURE_LINES:
            continue
        if lines[at] == "--":
            return at
        if len(filled) - place <= _SIGNATURE_LINES and _FAREWELL.fullmatch(lines[at]):
            name = lines[filled[place + 1]].strip("*")
            if len(name) < 50 and (name == "--" or all(word[0].isupper() for word in _WORD.findall(name))):
                return at
    return len(lines)


def unwrapped(lines: Iterable[str]) -> str:
    """The lines as text, without the breaks that a mail program put in the middle of sentences."""
    parts, previous = [], ""
    for line in lines:
        if line or previous:
            with_next_word = len(previous) + len(line.split(" ", 1)[0])
            was_cut = line and len(previous) <= _WIDEST_WRAP and with_next_word >= _NARROWEST_WRAP
            parts += [" " if was_cut and not _LIST_ITEM.match(line) else "\n", line]
        previous = line
    return "".join(parts).strip()


def _words(text: str) -> str:
    """Text as every mail program would render it: its words, without links, case or markup."""
    return " ".join(_WORD.findall((_DECORATION.sub(" ", text) if ":" in text else text).lower()))


def is_frame(line: str) -> bool:
    """Whether a mail program wrote the line."""
    patterns = (_ATTRIBUTION.fullmatch, _DIVIDER.fullmatch, _HEADER.match, _DEVICE.fullmatch)
    return len(line) < 400 and any(matches(line) for matches in patterns)


class KnownText:
    """The stored text of the mails that a reply answers."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._lines = [words for text in texts for line in text.split("\n") if (words := _words(line))]
        self._whole_lines, self._all = set(self._lines), f" {' '.join(self._lines)} "
        self._searches_left = _MOST_CHARACTERS_SEARCHED // len(self._all)

    def _holds(self, words: str, before: str) -> bool:
        """A short line, such as an answer of "yes", is a quotation only where it stood."""
        if words in self._whole_lines:
            return True
        self._searches_left -= 1
        sought = words if words.count(" ") + 1 >= _DISTINCTIVE_WORDS else f"{before} {words}"
        return self._searches_left > 0 and f" {sought} " in self._all

    def without(self, lines: Sequence[str]) -> tuple[list[str], bool]:
        """The lines that are not stored, with their headers, and whether any line was stored."""
        kept: list[str] = []
        frame: list[str] = []
        before, any_known, at = "", False, 0
        while at < len(lines):
            length = (_attribution_length(lines, at) or 1) if lines[at] else 1
            line, at = " ".join(lines[at : at + length]), at + length
            if not (words := _words(line)):
                is_new_link, is_paragraph_break = "://" in line and not any_known, kept and not line
                if is_new_link or is_paragraph_break:
                    kept.append(line)
            elif self._holds(words, before):
                before, any_known = words, True
                frame.clear()
            elif is_frame(line) or (frame and at > 1 and lines[at - 2] and "@" in line):
                frame.append(line)  # A header, or the addresses that go on under one.
            elif self._lines and self._holds(_words(mask(line)), before):
                any_known = True
            else:
                kept += [*frame, line]
                frame.clear()
        return (kept + frame if not any_known else kept), any_known
