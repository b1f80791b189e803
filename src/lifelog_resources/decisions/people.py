"""One person across sources: the graph's person nodes, joined by name and by the owner's links."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lifelog_core.facts import parts_of
from lifelog_core.person_names import bare, has_form_of_address, matches, name_key, whole_name_key
from lifelog_core.records import OWNER, VOICE_PREFIX
from lifelog_resources.decisions.links import ME, Links
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home


@dataclass
class Person:
    id: str
    name: str
    named: bool
    nodes: list[str] = field(default_factory=list)
    handles: set[str] = field(default_factory=set)
    aliases: set[str] = field(default_factory=set)


def _is_spoken(key: str) -> bool:
    return key == OWNER or key.startswith(VOICE_PREFIX)


class People:
    """Joins nodes into people.

    "anh Tuấn" and "Tuấn" are one person, unless the name is shared: two handles in one service have it, or it comes
    with two forms of address. Then each whole name is a person of its own. With `whole_names`, that is always so.
    """

    def __init__(self, home: Home, nodes: Iterable[str], names: Names | None = None, whole_names: bool = False) -> None:
        self.names, self._links = names or Names(home, whole_names), Links(home, whole_names)
        self.by_id: dict[str, Person] = {ME: Person(ME, self.names.owner, True, aliases={ME})}
        self._by_node: dict[str, Person] = {}
        self._whole_names = whole_names
        nodes = sorted(nodes)
        self._shared_names = self._find_shared_names(nodes)
        for node in nodes:
            self.of(node)
        for person in self.by_id.values():
            if person.named:
                person.aliases |= self._links.linked_handles(person.name, whole_name=self._is_shared(person.name))

    def _find_shared_names(self, nodes: Iterable[str]) -> set[str]:
        """Mentions do not count, since each speaker addresses one person in their own way."""
        rivals: dict[tuple[str, str], set[str]] = defaultdict(set)
        for node in nodes:
            _, source, key = parts_of(node)
            if not source and not _is_spoken(key):
                continue
            name = self._linked_name(key, source)
            if has_form_of_address(name):
                rivals[name_key(name), ""].add(whole_name_key(name))
            if source and name == key:
                rivals[name_key(name), source].add(whole_name_key(name))
        return {name for (name, _), whole_names in rivals.items() if len(whole_names) > 1}

    def _is_shared(self, name: str) -> bool:
        return self._whole_names or name_key(name) in self._shared_names

    def _linked_name(self, key: str, source: str) -> str:
        return self._links.person(self.names.speaker(key) if _is_spoken(key) else key, source)

    def of(self, node: str) -> Person:
        if node not in self._by_node:
            _, source, key = parts_of(node)
            identity, name, named = self._identify(key, source)
            person = self._by_node[node] = self.by_id.setdefault(identity, Person(identity, name, named))
            person.nodes.append(node)
            if not _is_spoken(key):
                person.aliases.add(key)
                if source:
                    person.handles.add(f"{source}:{key}")
            elif key != OWNER and (voice := self.names.voice(key)):
                person.handles.add(f"voice {voice}")
        return self._by_node[node]

    def _identify(self, key: str, source: str) -> tuple[str, str, bool]:
        """A node's person: their id, their name, and whether that is a real name and not a label."""
        if _is_spoken(key) and not self.names.is_named(key):
            # Two unnamed speakers are one person only if they have one voice, never by their label.
            return f"voice {self.names.voice(key) or key}", self.names.speaker(key), False
        name = self._linked_name(key, source)
        # The owner does not write under a form of address: the sender "Cô Lan" is not an owner named Lan.
        key_of = whole_name_key if source or self._whole_names else name_key
        if key_of(name) in (ME, key_of(self.names.owner)):
            return ME, self.names.owner, True
        if self._is_shared(name):
            return f"named {whole_name_key(name)}", name, True
        return f"named {name_key(name)}", bare(name), True

    def is_called(self, person: Person, name: str) -> bool:
        """Whether this is the person's whole name. A form of address counts only in a shared name."""
        if self._is_shared(name):
            return whole_name_key(name) == whole_name_key(person.name)
        return name_key(name) == name_key(person.name)

    def matching(self, name: str) -> list[Person]:
        """The people whose name or alias holds these words. One whose whole name it is comes first."""
        if name.strip().casefold() == ME:  # And not "Mẹ", which it is without its mark.
            return [self.by_id[ME]]
        found = [
            person
            for person in self.by_id.values()
            if (person.named and any(matches(name, own) for own in (person.name, *person.aliases)))
            or person.id == name.casefold()
        ]
        return sorted(found, key=lambda person: (not self.is_called(person, name), person.name))
