"""Episodes and journals as Markdown files, which stay readable without lifelog."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path

from lifelog_core.journal import Journal, Outline, period_between, with_names
from lifelog_core.outlines import by_episode
from lifelog_core.records import Turn
from lifelog_core.sources import kind_named
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.rendering.journal_text import JournalText
from lifelog_resources.storage.atomic_files import write_text

# Unescaped, a message could make a Markdown viewer fetch an image or run HTML.
_MARKUP = re.compile(r"[\\`*\[\]<]|^[#>|=~+-]", re.MULTILINE)
_NAMES_USED = ".names.json"


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def folder_of(home: Home, first: date, last: date) -> Path:
    return home.markdown / str(first.year) / (str(first) if first == last else f"{first} {period_between(first, last)}")


def write_markdown(home: Home, names: Names, journal: Journal, turns: Iterable[Turn] = ()) -> None:
    """Replace the folder of a day, week or month: its journal, and a page for each episode whose turns are given."""
    folder, said = folder_of(home, journal.first, journal.last), by_episode(turns)
    text = JournalText(home, names, escaped).render(journal, detail=journal.period == "day", is_current=False)
    pages = {"journal.md": text}
    for outline in journal.outlines:
        if said[outline.episode_id]:
            name = f"{outline.started_at.astimezone(home.zone):%H.%M} {outline.kind} {outline.episode_id}.md"
            pages[name] = "\n\n".join(_episode_page(names, outline, said[outline.episode_id])) + "\n"
    speakers = {key for outline in journal.outlines for key in outline.speakers}
    speakers |= {outline.title for outline in journal.outlines if kind_named(outline.kind).threaded}
    pages[_NAMES_USED] = json.dumps(_names_now(names, speakers, {outline.place for outline in journal.outlines} - {""}))
    for name, text in pages.items():
        if not (folder / name).exists() or (folder / name).read_bytes() != text.encode():
            write_text(folder / name, text)
    for path in folder.iterdir():
        if path.name not in pages and re.fullmatch(r"\d\d\.\d\d \S+ \S+\.md|\..*\.draft", path.name):
            path.unlink()


def _episode_page(names: Names, outline: Outline, turns: Sequence[Turn]) -> Iterator[str]:
    def line(text: str) -> str:
        return escaped(" ".join(with_names(text, names.speaker).split()))

    yield f"# {line(outline.title)}"
    clock = names.clock.of_episode(outline.kind, outline.started_at, outline.ended_at)
    span = f"{clock.shown(outline.started_at)} – {clock.shown(outline.ended_at)}"
    place = line(names.place(outline.place)) if outline.place else ""
    yield " · ".join(filter(None, [span, outline.kind, place, f"`{outline.episode_id}`"]))
    if outline.summary:
        yield line(outline.summary)
    for turn in turns:
        who = f" **{line(name)}**" if (name := names.speaker(turn.speaker)) else ""
        text = "\n".join(escaped(part.strip()) for part in turn.text.splitlines())
        yield f"{clock.local(turn.ts):%H:%M:%S}{who}{' ★' if turn.marked else ''}: {text}"


def _names_now(names: Names, speakers: Iterable[str], places: Iterable[str]) -> dict[str, dict[str, object]]:
    return {
        "speakers": {key: [names.speaker(key), names.is_owner(key)] for key in sorted(speakers)},
        "places": {key: names.place(key) for key in sorted(places)},
    }


def with_old_names(home: Home, names: Names) -> Iterator[tuple[date, str]]:
    """The first day of each folder in which a name has since changed, and its period."""
    for path in sorted(home.markdown.glob(f"*/*/{_NAMES_USED}")):
        try:
            used = json.loads(path.read_bytes())
        except ValueError:
            used = None
        if not used or used != _names_now(names, used["speakers"], used["places"]):
            yield date.fromisoformat(path.parent.name[:10]), path.parent.name[11:] or "day"
