"""The known people whom a short text names, such as a question or a meeting's title."""

from lifelog_core.kinship import kin_in
from lifelog_core.person_names import ADDRESS, matches
from lifelog_core.words import plain, stop_words, words_of
from lifelog_resources.decisions.links import ME
from lifelog_resources.decisions.people import People, Person

_LONGEST_NAME = 4


def people_in(people: People, text: str) -> dict[str, list[Person]]:
    """Each name as it is written, in order, with those whom it may mean. The owner is left out."""
    words = [word.removesuffix("'s").removesuffix("’s") for word in words_of(text)]
    kin = list(kin_in(text))
    wanted = {plain(word) for word in words} | {
        plain(word) for _, titles in kin for title in titles for word in title.split()
    }
    near = [
        person
        for person in people.by_id.values()
        if person.named and person.id != ME and any(wanted & set(words_of(plain(name))) for name in _names(person))
    ]
    found, at = {}, 0
    for written, titles in kin:
        if saved := [person for person in near if any(people.is_called(person, title) for title in titles)]:
            found[written] = saved
    while at < len(words):
        for size in range(min(_LONGEST_NAME, len(words) - at), 0, -1):
            name = " ".join(words[at : at + size])
            if name not in found and (meant := _meant(people, near, name, is_first=at == 0)):
                found[name], at = meant, at + size - 1
                break
        at += 1
    return found


def _names(person: Person) -> list[str]:
    return [person.name, *(alias for alias in person.aliases if "@" not in alias)]


def _meant(people: People, near: list[Person], name: str, is_first: bool) -> list[Person]:
    """A part of a name counts only with its capital. So does a name that is a common word too, such as "An"."""
    has_capital = name.split()[-1][0].isupper()
    fitting = [person for person in near if any(matches(name, own) for own in _names(person))]
    whole = [person for person in fitting if any(plain(own) == plain(name) for own in _names(person))]
    whole = [person for person in fitting if people.is_called(person, name)] or whole
    is_common = name.casefold() in stop_words(()) or name.casefold() in ADDRESS
    if is_common and (not has_capital or (is_first and name.casefold() in ADDRESS)):
        return []
    return whole or (fitting if has_capital and not (is_first and is_common) else [])
