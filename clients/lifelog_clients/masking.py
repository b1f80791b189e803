"""Masking keys, passwords and card numbers: on a device before anything is queued, and again on the server.

The rules are in `shared/masking_rules.js`, which `shared/masking.js` applies in the same way. They run on RE2 here,
whose time is linear in the text whatever the pattern.
"""

import functools
import json
import re
import unicodedata
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import re2
from stdnum import luhn

MASK, CARD = "[secret]", "[card]"

_SHARED = files("lifelog_clients").joinpath("shared/masking_rules.js").read_text("utf-8")
_RULES = json.loads(_SHARED.partition("export default")[2])
_ORDINARY = frozenset(_RULES["ordinary"].split())
_DIGITS, _ISSUED = re.compile(str(_RULES["digits"])), re.compile(str(_RULES["issued"]))
_MAY_HOLD_SECRET = re2.compile(
    r"(?i)\S{16}|pass|secret|token|key|pin|cv[vc]|pw|mk|mysql|curl|://|bearer|xox|t kh|t m|\d(?:\D{0,3}\d){14}"
)
"""Most text has none of these, and is spared the rules. Whatever a rule can match must match this too."""


@functools.cache
def _secret_rules() -> list[tuple[str, Any]]:
    return [
        (rule["kind"], re2.compile(("(?i)" if rule["flags"] else "") + rule["pattern"])) for rule in _RULES["secrets"]
    ]


@functools.cache
def _any_rule() -> Any:
    """All the rules in one pattern, which tells in one pass that an address or a link is no secret."""
    options = re2.Options()
    options.never_capture = True
    options.log_errors = False  # Past its memory budget it only matches more slowly, but would say so.
    return re2.compile("|".join(f"(?:{rule.pattern})" for _, rule in _secret_rules()), options)


def _secret_in(kind: str, value: str) -> str:
    """The part of a matched value that is secret, which may be nothing."""
    if kind == "key":
        return value
    if kind == "named key":
        return "" if value.rstrip(".").isalpha() and len(value) < 20 else value.rstrip(".")
    value = value.rstrip(".,?") if kind == "said password" else value
    return "" if value.lower().rstrip("!,") in _ORDINARY or value.startswith((MASK, CARD)) else value


def _is_prose(lead: str, value: str, after: str) -> bool:
    """Whether what follows a password's label is a word of the sentence."""
    word = (value[:1].lower() + value[1:]).rstrip(".,?!;)")
    return any(
        re.fullmatch(rule["value"], word)
        and re.search(rule["lead"], lead[:200].lower())
        and re.search(rule["after"], after)
        for rule in _RULES["prose"]
    )


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for kind, rule in _secret_rules() if _any_rule().search(text) else ():
        for match in rule.finditer(text):
            start, end = match.span(next((n for n, group in enumerate(match.groups(), 1) if group), 0))
            secret = _secret_in(kind, text[start:end])
            lead, after = text[match.start() : start], text[end : end + 12]
            if secret and not (kind.endswith("password") and _is_prose(lead, secret, after)):
                yield start, start + len(secret)


def _without_cards(match: re.Match[str]) -> str:
    """A card may stand in a longer run of numbers, such as one that ends with its expiry date."""
    run, groups = match[0], list(re.finditer(r"\d+", match[0]))
    for first, opening in enumerate(groups):
        digits = ""
        for closing in groups[first : first + 19]:
            digits += closing[0]
            if _ISSUED.fullmatch(digits) and luhn.is_valid(digits):
                return run[: opening.start()] + CARD + _DIGITS.sub(_without_cards, run[closing.end() :])
    return run


def mask(text: str) -> str:
    """The text with each secret replaced. Valid text with no secret comes back unchanged."""
    text = text.encode(errors="replace").decode()
    composed = unicodedata.normalize("NFC", text)
    if not _MAY_HOLD_SECRET.search(composed):
        return text
    parts, at = [], 0
    for start, end in sorted(_spans(composed)):
        if start >= at:
            parts += [composed[at:start], MASK]
        at = max(at, end)
    masked = _DIGITS.sub(_without_cards, "".join(parts) + composed[at:])
    return text if masked == composed else masked


def mask_cut(text: str, limit: int) -> str:
    """Masked before it is cut, since half a secret would not be known for one."""
    return mask(text[: limit + 1000])[:limit]


def mask_within(value: Any) -> Any:
    """A JSON value with every text in it masked."""
    if isinstance(value, dict):
        return {key: mask_within(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [mask_within(inner) for inner in value]
    return mask(value) if isinstance(value, str) else value
