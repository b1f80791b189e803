"""Whose card has a handle: a phone number, a mail address, or the name that writes from one."""

import contextlib
import re
import threading
from collections import defaultdict
from importlib.resources import files

from lifelog_core.event_payloads import sender_of
from lifelog_core.person_names import whole_name_key
from lifelog_core.sources.contacts import CARD, CONTACTS_SOURCE, details_in
from lifelog_core.sources.mail import ADDRESS, MAIL_SOURCE
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import FORGOTTEN

_PHONE = re.compile(r"[\W_]{0,3}\d[\d\W]{5,24}")
_ENDING = 7
"""How many last digits two spellings of one number always share."""


def _ending(number: str) -> str:
    return re.sub(r"\D", "", number)[-_ENDING:]


class AddressBook:
    """Get it with `home.shared`, and call `current`. A handle that is on the cards of two people is nobody's."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, threading.RLock()
        self._clear()

    def _clear(self) -> None:
        self._position = self._senders_position = 0
        self._by_address: dict[str, set[str]] = defaultdict(set)
        self._by_ending: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._handles: dict[str, set[str]] = defaultdict(set)
        self._addresses_of_sender: dict[str, set[str]] = defaultdict(set)
        self._senders_at: dict[str, set[str]] = defaultdict(set)

    def current(self) -> "AddressBook":
        ledger = self._home.ledger
        with self._lock:
            if (position := ledger.position()) == self._position:
                return self
            if ledger.decisions(FORGOTTEN, after=self._position):
                self._clear()
            for card in ledger.events_of_type(CONTACTS_SOURCE, [CARD.name], after=self._position):
                self._add_card(sender_of(card), card.text("text"))
            if self._by_address:
                for sender in ledger.events_of_type(MAIL_SOURCE, [ADDRESS.name], after=self._senders_position):
                    if name := sender.text("name"):
                        self._addresses_of_sender[whole_name_key(name)].add(sender.text("address"))
                        self._senders_at[sender.text("address")].add(name)
                self._senders_position = position
            self._position = position
        return self

    def _add_card(self, name: str, text: str) -> None:
        for kind, value, _ in details_in(text):
            if kind == "email":
                self._by_address[value.lower()].add(name)
                self._handles[whole_name_key(name)].add(value.lower())
            elif kind == "phone":
                self._by_ending[_ending(value)].add((value, name))
                self._handles[whole_name_key(name)].add(value)

    def name_of(self, handle: str, source: str = "") -> str | None:
        """The name on the card that has this handle, if that is another name."""
        if not self._handles:
            return None
        key = whole_name_key(handle)
        with self._lock:
            if _PHONE.fullmatch(handle):
                names = self._with_number(handle)
            else:
                written_from = self._addresses_of_sender.get(key) if source == MAIL_SOURCE else None
                addresses = written_from or {key}
                if not addresses <= self._by_address.keys():
                    return None  # A name that also writes from elsewhere may be two people's.
                names = {name for address in addresses for name in self._by_address[address]}
        keys = set(map(whole_name_key, names))
        return min(names) if len(keys) == 1 and key not in keys else None

    def _with_number(self, handle: str) -> set[str]:
        if not (alike := self._by_ending.get(_ending(handle))):
            return set()
        from phonenumbers import MatchType, is_number_match

        typed = re.sub(r"[^\d+]", "", handle)
        # Some services give a number with its country's code, but no plus.
        spellings = [typed] if typed.startswith(("+", "0")) else [typed, f"+{typed}"]
        return {
            name
            for number, name in alike
            if any(is_number_match(spelling, number) >= MatchType.NSN_MATCH for spelling in spellings)
        }

    def handles_of(self, name: str) -> set[str]:
        """A person's handles, with each number in the spellings that chat services use."""
        with self._lock:
            own = set(self._handles.get(whole_name_key(name), ()))
            own |= {sender for handle in own for sender in self._senders_at.get(handle, ())}
        own |= {spelling for handle in own if _PHONE.fullmatch(handle) for spelling in self._spellings(handle)}
        wanted = whole_name_key(name)
        return {handle for handle in own if whole_name_key(self.name_of(handle, MAIL_SOURCE) or "") == wanted}

    def _spellings(self, number: str) -> list[str]:
        import phonenumbers

        zones = (
            line.split("\t") for line in files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8").split("\n")
        )
        country = next((row[0] for row in zones if row[2:3] == [self._home.zone.key]), None)
        with contextlib.suppress(phonenumbers.NumberParseException):
            parsed, forms = phonenumbers.parse(number, country), phonenumbers.PhoneNumberFormat
            spelled = [
                phonenumbers.format_number(parsed, form) for form in (forms.E164, forms.INTERNATIONAL, forms.NATIONAL)
            ]
            return [*spelled, spelled[0].removeprefix("+"), re.sub(r"\D", "", spelled[2])]
        return []
