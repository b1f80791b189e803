"""A question as the embedding model should read it.

People say "I went to Rome", never "Kate went to Rome", and to the model a name outweighs the rest of a short question.
"""

import re
from collections.abc import Sequence

from lifelog_recall.search.named_people import NamedPerson
from lifelog_recall.search.question import Question

_AGREEMENT = {"does I": "do I", "is I": "am I", "has I": "have I", "I is": "I am", "I has": "I have"}
_AFTER_PREPOSITION = re.compile(r"\b(about|at|by|for|from|of|to|with) I\b")


def wordings(question: Question, people: Sequence[NamedPerson]) -> list[str]:
    """The question in the first person, and its key words alone. Neither has its dates."""
    # A title such as "dad" stays, since others say it too.
    names = {word for person in people if not person.is_kin for word in person.words}
    key_words = [word for word in question.subject_words if word not in names]
    if not key_words:
        return [question.subject, question.subject]
    return [_in_first_person(question, names), " ".join(key_words)]


def _in_first_person(question: Question, names: set[str]) -> str:
    if not names:
        return question.subject
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    named = rf"\b(?:(?:my|anh|chị|em|cô|chú|bác|ông|bà) )?(?:{name})(?:(?: | and | và )(?:{name}))*\b"
    if not question.english:
        return re.sub(named, "tôi" if question.vietnamese else "", question.subject)
    speaker, own = ("you", "your") if question.about_owner else ("I", "my")
    text = re.sub(rf"{named}['’`]s?(?!\w)", own, question.subject)
    text = re.sub(named, "you", re.sub(named, speaker, text, count=1))
    text = _AFTER_PREPOSITION.sub(r"\1 me", re.sub(r"\b(?:his|their|her(?= \w))\b", own, text))
    for wrong, right in _AGREEMENT.items():
        text = re.sub(rf"\b{wrong}\b", right, text, flags=re.IGNORECASE)
    return text
