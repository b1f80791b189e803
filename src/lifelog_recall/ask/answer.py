"""What `ask` returns."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field, SerializeAsAny

from lifelog_recall.graph.fact_views import noted
from lifelog_recall.graph.items import Item

Source = Literal[
    "brief",
    "waiting",
    "time_use",
    "last_time",
    "details",
    "commitments",
    "agenda",
    "decisions",
    "journal",
    "timeline",
    "search",
]
MOST_EVIDENCE = 20
_TOLD = 5


class Answer(BaseModel):
    answered: bool = Field(description="False when the record does not say. The evidence is then only the nearest.")
    answer: str
    evidence: list[SerializeAsAny[Item]]
    source: Source = Field(description="Where the question went.")
    written: bool = Field(default=False, description="Whether a language model wrote the answer.")
    notes: list[str] = []

    @property
    def text(self) -> str:
        cited = [f"[{number}] {item.text} {item.source}" for number, item in enumerate(self.evidence, 1)]
        return noted([self.answer, *([""] if cited else []), *cited], self.notes)


def listing(source: Source, lead: str, items: Sequence[Item], and_more: str, notes: Sequence[str] = ()) -> Answer:
    """An answer that lists its first items after a lead. `and_more` is a phrase with a place for the others' number."""
    lines = [f"- {item.text}" for item in items[:_TOLD]] + [and_more.format(len(items) - _TOLD)] * (len(items) > _TOLD)
    answer = "\n".join(filter(None, [lead, *lines])) if lead or len(items) > 1 else items[0].text
    return Answer(answered=True, answer=answer, evidence=list(items[:MOST_EVIDENCE]), source=source, notes=list(notes))
