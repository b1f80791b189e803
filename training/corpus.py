"""Reads the labelled conversations. As a script it checks the given files, or all, and counts their labels."""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path

FOLDER = Path(__file__).parent / "conversations"
_MEDIA = ("chat", "talk", "note")
_DETAIL_KINDS = ("address", "birthday", "phone", "email", "employer", "allergy")
_FIELDS = {
    "request": set(),
    "promise": {"id", "who", "to", "due"},
    "done": {"id"},
    "dropped": {"id"},
    "moved": {"id", "due"},
    "proposal": set(),
    "decision": {"id"},
    "asks": {"kind", "about"},
    "detail": {"kind", "about", "value"},
    "news": set(),
}
_FIELD = re.compile(r" (id|who|to|due|replaces|kind|about|value)=")
_MESSAGE = re.compile(r"(\d\d?):(\d\d) ([^:]+): (.+)")


@dataclass(frozen=True)
class Message:
    sent_at: datetime
    """In the owner's local time, with no zone."""
    sender: str
    text: str
    labels: list[tuple[str, dict[str, str]]]
    """Each label's name and fields."""
    line: int = 0
    """Its line in the file."""

    def labelled(self, name: str) -> list[dict[str, str]]:
        return [fields for label, fields in self.labels if label == name]


@dataclass(frozen=True)
class ThreadDay:
    medium: str
    thread: str
    owner: str
    day: date
    messages: list[Message] = field(default_factory=list)


def read(path: Path) -> list[ThreadDay]:
    """One file's days, in its order. Raises ValueError, naming every line that is wrong."""
    days: list[ThreadDay] = []
    problems, header = [], None
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        try:
            if line.startswith("= "):
                medium, thread, owner = line[2:].split(" | ")
                _require(medium in _MEDIA, f"the medium is one of {_MEDIA}")
                header = medium, thread, owner.removeprefix("owner ")
            elif line.startswith("@ "):
                written, weekday = line[2:].split()
                day = date.fromisoformat(written)
                _require(header, "a day needs a thread")
                days.append(ThreadDay(*header, day))
                _require(f"{day:%a}" == weekday, f"{day} is a {day:%a}")
            elif line.strip():
                _require(days, "a message needs a day")
                days[-1].messages.append(_message(line, days[-1].day, number))
        except ValueError as error:
            problems.append(f"{path.name}:{number}: {error}")
    if problems := problems + [f"{path.name}: {problem}" for problem in _wrong_ids(days)]:
        raise ValueError("\n".join(problems))
    return days


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise ValueError(rule)


def _message(line: str, day: date, number: int) -> Message:
    said, *labels = line.split(" ## ")
    _require(match := _MESSAGE.fullmatch(said), "a message is `HH:MM Sender: text`")
    hour, minute, sender, text = match.groups()
    sent_at = datetime.combine(day, time(int(hour), int(minute)))
    return Message(sent_at, sender, text.replace("\\n", "\n"), [_label(label, text, day) for label in labels], number)


def _label(written: str, text: str, day: date) -> tuple[str, dict[str, str]]:
    name, *parts = _FIELD.split(written.strip())
    fields = dict(zip(parts[::2], parts[1::2], strict=True))
    _require(name in _FIELDS, f"{name!r} is no label")
    _require(fields.keys() - {"replaces"} == _FIELDS[name], f"{name} has the fields {sorted(_FIELDS[name])}")
    _require(fields.get("kind", "phone") in _DETAIL_KINDS, f"a kind is one of {_DETAIL_KINDS}")
    _require(fields.get("value", "") in text, "the value is not in the message")
    if fields.get("due", "none") != "none":
        _require(date.fromisoformat(fields["due"]) >= day, "it is due before it was said")
    return name, fields


def _wrong_ids(days: list[ThreadDay]) -> list[str]:
    labels = [label for day in days for message in day.messages for label in message.labels]
    defined = Counter((name, fields["id"]) for name, fields in labels if name in ("promise", "decision"))
    used = {("promise", fields["id"]) for name, fields in labels if name in ("done", "dropped", "moved")}
    used |= {("decision", fields["replaces"]) for _, fields in labels if "replaces" in fields}
    doubled = [f"two of {name} have the id {key}" for (name, key), count in defined.items() if count > 1]
    return doubled + [f"no {name} has the id {key}" for name, key in sorted(used - defined.keys())]


if __name__ == "__main__":
    counts: Counter[str] = Counter()
    is_wrong = False
    for file in [Path(name) for name in sys.argv[1:]] or sorted(FOLDER.glob("*.txt")):
        try:
            messages = [message for day in read(file) for message in day.messages]
        except ValueError as problem:
            is_wrong = True
            print(problem)
            continue
        counts.update(["file", *["message"] * len(messages)])
        counts.update(name for message in messages for name, _ in message.labels)
    print(", ".join(f"{count:,} {name}" for name, count in counts.most_common()))
    sys.exit(is_wrong)
