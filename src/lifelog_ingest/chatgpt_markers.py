"""The markers in ChatGPT's replies, which its app shows as names, links, citations and widgets.

A marker is `\\ue200kind\\ue202field\\ue202field\\ue201`, in characters of Unicode's private use area.
"""

import contextlib
import re

from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in
from lifelog_ingest.payloads import parse_json

_MARKER = re.compile("\ue200([^\ue200\ue201]*)(?:\ue201|\\Z)")
# Older citations, and the marks around a cited passage.
_LEFT_OVER = re.compile(
    r"【\d[\d:]{0,20}†[^【】]{0,300}】|:contentReference\[oaicite:\d+\]\{index=\d+\}|[\ue200-\ue20f]"
)
_NAMING = ("entity", "product_entity", "product")
_LINKS = ("url", "link", "link_title", "video")


def without_markers(text: str) -> str:
    """The text as it read on the screen. Names, links and formulas stay; citations and widgets go."""
    return _LEFT_OVER.sub("", _MARKER.sub(lambda marker: _shown(*marker[1].split("\ue202")), text))


def _shown(kind: str, first: str = "", second: str = "", *_: str) -> str:
    if kind in _LINKS:
        return f"{first} ({second})" if second.startswith("http") and second != first else first
    if kind not in (*_NAMING, "products", "genui"):
        return ""
    with contextlib.suppress(LifelogError):
        value = parse_json(first)
        if kind == "products":
            return ", ".join(filter(None, map(_name, list_in(value, "selections"))))
        if kind == "genui":
            widgets = value.items() if isinstance(value, dict) else ()
            return " ".join(text_in(widget, "content") for name, widget in widgets if name.startswith("math"))
        return _name(value)
    # A name may hold a quotation mark that was not escaped.
    quoted = re.split(r'"\s*,\s*"', first.strip('[]" '))
    return quoted[1] if kind in _NAMING and len(quoted) > 1 else ""


def _name(entity: object) -> str:
    """An entity is `[kind or id, name, description]`, or an object."""
    if isinstance(entity, list):
        return text_in(entity[:2][-1]) if entity else ""
    return text_in(entity, "name") or text_in(entity, "title")
