"""HTML as text. Nothing that it links to is fetched."""

import re

from selectolax.lexbor import LexborHTMLParser

# Unicode's noncharacters mark the layout while white space is collapsed.
_LINE, _PARAGRAPH, _QUOTE, _UNQUOTE, _CELL = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"
_UNSEEN = ["head", "script", "style", "template", "svg", "iframe", "object", "select"]
_MARKS = {
    "div, li, tr, dt, dd, caption, figcaption, address": (_LINE, _LINE),
    "p, h1, h2, h3, h4, h5, h6, table, ul, ol, pre, hr, section, article, header, footer, nav": (_PARAGRAPH,) * 2,
    "blockquote": (_QUOTE, _UNQUOTE),
    "td, th": ("", _CELL),
}
_BREAK = "\ufdd5"
_INVISIBLE = re.compile("[\u034f\u00ad\u200b\ufeff]|(?<!\\w)\u200c")
_LAYOUT = re.compile(f"([{_LINE}{_PARAGRAPH}{_QUOTE}{_UNQUOTE}{_BREAK}])")
_CELLS = re.compile(f" ?{_CELL}[ {_CELL}]*")
_DEEPEST_QUOTE = 20


def html_title(html: str) -> str:
    title = LexborHTMLParser(html[: 2**18]).css_first("head > title")
    return title.text() if title else ""


def html_text(html: str) -> str:
    """Blocks become lines and paragraphs, a table's row one line, and a quotation's lines begin with `>`."""
    tree = LexborHTMLParser(html)
    tree.strip_tags(_UNSEEN)
    if not (body := tree.body):
        return ""
    for preformatted in body.css("pre, [style*=pre-wrap]"):
        for node in [node for node in preformatted.traverse(include_text=True) if node.is_text_node]:
            node.replace_with(node.text().replace("\n", _BREAK))
    for node in body.css("br"):
        node.insert_after(_BREAK)
    for selector, (before, after) in _MARKS.items():
        for node in body.css(selector):
            if before:
                node.insert_before(before)
            node.insert_after(after)
    return _laid_out(" ".join(_INVISIBLE.sub("", body.text()).split()))


def _laid_out(marked: str) -> str:
    lines, depth = [""], 0
    parts = _LAYOUT.split(marked + _LINE)
    for text, mark in zip(parts[::2], parts[1::2], strict=False):
        if line := text.strip(f" {_CELL}"):
            lines.append("> " * min(depth, _DEEPEST_QUOTE) + (_CELLS.sub(" | ", line) if _CELL in line else line))
        if lines[-1] and (mark == _PARAGRAPH or (mark == _BREAK and not line)):
            lines.append("")
        depth = max(depth + (mark == _QUOTE) - (mark == _UNQUOTE), 0)
    return "\n".join(lines).strip()
