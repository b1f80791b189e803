"""The properties in a Markdown file's front matter, as Obsidian and its like keep them."""

import re
from collections.abc import Iterator
from typing import Any

from lifelog_core.records import Event

Properties = dict[str, list[str]]
_MOST = 100
_LONGEST_VALUE = 1000
_NOT_SEARCHED = frozenset({"title", "tags", "tag", "created", "date", "modified", "updated", "cssclass", "cssclasses"})
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*[/|])?([^\[\]|/]*)\]\]")
_INLINE_TAG = re.compile(r"(?<!\S)#([\w/-]*[^\W\d][\w/-]*)")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)


def properties_from(front_matter: dict[str, Any]) -> Properties:
    """Each with its values as text, a link as the name that it shows. What is nested more deeply is left out."""
    read = ((name[:80], list(_values(value))[:_MOST]) for name, value in list(front_matter.items())[:_MOST])
    return {name: values for name, values in read if values}


def _values(value: object) -> Iterator[str]:
    for entry in value[:_MOST] if isinstance(value, list) else [value]:
        if isinstance(entry, list) and len(entry) == 1:  # To YAML, a [[link]] with no quotes is a list in a list.
            entry = entry[0][0] if isinstance(entry[0], list) and entry[0] else entry[0]
        if isinstance(entry, str | int | float) and (
            text := _WIKI_LINK.sub(r"\1", str(entry)[:_LONGEST_VALUE]).strip()
        ):
            yield text


def stored_properties(version: Event) -> Properties:
    stored = version.payload.get("properties")
    return properties_from(stored) if isinstance(stored, dict) else {}


def properties_text(properties: Properties) -> str:
    """A line for each that says something of the note's subject, and has no other place in it."""
    return "\n".join(f"{name}: {', '.join(values)}" for name, values in properties.items() if name not in _NOT_SEARCHED)


def project_of(properties: Properties) -> str:
    return next(iter(properties.get("project") or properties.get("projects") or ()), "")


def aliases_of(properties: Properties) -> list[str]:
    return properties.get("aliases") or properties.get("alias") or []


def tags_in(text: str) -> list[str]:
    """The `#tags` outside code, each once. A number such as #12 is none."""
    return list(dict.fromkeys(tag.lower()[:80] for tag in _INLINE_TAG.findall(_CODE.sub("", text))))
