"""Reads the labelled search questions, and puts their conversations into homes that can be searched."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date
from pathlib import Path

import corpus

from lifelog_core.ids import item_id
from lifelog_core.records import Episode, Turn
from lifelog_core.words import plain
from lifelog_ingest.edits.people import link, split
from lifelog_resources.home import Home
from lifelog_resources.index.windowing import embed_new, windows_of, with_vectors
from lifelog_resources.index.windows import IndexWindow
from lifelog_resources.index.writer import IndexWriter
from lifelog_resources.models.embedder import embedder

FOLDER = Path(__file__).parent / "questions"
LARGE_HOMES = 6
"""Each holds the conversations of several people, so that a question meets much that is beside its point."""
_EVERY_NTH_FILE_ALONE = 3


@dataclass(frozen=True)
class LabelledQuestion:
    kind: str
    text: str
    evidence: frozenset[str]
    """The uids of the turns that answer it. Empty if the conversations do not."""


def questions_in_homes(folder: Path) -> Iterator[tuple[int, Home, LabelledQuestion]]:
    """Each question with its home and its fold. The home's owner is then the one who asks.

    Some files also get a small home to themselves. Every home is asked some questions of a file that it lacks.
    """
    files = sorted(path.name for path in FOLDER.glob("*.txt"))
    groups = [(fold, files[fold::LARGE_HOMES]) for fold in range(LARGE_HOMES)]
    groups += [(fold, [name]) for fold, names in groups for name in names[::_EVERY_NTH_FILE_ALONE]]
    for number, (fold, names) in enumerate(groups):
        home = Home(folder / str(number))
        if not home.shared(IndexWriter).folder.is_made():
            _index(home, names)
        for name in names:
            owner = corpus.read(corpus.FOLDER / name)[0].owner
            link(home, "me", [owner])
            yield from ((fold, home, question) for question in _questions(name))
            others = list(_questions(files[(files.index(name) + 1) % len(files)]))[::3]
            yield from ((fold, home, LabelledQuestion("foreign", other.text, frozenset())) for other in others)
            split(home, "me", [owner])


def _questions(name: str) -> Iterator[LabelledQuestion]:
    for line in filter(None, (FOLDER / name).read_text(encoding="utf-8").splitlines()):
        kind, text, numbers = line.split(" | ")
        evidence = frozenset(f"{name}:{line}" for line in numbers.split() if line != "-")
        yield LabelledQuestion(kind, text, evidence)
        if name.startswith("vi") and kind in ("one", "when") and not text.isascii():
            yield LabelledQuestion("unmarked", _without_marks(text), evidence)


def _without_marks(text: str) -> str:
    return "".join(plain(letter).upper() if letter.isupper() else plain(letter) for letter in text)


def _index(home: Home, files: list[str]) -> None:
    by_day: dict[date, list[IndexWindow]] = defaultdict(list)
    for name in files:
        for day in (day for day in corpus.read(corpus.FOLDER / name) if day.messages):
            start = day.messages[0].sent_at.replace(tzinfo=UTC)
            episode = Episode(item_id(start, name + day.thread), "chat", "chat", start, start, (), day.thread)
            turns = [
                Turn(episode.id, n, sent.sent_at.replace(tzinfo=UTC), sent.sender, sent.text, f"{name}:{sent.line}")
                for n, sent in enumerate(day.messages, 1)
            ]
            by_day[day.day] += windows_of([episode], turns)
    vectors: dict[str, bytes] = {}
    embed_new([window for windows in by_day.values() for window in windows], vectors, home.shared(embedder).embed)
    model, writer = home.settings.embedding_model, home.shared(IndexWriter)
    writer.replace_days({day: [with_vectors(bare, model, vectors) for bare in by_day[day]] for day in by_day})
    writer.rewrite()
