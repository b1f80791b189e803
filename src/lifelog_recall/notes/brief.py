"""An agent's start-up brief. A project's is sent unasked, so of what is personal it holds only pinned preferences."""

import contextlib
import re
from collections.abc import Collection, Iterator
from datetime import datetime

from pydantic import BaseModel, Field

from lifelog_core.days import DAY, day_of, now
from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import folder_name
from lifelog_core.markdown_tasks import tasks_in
from lifelog_core.notes import Note
from lifelog_core.outlines import clipped
from lifelog_core.sources.notes import NOTE
from lifelog_recall.budget import as_markdown, check_budget, lines_that_fit, tokens_in
from lifelog_recall.graph.commitments import commitments
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.notes.listing import of_project
from lifelog_recall.notes.recent_work import latest_work, stopping_point, work_lines
from lifelog_resources.decisions.notebook import Notebook
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.home import Home

_HALF_LIFE_DAYS = 30
_TODO = re.compile(r"^[ \t]*TODO:[ \t]*(\S.*)", re.MULTILINE)
_FOR_EVERY_PROJECT = ("preference", "style")
_REPLACED = ("invalidated_by", "evolved_into")


class Brief(BaseModel):
    project: str
    text: str
    tokens: int = Field(description="An estimate, on the high side.")
    left_out: int = Field(description="How many lines did not fit.")


def standing(note: Note, moment: datetime) -> float:
    """A note's rank in the brief.

    Its importance, which fades with age: in a month if it is slight, and hardly at all if it is near 1.
    """
    importance, age = note.content.importance, max((moment - note.updated_at) / DAY, 0)
    return float((0.05 + importance) * 0.5 ** (age * (1 - importance) ** 2 / _HALF_LIFE_DAYS))


def brief(home: Home, project: str | None = None, budget: int = 1500, kinds: Collection[str] | None = None) -> Brief:
    """With no project: all that is pinned, and the open commitments."""
    if len(name := " ".join(folder_name((project or "").strip()).split())) > 100:
        raise LifelogError("Give the project's name or its folder")
    check_budget(budget)
    notes, longest = _standing_notes(home, kinds), min(budget, 2000)
    if name:
        own, work = of_project(notes, name), latest_work(home, name, kinds)
        general = [note for note in notes if not note.content.project and note.content.type in _FOR_EVERY_PROJECT]
        sections = {
            "Pinned notes": [_line(home, note, longest) for note in own + general if note.content.pinned],
            "Where work stopped": list(stopping_point(work)),
            "Open items": list(_open_items(home, own)),
            "Recent work": list(work_lines(home, work)),
            "Notes": [_line(home, note, 400) for note in own if not note.content.pinned],
        }
    elif (project or "").strip():  # A session in the root folder must not get the personal brief.
        raise LifelogError("Give the project's name or its folder")
    else:
        promised = commitments(home, kinds=kinds).commitments
        sections = {
            "Pinned notes": [_line(home, note, longest) for note in notes if note.content.pinned],
            "Open items": [commitment.line for commitment in promised if not commitment.suggested],
        }
    if not any(sections.values()):
        text = f"# {name}\n\nNothing is recorded of this project." if name else "Nothing is pinned or open."
        return Brief(project=name, text=text, tokens=tokens_in(text), left_out=0)
    title = f"# {name or 'Pinned and open'}"
    kept = lines_that_fit(title, sections, budget)
    text, left_out = as_markdown(title, kept), sum(map(len, sections.values())) - sum(map(len, kept.values()))
    return Brief(project=name, text=text, tokens=tokens_in(text), left_out=left_out)


def _standing_notes(home: Home, kinds: Collection[str] | None) -> list[Note]:
    """The notes that are neither deleted nor replaced, the highest standing first."""
    every = home.shared(Notebook).with_files() if kinds is None or NOTE.name in kinds else {}
    live = {key: note for key, note in every.items() if not note.deleted}
    notes = [note for note in live.values() if not any(how in _REPLACED and to in live for how, to in note.links)]
    moment = now()
    return sorted(notes, key=lambda note: standing(note, moment), reverse=True)


def _open_items(home: Home, notes: list[Note]) -> Iterator[str]:
    """The notes' unticked tasks, less those that were closed as commitments, and their `TODO:` lines."""
    closed = set()
    if notes:
        with contextlib.suppress(GraphLostError):
            presenter, among = FactPresenter(home), FactFilter(["commitment"], episode_ids=[note.id for note in notes])
            tasks = presenter.standing(presenter.stated.all(among))
            closed = {(task.episode_id, task.quote) for task in tasks if task.status}
    for note in notes:
        unticked = [words for _, words, is_ticked in tasks_in([note.content.text]) if not is_ticked]
        for item in [*unticked, *_TODO.findall(note.content.text)]:
            if (note.id, item) not in closed:
                yield f"- {clipped(item, 200)} [{note.id}]"


def _line(home: Home, note: Note, most: int) -> str:
    text = clipped(" ".join(note.content.text.split()), most)
    return f"- {day_of(note.updated_at, home.zone)} {note.content.type}: {text} [{note.id}]"
