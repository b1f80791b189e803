"""A question set against one index: who it names, what its words weigh and mean, and its candidate turns."""

from collections.abc import Sequence

from lifelog_core.errors import LifelogError
from lifelog_recall.search.candidate_turns import CandidateTurns
from lifelog_recall.search.candidates import QuestionMeaning, gather, weighted
from lifelog_recall.search.named_people import NamedPerson, people_named, people_nicknamed
from lifelog_recall.search.question import Question
from lifelog_recall.search.rewording import wordings
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.index.rows import WindowFilter
from lifelog_resources.index.window_store import WindowStore
from lifelog_resources.models.embedder import embedder, is_at_hand


class FirstStage:
    def __init__(self, home: Home, index: WindowStore, question: Question, where: WindowFilter, names: Names) -> None:
        self._home, self._index, self._question, self._where, self._names = home, index, question, where, names
        self._read_as_about(people_named(question, index, names))

    def _read_as_about(self, people: Sequence[NamedPerson]) -> None:
        self.notes: list[str] = []
        self.clues = weighted(self._question, people, self._index, self._names)
        self.meaning = _meaning(self._home, self._index, wordings(self._question, people), self.notes)

    def candidates(self, depth: int) -> CandidateTurns:
        """If they show a name in the question to be a speaker's nickname, it is read again as about that speaker."""
        found = gather(self._index, self.clues, self.meaning, self._where, self._home.zone, depth)
        if nicknamed := list(people_nicknamed(self._question, self.clues.people, found)):
            self._read_as_about([*self.clues.people, *nicknamed])
            found = gather(self._index, self.clues, self.meaning, self._where, self._home.zone, depth)
        return CandidateTurns(found)


def _meaning(home: Home, index: WindowStore, texts: list[str], notes: list[str]) -> QuestionMeaning | None:
    model = home.settings.embedding_model
    current, bare = index.made_by(model), index.made_by("")
    if stale := index.size - current - bare:
        cause = f"the embedding model changed, and {stale} of {index.size} windows await re-embedding by `lifelog sync`"
    elif not current:
        cause = "nothing is embedded yet, and `lifelog status` says why" if bare else ""
    elif not is_at_hand(home):
        cause = "the embedding model is not on this machine, and `lifelog models pull` fetches it"
    else:
        try:
            vectors = home.shared(embedder).embed(texts, query=True)
        except LifelogError as error:
            cause = str(error)
        else:
            notes += [f"{bare} windows have no vectors yet, and are found by full text only."] if bare else []
            return QuestionMeaning(model, vectors)
    notes += [f"Answered from full text only: {cause}."] if cause else []
    return None
