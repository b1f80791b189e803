"""One person across sources: the graph's person nodes, joined by name and by the owner's links."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lifelog_core.facts import parts_of
from lifelog_core.person_names import matches, name_key
from lifelog_core.records import OWNER
from lifelog_resources.home import Home
from lifelog_resources.links import ME, Links
from lifelog_resources.names import Names
from lifelog_resources.voices.keys import PREFIX


@dataclass
class Person:
    id: str
    name: str
    named: bool
    nodes: list[str] = field(default_factory=list)
    handles: set[str] = field(default_factory=set)
    aliases: set[str] = field(default_factory=set)


class People:
    def __init__(self, home: Home, nodes: Iterable[str], names: Names | None = None) -> None:
        self.names, self._links = names or Names(home), Links(home)
        self.by_id: dict[str, Person] = {ME: Person(ME, self.names.owner, True, aliases={ME})}
        self._by_node: dict[str, Person] = {}
        for node in sorted(nodes):
            self.of(node)
        for person in self.by_id.values():
            person.aliases |= self._links.handles(person.name) if person.named else set()

    def of(self, node: str) -> Person:
        if node not in self._by_node:
            _, source, key = parts_of(node)
            spoken = key == OWNER or key.startswith(PREFIX)
            identity, name, named = self._identify(key, source, spoken)
            person = self._by_node[node] = self.by_id.setdefault(identity, Person(identity, name, named))
            person.nodes.append(node)
            if not spoken:
                person.aliases.add(key)
            if source and not spoken:
                person.handles.add(f"{source}:{key}")
            elif key != OWNER and spoken and (voice := self.names.voice(key)):
                person.handles.add(f"voice {voice}")
        return self._by_node[node]

    def _identify(self, key: str, source: str, spoken: bool) -> tuple[str, str, bool]:
        if spoken and not self.names.is_named(key):
            # Two unnamed speakers are one person only if they have one voice, never by their label.
            return f"voice {self.names.voice(key) or key}", self.names.speaker(key), False
        name = self._links.person(self.names.speaker(key) if spoken else key, source)
        if name_key(name) in (ME, name_key(self.names.owner)):
            return ME, self.names.owner, True
        return f"named {name_key(name)}", name, True

    def matching(self, name: str) -> list[Person]:
        """Those of whose name, or of one of whose aliases, this is a whole word or more."""
        if name.strip().casefold() == ME:  # And not "Mẹ", which it is without its mark.
            return [self.by_id[ME]]
        found = [
            one
            for one in self.by_id.values()
            if (one.named and any(matches(name, own) for own in (one.name, *one.aliases))) or one.id == name.casefold()
        ]
        return sorted(found, key=lambda one: (name_key(one.name) != name_key(name), one.name))
