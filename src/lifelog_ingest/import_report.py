"""What an import took in, and what it left."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from lifelog_core.masking import mask
from lifelog_core.questions import Question
from lifelog_core.records import Event
from lifelog_ingest.payloads import storable

_PROBLEMS_NAMED = 100


@dataclass
class ImportReport:
    format: str = ""
    read: int = 0
    new: int = 0
    too_old: int = 0
    blocked: int = 0
    forgotten: int = 0
    bad: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """What was left out on purpose, by kind."""
    missed: Counter[str] = field(default_factory=Counter)
    """That part of it which the owner may still want."""
    problems: list[str] = field(default_factory=list)
    """The first of the bad parts, each with its cause."""
    remarks: list[str] = field(default_factory=list)
    chunk_ids: list[str] = field(default_factory=list)
    started: str = ""
    """For a recording: when it began, and how that is known."""
    failure: str = ""
    """Why the file, or the rest of it, could not be read."""
    members: list[tuple[str, int]] = field(default_factory=list)
    """An archive's files, each with how much had been left behind when it began."""
    companions: set[Path] = field(default_factory=set)
    """Other files that this one accounts for, such as a chat's photos. They are not imported by themselves."""
    lost_attachments: int = 0
    """How many files did not go in because their messages could not be read."""
    question: Question | None = None
    """What the owner could say to have more of it read."""
    earliest: Event | None = None
    latest: Event | None = None

    def note_event(self, event: Event) -> None:
        if not self.earliest or event.ts < self.earliest.ts:
            self.earliest = event
        if not self.latest or event.ts >= self.latest.ts:
            self.latest = event

    def left_behind(self) -> int:
        return self.bad + self.missed.total() + bool(self.failure)

    def whole_members(self) -> set[str]:
        """The files of an archive of which nothing was left behind."""
        if self.lost_attachments:
            return set()
        whole: dict[str, bool] = {}
        for (name, before), (_, after) in pairwise([*self.members, ("", self.left_behind())]):
            whole[name] = whole.get(name, True) and before == after  # A zip may hold one name twice.
        return {name for name in whole if name and whole[name]}

    def add_problem(self, where: str, cause: str) -> None:
        self.bad += 1
        if len(self.problems) < _PROBLEMS_NAMED:
            self.problems.append(mask(storable(f"{where}: {cause}")))

    def __str__(self) -> str:
        known = self.read - self.new - self.too_old - self.blocked - self.forgotten
        counts = {"new": self.new, "already known": known, "before --since": self.too_old, "blocked": self.blocked}
        counts["forgotten"] = self.forgotten
        counts |= {"unreadable": self.bad, **{f"skipped ({what})": count for what, count in self.skipped.items()}}
        parts = [f"{self.read:,} read", *(f"{count:,} {what}" for what, count in counts.items() if count)]
        return f"{self.format}: {', '.join(parts)}" + (f"; began {self.started}" if self.started else "")
