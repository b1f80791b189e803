"""Which handles, addresses and aliases are one person, as the owner has joined and split them, or as a card says."""

from lifelog_core.person_names import may_be_same_name, name_key, whole_name_key
from lifelog_core.sources.mail import MAIL_SOURCE
from lifelog_resources.decisions.address_book import AddressBook
from lifelog_resources.home import Home

LINKED = "person_linked"
SPLIT = "person_split"
ME = "me"
WHOLE_NAME = "whole_name"
"""Set in a link's payload. A link without it also covers its handle with or without a form of address."""
RESPELT = "respelt"
"""Set in the payload of a link whose name differs from its handle only in case."""


def handle_key(name: str, source: str = "") -> str:
    return f"{source.casefold()}:{whole_name_key(name)}" if source else whole_name_key(name)


class Links:
    """The owner's links. A link for a handle in one source beats a link for that handle in all sources.

    A handle that the owner has neither linked nor split is the person whose card has it.

    With `whole_names`, a link covers only the very handle that it names.
    """

    def __init__(self, home: Home, whole_names: bool = False) -> None:
        self._whole_names = whole_names
        self._names: dict[str, str] = {}
        self._handles_as_written: dict[str, str] = {}
        self._loose_handles: dict[tuple[str, str], str] = {}
        self._cards, self._split = home.shared(AddressBook).current(), set[str]()
        for event in home.ledger.decisions(LINKED, SPLIT):
            handle, source, name = event.text("handle"), event.text("source"), event.text("name")
            self._names.pop(self._key_of(handle, source), None)
            self._loose_handles.pop((source, name_key(handle)), None)
            key = handle_key(handle, source)
            if event.type == SPLIT:
                self._split.add(key)
            if event.type == LINKED and (whole_name_key(name) != key or event.payload.get(RESPELT)):
                if key in map(whole_name_key, self._chain(name)):  # The link is being turned round.
                    self._names.pop(whole_name_key(name), None)
                self._names[key], self._handles_as_written[key] = name, handle
                if not whole_names and not event.payload.get(WHOLE_NAME):
                    self._loose_handles[source, name_key(handle)] = handle

    def _key_of(self, handle: str, source: str) -> str:
        """The key under which this handle's link is, if it has one."""
        key = handle_key(handle, source)
        loose = self._loose_handles.get((source, name_key(handle))) if self._loose_handles else None
        if key not in self._names and loose and may_be_same_name(loose, handle):
            return handle_key(loose, source)
        return key

    def _chain(self, name: str) -> list[str]:
        chain = [name]
        while (linked := self._names.get(self._key_of(chain[-1], ""))) and linked not in chain:
            chain.append(linked)
        return chain

    def is_linked(self, name: str, source: str = "") -> bool:
        return self._key_of(name, source) in self._names or bool(self._on_card(name, source))

    def _on_card(self, handle: str, source: str) -> str | None:
        if not (name := self._cards.name_of(handle, source)):
            return None
        is_decided = self._key_of(handle, "") in self._names or handle_key(handle) in self._split
        return None if is_decided else name

    def person(self, name: str, source: str = "") -> str:
        """The name of the person who has this handle or name. The owner is `ME`."""
        return self._chain(self._names.get(self._key_of(name, source)) or self._on_card(name, source) or name)[-1]

    def handles(self, person: str) -> set[str]:
        """The handles that are linked to this person, and those on their cards."""
        linked = self.linked_handles(person)
        on_cards = {handle for name in (self.person(person), *linked) for handle in self._cards.handles_of(name)}
        return linked | {handle for handle in on_cards if self._on_card(handle, MAIL_SOURCE)}

    def linked_handles(self, person: str, whole_name: bool = False) -> set[str]:
        """The handles that are linked to this person, as the owner wrote them."""
        wanted = self.person(person)

        def is_wanted(name: str) -> bool:
            if whole_name or self._whole_names:
                return whole_name_key(name) == whole_name_key(wanted)
            return may_be_same_name(name, wanted)

        return {self._handles_as_written[key] for key, name in self._names.items() if is_wanted(self.person(name))}
