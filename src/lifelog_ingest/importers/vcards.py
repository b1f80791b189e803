"""Address books in vCard 2.1, 3.0 and 4.0, as iCloud, Google and Android export them."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from lifelog_core.days import checked
from lifelog_core.errors import LifelogError, TooLargeError
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_core.sources.contacts import CARD, CONTACTS_SOURCE, LABELS, details_in
from lifelog_ingest.importers import Item, Options, Problem, Skipped, lines_of

FORMAT = "vCard"
FIRST_RESORT = True
MAX_CARDS = 50_000
MAX_CARD = 100_000
"""Characters, without its photo."""
_READ = re.compile(
    r"(?i)(?:[\w-]+\.)?(?:FN|N|NICKNAME|ORG|TITLE|TEL|EMAIL|ADR|BDAY|NOTE|REV|KIND|X-ADDRESSBOOKSERVER-KIND)[;:]"
)
_BIRTHDAY = re.compile(r"(\d{4}|-)-?(\d\d)-?(\d\d)(?:T.*)?")
_TYPES = {"home": "home", "work": "work", "cell": "mobile", "fax": "fax"}
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_NO_YEAR_BEFORE = 1605
"""Apple writes a birthday that has no year with the year 1604."""


@dataclass(frozen=True)
class _Card:
    name: str
    text: str
    revised_at: datetime | None

    def handles(self) -> set[str]:
        values = (value for kind, value, _ in details_in(self.text) if kind in ("phone", "email"))
        return {value.lower() if "@" in value else re.sub(r"\D", "", value)[-8:] for value in values}


def recognises(path: Path, head: str) -> bool:
    return head.lstrip()[:11].upper() == "BEGIN:VCARD"


def read(path: Path, options: Options) -> Iterator[Item]:
    import vobject

    by_name: dict[str, list[_Card]] = defaultdict(list)
    for count, (number, lines) in enumerate(_cards(path), 1):
        if count > MAX_CARDS:
            raise TooLargeError(f"an address book has at most {MAX_CARDS:,} cards")
        try:
            if not lines:
                raise LifelogError("the card is cut off, or holds more than 100,000 characters")
            card = _card(vobject.readOne("".join(lines), allowQP=True).contents, options)
        except (vobject.base.VObjectError, ValueError, LookupError, AttributeError, LifelogError) as error:
            yield Problem(f"line {number}", str(error) if isinstance(error, LifelogError) else "the card is damaged")
            continue
        if card:
            by_name[card.name.casefold()].append(card)
        else:
            yield Skipped("groups and empty cards")
    saved_at = options.at or datetime.fromtimestamp(path.stat().st_mtime, UTC)
    for cards in by_name.values():
        are_namesakes = _are_namesakes(cards)
        for card in cards:
            name = f"{card.name} ({_distinction(card)})" if are_namesakes else card.name
            uid = f"{CONTACTS_SOURCE}:{digest(card.name, sorted(card.text.splitlines()))}"
            payload = {"sender": name, "text": card.text}
            yield Event(uid, CONTACTS_SOURCE, CARD.name, card.revised_at or saved_at, payload)


def _cards(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each card's first line number, and those of its lines that are read. A card that is not whole has none."""
    start, lines, size, is_read, goes_on = 0, list[str](), 0, False, False
    for number, line in lines_of(path):
        mark = line.strip("\ufeff \t\n").upper() if len(line) < 40 else ""
        if mark in ("BEGIN:VCARD", "END:VCARD"):
            if start:
                is_whole = mark == "END:VCARD" and size <= MAX_CARD
                yield start, ["BEGIN:VCARD\n", *lines, "\nEND:VCARD\n"] if is_whole else []
            start, lines, size, is_read, goes_on = number if mark == "BEGIN:VCARD" else 0, [], 0, False, False
        elif start and (line.strip() or goes_on):
            if not goes_on and line[0] not in " \t":
                is_read = bool(_READ.match(line))
            # In 2.1, a quoted-printable line that ends with "=" goes on in the next.
            goes_on = line.rstrip().endswith("=") and (goes_on or "QUOTED-PRINTABLE" in line.partition(":")[0].upper())
            if is_read and (size := size + len(line)) <= MAX_CARD:
                lines.append(line)
    if start:
        yield start, []


def _joined(*values: Any, separator: str = " ") -> str:
    parts = (part for value in values for part in (value if isinstance(value, list) else [value]))
    lines = (" ".join(line.split()) for part in parts for line in str(part).splitlines())
    return separator.join(filter(None, lines))


def _card(fields: dict[str, list[Any]], options: Options) -> _Card | None:
    def first(name: str) -> str:
        return _joined(fields[name][0].value) if name in fields else ""

    lines = []
    for field, kind in (
        ("tel", "phone"),
        ("email", "email"),
        ("adr", "address"),
        ("org", "employer"),
        ("bday", "birthday"),
    ):
        for line in fields.get(field, ()):
            written = ",".join([*line.params.get("TYPE", ()), *line.singletonparams]).lower().split(",")
            types = ", ".join(shown for name, shown in _TYPES.items() if name in written)
            if value := _value(kind, line.value):
                lines.append(f"{LABELS[kind]}{f' ({types})' if types else ''}: {value}")
    reached_by = next((value for _, value, _ in details_in("\n".join(lines))), "")
    lines += [f"{name.capitalize()}: {first(name)}" for name in ("title", "nickname", "note") if first(name)]
    parts = fields["n"][0].value if "n" in fields else None
    name = first("fn") or (_joined(parts.given, parts.additional, parts.family) if parts else "") or first("org")
    if not (name := name or reached_by) or "group" in (first("kind").lower(), first("x-addressbookserver-kind")):
        return None
    revised_at = None
    with contextlib.suppress(ValueError, LifelogError):
        revised_at = checked(datetime.fromisoformat(first("rev")), options.zone).astimezone(UTC)
    return _Card(name[:100], "\n".join([f"[contact] {name}", *dict.fromkeys(lines)]), revised_at)


def _value(kind: str, value: Any) -> str:
    if kind == "address":
        parts = value.box, value.extended, value.street, value.city, value.region, value.code, value.country
        return _joined(*parts, separator=", ")
    if kind == "employer":
        return _joined(value[:1] if isinstance(value, list) else value)
    return _birthday(_joined(value)) if kind == "birthday" else re.sub("(?i)^(?:tel|mailto):", "", _joined(value))


def _birthday(written: str) -> str:
    """As 1990-03-05, or as 5 March if it has no year."""
    if found := _BIRTHDAY.fullmatch(written):
        with contextlib.suppress(ValueError):
            has_year = found[1] != "-" and int(found[1]) >= _NO_YEAR_BEFORE
            day = date(int(found[1]) if has_year else 2000, int(found[2]), int(found[3]))
            return day.isoformat() if has_year else f"{day.day} {_MONTHS[day.month - 1]}"
    return written


def _are_namesakes(cards: list[_Card]) -> bool:
    """Whether cards of one name are several people: each has its own numbers and addresses, and none is shared."""
    reachable = [handles for card in cards if (handles := card.handles())]
    return len(reachable) > 1 and not set.intersection(*reachable)


def _distinction(card: _Card) -> str:
    return next((value for _, value, _ in details_in(card.text)), "contact")[:60]
