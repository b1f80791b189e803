"""Whom a question is about: speakers that it names, also misspelt, by a nickname, or as "my mother"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from lifelog_core.kinship import kin_in
from lifelog_core.records import OWNER, VOICE_PREFIX
from lifelog_recall.search.question import Question
from lifelog_resources.decisions.links import ME
from lifelog_resources.decisions.names import Names
from lifelog_resources.index.rows import FoundWindow
from lifelog_resources.index.terms import forms, label, unmarked
from lifelog_resources.index.window_store import WindowStore

_LONGEST_NAME = 3
_SHORTEST_SHORTENED = 3
_SHORTEST_MISSPELT = 4
_GREETING = r"(?:\b(?:hey|hi|hello|thanks|thank you|morning|night|bye|dear|chào|cảm ơn)[ ,]+|, )"


@dataclass(frozen=True)
class NamedPerson:
    words: tuple[str, ...]
    """What the question calls them."""
    labels: frozenset[str]
    """Their speaker labels in the index."""
    is_kin: bool = False
    """Whether the words are a title such as "mother", and no name."""


def labels_for(name: str, names: Names) -> set[str]:
    """The labels under which someone of this name may speak."""
    return {label(key) for key in (name, *names.speaker_keys(name))}


def owner_labels(names: Names) -> frozenset[str]:
    return frozenset(label(key) for key in (OWNER, *names.speaker_keys(ME)))


def people_named(question: Question, index: WindowStore, names: Names) -> list[NamedPerson]:
    """The speakers that a question names. A word belongs to the longest name that it is part of."""
    people: list[NamedPerson] = []
    for written, titles in kin_in(question.text):
        if labels := {own for title in titles for own in labels_for(title, names) if own in index.speakers()}:
            people.append(NamedPerson(tuple(written.split()), frozenset(labels), is_kin=True))
    for size in range(_LONGEST_NAME, 0, -1):
        for at in range(len(question.words) - size + 1):
            words = question.words[at : at + size]
            if any(set(words) <= set(person.words) for person in people):
                continue
            labels = {label(key) for key in names.speaker_keys(" ".join(words))}
            handle = _handle_meant(words[0], question, index) if size == 1 else label(" ".join(words))
            if handle and handle in index.speakers():
                labels.add(handle)
            if labels:
                people.append(NamedPerson(words, frozenset(labels)))
    return people


def _looks_like_name(word: str, question: Question) -> bool:
    """Whether it has a capital that neither the start of the question nor a language, as in "tiếng Anh", explains."""
    return not word.islower() and not question.text.startswith(word) and f"tiếng {word}" not in question.text


def _handle_meant(word: str, question: Question, index: WindowStore) -> str | None:
    """The label of the chat handle that a word names.

    With no capital to tell, "mai" is a person only if she speaks about as often as the word is said.
    """
    speakers = index.speakers()
    if spoken := speakers.get(label(word)):
        is_name = _looks_like_name(word, question) or index.frequency(forms(word)[0]) <= 2 * spoken
        return label(word) if is_name else None
    if len(word) < _SHORTEST_SHORTENED or not word.isalpha() or index.frequency(forms(word)[0]):
        return None
    typed = label(unmarked(word))
    alike = [known for known in speakers if known[:2] == typed[:2] and not known.startswith(label(VOICE_PREFIX))]
    longer = [known for known in alike if known.startswith(typed) and "_" not in known]
    if word.istitle() and len(longer) == 1:  # "Nic" for Nicolas.
        return longer[0]
    if len(word) < _SHORTEST_MISSPELT:
        return None
    cutoff = 0.8 if word.istitle() else 0.87
    return next(iter(get_close_matches(typed, alike, n=1, cutoff=cutoff)), None)


def people_nicknamed(
    question: Question, known: Sequence[NamedPerson], found: Sequence[FoundWindow]
) -> Iterator[NamedPerson]:
    """The speakers whom others address by a name of the question, as in "thanks, Liz!"."""
    taken = {word for person in known for word in person.words}
    for word in dict.fromkeys(question.words):
        if word.istitle() and word not in taken and (speaker := _addressed_as(word, found)):
            yield NamedPerson((word,), frozenset({label(speaker)}))


def _addressed_as(name: str, found: Sequence[FoundWindow]) -> str | None:
    address = re.compile(rf"(?i:{_GREETING}){re.escape(name)}\s*(?:[,.!?]|$)|\b{re.escape(name)} ơi\b")
    speakers: dict[str, set[str]] = defaultdict(set)
    naming = []
    for turn in (turn for hit in found for turn in hit.window.turns):
        speakers[turn.episode_id].add(turn.speaker)
        if name in turn.text:
            naming.append(turn)
    addressed = Counter(
        other
        for turn in naming
        if len(speakers[turn.episode_id]) == 2 and address.search(turn.text)
        for other in speakers[turn.episode_id] - {turn.speaker}
    )
    # A name that is mostly spoken of, and not to, is a third person's.
    return next((speaker for speaker, count in addressed.most_common(1) if count >= max(2, len(naming) / 3)), None)
