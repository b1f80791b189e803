"""Everyone who can be forgotten, and which of them a typed name means. Only whole names are ever joined here."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.event_payloads import is_direct
from lifelog_core.facts import node_id, parts_of, person_node
from lifelog_core.person_names import matches, may_be_same_name, whole_name_key
from lifelog_core.questions import Question, QuestionError
from lifelog_core.records import OWNER, Event
from lifelog_core.routing import Lane
from lifelog_core.sources import kind_named, type_of
from lifelog_core.sources.chat import whatsapp
from lifelog_core.words import plain, words_of
from lifelog_resources.decisions.chats import contacts_of
from lifelog_resources.decisions.links import ME
from lifelog_resources.decisions.people import People, Person
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import events_holding, is_name_forgotten
from lifelog_resources.storage.day_tables import EPISODES, TRANSCRIPTS
from lifelog_resources.voices.decisions import DecidedVoices

_LISTED = 20


def sender_name(message: Event) -> str:
    """The sender's name as the message gives it. Unlike `sender_of`, it is not escaped for use as a speaker key."""
    if message.payload.get("is_self") is True:
        return OWNER
    return " ".join((message.text("sender") or message.text("from_name") or message.text("from_id")).split())


@dataclass(frozen=True)
class Target:
    """The person to forget, or one handle of theirs."""

    name: str
    names: frozenset[str]
    has: Callable[[str], bool]
    """Whether a person node is theirs."""
    spoke: bool
    """False if the name is only a thread's title, or only mentioned."""


class Directory:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._days: dict[str, set[date]] = defaultdict(set)
        self._speakers: set[str] = set()
        self._read_transcripts()
        self._read_messages_without_turns()
        for source in {parts_of(node)[1] for node in self._days}:
            contacts = filter(is_direct, contacts_of(home, source))
            self._speakers |= {
                node_id("person", name, source) for contact in contacts if (name := contact.text("name"))
            }
        self._speakers |= {node_id("person", voice.name or OWNER) for voice in DecidedVoices.of(home).all()}
        self.people = People(home, self._days.keys() | self._speakers, whole_names=True)
        self._spoke = {self.people.of(node).id for node in self._speakers}

    def _read_transcripts(self) -> None:
        for day in self._home.days.days(TRANSCRIPTS):
            episodes = {episode.id: episode for episode in self._home.days.read(EPISODES, day)}
            turns = self._home.days.read(TRANSCRIPTS, day)
            for episode_id, speaker in {(turn.episode_id, turn.speaker) for turn in turns if turn.speaker}:
                if episode_id in episodes:
                    self._speakers.add(node := person_node(speaker, episodes[episode_id]))
                    self._days[node].add(day)
            for chat in (
                episode for episode in episodes.values() if kind_named(episode.kind).threaded and episode.title
            ):
                for title in (chat.title, *kind_named(chat.kind).names_in_title(chat)):
                    self._days[person_node(title, chat)].add(day)

    def _read_messages_without_turns(self) -> None:
        """A day in the future, or one that is pending, has messages that no transcript holds."""
        home, seen = self._home, self._home.stamps.positions(TRANSCRIPTS.name)
        for day, lanes in home.ledger.marks().items():
            if lanes.get(Lane.TEXT, 0) > seen.get(str(day), 0) or not home.days.path(TRANSCRIPTS.name, day).exists():
                for event in home.ledger.events_of(day, home.zone) if Lane.TEXT in lanes else ():
                    if type_of(event).is_message and (sender := sender_name(event)):
                        self._speakers.add(node := node_id("person", sender, event.source))
                        self._days[node].add(day)
                    if type_of(event).is_message and (thread := event.text("thread")):
                        self._days[node_id("person", thread, event.source)].add(day)

    def days_of(self, target: Target) -> list[date]:
        return sorted({day for node, days in self._days.items() if target.has(node) for day in days})

    def other_names(self, target: Target) -> Iterator[str]:
        for node in self._speakers:
            if not target.has(node) and (person := self.people.of(node)).named:
                yield from (person.name, parts_of(node)[2])

    def notes_on(self, target: Target) -> list[str]:
        """Which handles go, and which look alike and stay."""
        nodes = [node for node in sorted({*self._days, *self._speakers}) if parts_of(node)[1]]
        going = [":".join(parts_of(node)[1:]) for node in nodes if target.has(node)]
        alike = {
            f"{source}:{name}"
            for _, source, name in (parts_of(node) for node in nodes if not target.has(node))
            if any(may_be_same_name(name, own) for own in target.names)
        }
        told = [f"{target.name} is {', '.join(going)}."] if going else []
        if alike:
            told.append(f"These have a like name and stay, unless you link them first: {', '.join(sorted(alike))}.")
        if renamed := self._renamed_in_whatsapp(target, nodes):
            told.append(
                f"WhatsApp exports also call them {', '.join(renamed)}. What came under another name stays, unless you "
                f'first run: lifelog link "{target.name}" "{renamed[0]}"'
            )
        return told

    def _renamed_in_whatsapp(self, target: Target, nodes: list[str]) -> list[str]:
        """The names that imports found to be earlier or later ones of the target's, and that are not linked to them."""
        return whatsapp.other_names(
            (parts_of(node)[1:] for node in nodes),
            lambda name: target.has(node_id("person", name, whatsapp.SOURCE)),
            partial(events_holding, self._home.ledger),
        )

    def find(self, typed: str, exact: bool, may_be_unknown: bool) -> Target:
        if target := self._find_handle(typed):
            return target
        found = self._candidates(typed, exact)
        if len(found) > 1:
            listed = ", ".join(person.name for person in found[:_LISTED])
            how = f"or add --exact for {found[0].name} alone" if self._is_whole(found[0], typed) else "as written here"
            question = Question(kind="person", choices=[person.name for person in found])
            raise QuestionError(f"Several people match: {listed}. Give a whole name, {how}.", question)
        if found and found[0].id == ME:
            raise LifelogError("That is you. Forget episodes or a span of time, or delete the home folder.")
        if not found and not (may_be_unknown and len(typed.strip()) > 1):
            alike = [person.name for person in self.people.matching(typed) if person.id in self._spoke][:_LISTED]
            hint = (
                f"These names are like it: {', '.join(alike)}."
                if alike
                else "`--mentions` finds one who is only named."
            )
            raise NotFoundError(f"No one who spoke or wrote is named {typed[:80]!r}. {hint}")
        person = found[0] if found else self.people.of(node_id("person", " ".join(typed.split())))
        names = frozenset(name for name in (person.name, *person.aliases) if name != OWNER)
        return Target(person.name, names, lambda node: self.people.of(node) is person, person.id in self._spoke)

    def _find_handle(self, typed: str) -> Target | None:
        """`whatsapp:Em Lan` is that handle in that source alone."""
        source, _, name = typed.strip().partition(":")

        def has(node: str) -> bool:
            _, node_source, key = parts_of(node)
            return node_source == source.lower() and whole_name_key(key) == whole_name_key(name)

        if not name or not (nodes := sorted(filter(has, {*self._days, *self._speakers}))):
            return None
        if self.people.of(nodes[0]).id == ME:
            raise LifelogError("That is you. Forget episodes or a span of time, or delete the home folder.")
        names = frozenset(parts_of(node)[2] for node in nodes)
        return Target(min(names), names, has, not self._speakers.isdisjoint(nodes))

    @staticmethod
    def _is_whole(person: Person, typed: str) -> bool:
        return whole_name_key(typed) in map(whole_name_key, (person.name, person.id, *person.aliases))

    def _candidates(self, typed: str, exact: bool) -> list[Person]:
        matching = self.people.matching(typed)
        whole = [person for person in matching if self._is_whole(person, typed)]
        # Someone who asks twice, as after a forget that was cut short, does not mean the next best name.
        if exact or (len(whole) == 1 and whole[0].id in self._spoke) or is_name_forgotten(self._home.ledger, typed):
            return whole

        def holds_every_word(name: str) -> bool:
            return matches(typed, name) and set(words_of(plain(typed))) <= set(words_of(plain(name)))

        # A thread is named for its subject as often as for a person, so only its whole title counts.
        return whole + [
            person
            for person in matching
            if person not in whole
            and person.id in (ME, *self._spoke)
            and any(map(holds_every_word, (person.name, *person.aliases)))
        ]
