"""What a finder reads, and what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, tzinfo
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lifelog_core.records import Episode, Turn
from lifelog_core.sources import kind_named

FITTED_EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""The weights suit this model's vectors alone. With any other, the finders go by the words."""


@dataclass(frozen=True)
class Conversation:
    episode: Episode
    turns: Sequence[Turn]
    zone: tzinfo
    """Where the owner was."""
    vectors: NDArray[np.float32] | None = None
    """One row of unit length for each turn, from `FITTED_EMBEDDING_MODEL`. A long turn has the mean of its pieces."""

    def own_words(self) -> "Conversation":
        """Without the turns that do not speak for their speakers, such as forwarded messages."""
        is_own_words = kind_named(self.episode.kind).is_own_words
        rows = [row for row, turn in enumerate(self.turns) if is_own_words(turn.text)]
        if len(rows) == len(self.turns):
            return self
        vectors = None if self.vectors is None else self.vectors[rows]
        return replace(self, turns=[self.turns[row] for row in rows], vectors=vectors)


@dataclass(frozen=True, slots=True)
class Statement:
    """Something that one turn says. A person in it is a speaker key, `OWNER`, or the name of someone who is absent."""

    kind: Literal["commitment", "follow_up", "decision", "detail", "preference"]
    turn: Turn
    quote: str
    """Part of the turn's text, letter for letter."""
    text: str = ""
    """What it is about, where the quote does not say: for a bare "ok", the words of the request. Never reworded."""
    about: Turn | None = None
    """The turn that `text` is from, if that is another one."""
    context: str = ""
    """The request, proposal or question that it answers. Its words help to match a later turn, and are not shown."""
    confidence: float = 1.0
    """From 0 to 1. Under `facts.SURE` it is only a suggestion."""
    who: str = ""
    """Who owes it, or whose detail it is. Else the turn's speaker."""
    to: str = ""
    due: date | None = None
    predicate: str = ""
    """A detail's kind. For a follow-up `done`, `dropped` or `moved`. For a ticked task `done`."""
    value: str = ""
    """A detail's value, as it was written."""
