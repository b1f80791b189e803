"""What a brief holds."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field, SerializeAsAny

from lifelog_recall.budget import as_markdown, lines_that_fit, tokens_in
from lifelog_recall.graph.fact_views import FactPresenter, noted
from lifelog_recall.graph.items import Item

BriefKind = Literal["morning", "meeting", "person", "none"]
HEADINGS = {
    "when": "When and who",
    "agenda": "Today",
    "due": "Due and overdue",
    "waiting": "Waiting for your reply",
    "occasions": "Birthdays and anniversaries",
    "you_owe": "You owe",
    "they_owe": "They owe",
    "last_said": "Last said",
    "decided": "Decided",
    "details": "Details",
    "related": "Related",
}


class BriefSection(BaseModel):
    name: str = Field(description=f"One of: {', '.join(HEADINGS)}.")
    heading: str
    items: list[SerializeAsAny[Item]]


class Brief(BaseModel):
    kind: BriefKind = Field(description="`none`, if what was asked about is no meeting and no one person.")
    title: str
    sections: list[BriefSection] = Field(description="Only those that have something.")
    left_out: int = Field(description="How many lines did not fit the budget.")
    text: str
    notes: list[str]

    @property
    def items(self) -> list[Item]:
        return [item for section in self.sections for item in section.items]


def within_budget(
    presenter: FactPresenter,
    kind: BriefKind,
    title: str,
    sections: Mapping[str, Sequence[Item]],
    notes: list[str],
    budget: int,
) -> Brief:
    say = presenter.say
    by_line = {name: {f"- {item.text} {item.source}": item for item in items} for name, items in sections.items()}
    lines = {say(HEADINGS[name]): list(own) for name, own in by_line.items()}
    room = budget - tokens_in(noted(["", say("Left out for length: {}", 1000)], notes))
    kept = lines_that_fit(f"# {title}", lines, room)
    left_out = sum(map(len, lines.values())) - sum(map(len, kept.values()))
    ending = [say("Left out for length: {}", left_out)] if left_out else []
    if not any(lines.values()) and kind != "none":
        ending = [say("There is nothing to tell.")]
    listed = [
        BriefSection(name=name, heading=heading, items=[by_line[name][line] for line in kept[heading]])
        for name, heading in zip(by_line, lines, strict=True)
        if kept[heading]
    ]
    text = noted([as_markdown(f"# {title}", kept), *ending], notes)
    return Brief(kind=kind, title=title, sections=listed, left_out=left_out, text=text, notes=notes)
