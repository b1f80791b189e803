"""People who may be one and the same, for the owner to join."""

import re
from collections import defaultdict
from typing import Literal

from pydantic import Field

from lifelog_core.facts import SURE
from lifelog_core.person_names import bare, has_form_of_address, name_key, whole_name_key
from lifelog_core.sources.contacts import CONTACT
from lifelog_core.sources.mail import ADDRESS, MAIL_SOURCE
from lifelog_core.words import plain
from lifelog_recall.graph.fact_views import FactPresenter, asked
from lifelog_recall.graph.people import PersonMatch, with_counts
from lifelog_resources.decisions.links import ME
from lifelog_resources.decisions.people import Person
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.home import Home

Reason = Literal["own_card", "phone", "email", "same_name", "part_of_name"]
_Contact = tuple[Reason, str]
"""`phone` or `email`, and the value in the form in which it is compared."""
_PHONE = re.compile(r"\+?[\d\s().-]{8,25}")
_COMPARED_DIGITS = 9
"""A number is written with or without its country's code, so only its end is compared."""


class Duplicate(PersonMatch):
    reason: Reason
    shared: str = Field(description="The number or the address that both have, if that is the reason.")


def duplicates(home: Home, name: str) -> list[Duplicate]:
    """Who else may be the person whose whole name this is."""
    name, presenter = asked(name, "a name"), FactPresenter(home)
    try:
        people = presenter.people
        person = next(
            (found for found in people.matching(name) if found.id == ME or people.is_called(found, name)), None
        )
        reasons = _reasons(presenter, person) if person else {}
        seen = with_counts(presenter, [people.by_id[other] for other in reasons]) if reasons else []
    except GraphLostError:
        return []
    return [Duplicate(**dict(match), reason=reasons[other.id][0], shared=reasons[other.id][1]) for other, match in seen]


def _reasons(presenter: FactPresenter, person: Person) -> dict[str, tuple[Reason, str]]:
    """The strongest reason for each likely duplicate, by their id."""
    contacts, with_cards = _contacts(presenter)
    named = [other for other in presenter.people.by_id.values() if other.named]
    found: dict[str, tuple[Reason, str]] = {}
    for other in named:
        if other is person:
            continue
        if shared := sorted(contacts[person.id].keys() & contacts[other.id].keys()):
            found[other.id] = shared[0][0], contacts[other.id][shared[0]]
        elif any(is_same_name(own, theirs) for own in _names(person) for theirs in _names(other)):
            found[other.id] = "same_name", ""
        elif _names(person) and _names(other) and _completes_only(person, other, named):
            found[other.id] = "part_of_name", ""
        pair = {person.id, other.id}
        if other.id in found and ME in pair and (pair - {ME}) <= with_cards:
            found[other.id] = "own_card", found[other.id][1]
    return found


def _names(person: Person) -> list[str]:
    """An owner who has given no name has only those of their handles. "Me" would be taken for "Mẹ"."""
    names = [person.name, *person.aliases] if person.id == ME else [person.name]
    return [name for name in names if whole_name_key(name) != ME]


def is_same_name(first: str, second: str) -> bool:
    """Whether they differ only in that one lacks the other's marks or form of address. Tuấn is not Tuân."""
    key_of = whole_name_key if has_form_of_address(first) and has_form_of_address(second) else name_key
    first, second = key_of(first), key_of(second)
    return first in (second, plain(second)) or second == plain(first)


def _completes_only(first: Person, second: Person, everyone: list[Person]) -> bool:
    """Whether one has a name of one word, and the other is the only person whose name begins or ends with it."""
    short, long = sorted((first, second), key=lambda person: len(bare(person.name).split()))

    def completes(person: Person) -> bool:
        words = name_key(person.name).split()
        was_split_off = person.name.endswith(")")
        return len(words) > 1 and not was_split_off and name_key(short.name) in (words[0], words[-1])

    return completes(long) and sum(map(completes, everyone)) == 1


def _contacts(presenter: FactPresenter) -> tuple[dict[str, dict[_Contact, str]], set[str]]:
    """Each person's numbers and e-mail addresses as written, and the ids of those who have a contact card."""
    people = presenter.people
    written = [(person.id, alias) for person in people.by_id.values() for alias in person.aliases]
    with_cards = set()
    for fact in presenter.standing(presenter.stated.all(FactFilter(predicates=["phone", "email"]))):
        if fact.subject.startswith("person|") and fact.confidence >= SURE:
            written.append((people.of(fact.subject).id, fact.value))
            if fact.episode_kind == CONTACT.name:
                with_cards.add(people.of(fact.subject).id)
    by_sender = {whole_name_key(handle): person.id for person in people.by_id.values() for handle in person.handles}
    for sender in presenter.home.ledger.events_of_type(MAIL_SOURCE, [ADDRESS.name]):
        handle = whole_name_key(f"{MAIL_SOURCE}:{sender.text('name')}")
        if person_id := ME if sender.payload.get("is_self") else by_sender.get(handle):
            written.append((person_id, sender.text("address")))
    contacts: dict[str, dict[_Contact, str]] = defaultdict(dict)
    for person_id, value in written:
        if "@" in value:
            contacts[person_id]["email", value.casefold()] = value
        elif _PHONE.fullmatch(value):
            contacts[person_id]["phone", re.sub(r"\D", "", value)[-_COMPARED_DIGITS:]] = value
    return contacts, with_cards
