"""Which handles, addresses and aliases are one person, as the owner has joined and split them."""

from lifelog_core.person_names import bare, name_key
from lifelog_resources.home import Home

LINKED = "person_linked"
SPLIT = "person_split"
ME = "me"


def handle_key(name: str, source: str = "") -> str:
    return f"{source.casefold()}:{name_key(name)}" if source else name_key(name)


class Links:
    """With no link, those of one name are one person. A link for a handle in one source beats one for all sources."""

    def __init__(self, home: Home) -> None:
        self._to: dict[str, str] = {}
        self.written: dict[str, str] = {}
        """Each linked handle as the owner wrote it."""
        for event in home.ledger.decisions(LINKED, SPLIT):
            handle, name = handle_key(event.text("handle"), event.text("source")), event.text("name")
            self._to.pop(handle, None)
            if event.type == LINKED and name_key(name) != handle:
                if handle in map(name_key, self._chain(name)):  # The link is being turned round.
                    self._to.pop(name_key(name), None)
                self._to[handle], self.written[handle] = name, event.text("handle")

    def _chain(self, name: str) -> list[str]:
        chain = [name]
        while name_key(chain[-1]) in self._to:
            chain.append(self._to[name_key(chain[-1])])
        return chain

    def is_linked(self, name: str, source: str = "") -> bool:
        return handle_key(name, source) in self._to

    def person(self, name: str, source: str = "") -> str:
        """The name of the person who has this handle or name. The owner is `ME`."""
        return bare(self._chain(self._to.get(handle_key(name, source), name))[-1])

    def handles(self, person: str) -> set[str]:
        """Those that are linked to this person, as written."""
        wanted = name_key(self.person(person))
        return {self.written[key] for key, name in self._to.items() if name_key(self.person(name)) == wanted}
