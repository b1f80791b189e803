"""Who a person is: episodes together, who else was there, current facts and open commitments."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from pydantic import BaseModel, Field

from lifelog_core.days import from_micros, now
from lifelog_core.facts import SURE, TOOK_PART, searchable
from lifelog_core.plurals import counted
from lifelog_core.words import plain, words_of
from lifelog_recall.agenda.events import AgendaEvent, meetings_naming, meetings_with
from lifelog_recall.graph.commitments import by_urgency
from lifelog_recall.graph.details import details_of
from lifelog_recall.graph.fact_views import CitedFact, FactPresenter, asked, noted
from lifelog_recall.graph.facts import held_at
from lifelog_recall.graph.items import Detail
from lifelog_recall.graph.last_talk import LastTalk, last_talk
from lifelog_recall.quotes import one_line
from lifelog_resources.decisions.links import ME
from lifelog_resources.decisions.people import Person
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.home import Home

_RECENT = 8
_FACTS = 40
_COMPANIONS = 10
_MATCHES = 200
_SUGGESTIONS = 3


class SharedEpisode(BaseModel):
    episode_id: str
    started_at: str
    title: str
    others: list[str]


class Episodes(BaseModel):
    count: int
    recent: list[SharedEpisode]


class PersonMatch(BaseModel):
    name: str
    handles: list[str]
    episode_count: int
    last_seen: str | None
    me: bool = Field(False, description="Whether this is the owner.")

    @property
    def line(self) -> str:
        seen = f", last on {self.last_seen[:10]}" if self.last_seen else ""
        handles = f" ({', '.join(self.handles[:8])})" if self.handles else ""
        count = self.episode_count
        there = f"in {counted(count, 'episode')}" if count else "only mentioned"
        return one_line(f"{self.name}{handles}: {there}{seen}")


class Profile(PersonMatch):
    conversations: Episodes
    meetings: Episodes
    chats: Episodes
    often_with: dict[str, int]
    mentions: list[CitedFact]
    mention_count: int
    last_spoke_of: LastTalk | None = Field(description="The latest episode together that was more than small talk.")
    next_meeting: AgendaEvent | None = Field(
        description="The next calendar event that they are invited to or named in."
    )
    details: list[Detail] = Field(description="Old values too.")
    facts: list[CitedFact]
    commitments: list[CitedFact]

    def lines(self) -> Iterator[str]:
        yield f"# {self.line}"
        yield from ["## Next meeting", self.next_meeting.line] if self.next_meeting else ()
        yield from ["## Details", *(detail.line for detail in self.details)] if self.details else ()
        yield from self.last_spoke_of.lines if self.last_spoke_of else ()
        listed_above = {detail.id for detail in self.details}
        other_facts = [fact for fact in self.facts if fact.id not in listed_above]
        for heading, facts in (("Current facts", other_facts), ("Open commitments", self.commitments)):
            yield from [f"## {heading}", *(fact.line for fact in facts)] if facts else ()
        for heading, listed in (
            ("Conversations", self.conversations),
            ("Meetings", self.meetings),
            ("Chats", self.chats),
        ):
            yield from [f"## {heading} ({listed.count})"] if listed.count else ()
            for shared in listed.recent:
                others = f"; also {', '.join(shared.others[:8])}" if shared.others else ""
                when = f"{shared.started_at[:10]} {shared.started_at[11:16]}"
                yield one_line(f"- {when} {shared.title}{others} [{shared.episode_id}]")
        if self.often_with:
            yield "## Often with"
            yield one_line(", ".join(f"{name} ({count})" for name, count in self.often_with.items()))
        yield from ["## Mentioned", *(fact.line for fact in self.mentions)] if self.mentions else ()


class PeopleAnswer(BaseModel):
    person: Profile | None = Field(description="Given if the name fits one person, or is one person's whole name.")
    matches: list[PersonMatch] = Field(description="The others that it fits.")
    notes: list[str]

    @property
    def text(self) -> str:
        lines = list(self.person.lines()) if self.person else []
        if self.matches:
            lines.append("## Others of that name" if self.person else "Several people match. Ask for one by name:")
        return noted([*lines, *(f"- {match.line}" for match in self.matches)] or ["No one has that name."], self.notes)


def people(
    home: Home, name: str, kinds: Collection[str] | None = None, language: str | None = None, limit: int | None = None
) -> PeopleAnswer:
    """With `limit`, that many episodes of each kind and mentions are given, and the other lists are whole."""
    name, presenter = asked(name, "a name"), FactPresenter(home, kinds, language=language)
    try:
        found = with_counts(presenter, presenter.people.matching(name)[: None if limit else _MATCHES])
        is_clear = len(found) == 1 or (found and presenter.people.is_called(found[0][0], name))
        chosen = found.pop(0) if is_clear else None
        person = _profile(presenter, *chosen, limit) if chosen else None
        notes = presenter.gaps()
        if (
            not (person or found)
            and kinds is None
            and words_of(name)
            and presenter.graph.things_named(searchable(name))
        ):
            notes.append("It has come up, but nothing shows that it is a person. `timeline` gives where.")
        if not (person or found) and (meeting := next(meetings_naming(presenter, name), None)):
            notes.append(f"They are only in a coming meeting: {meeting.text} {meeting.source}")
        if not (person or found) and (alike := _spelt_alike(presenter, name)):
            notes.append(one_line(f"Did you mean {' or '.join(alike)}?"))
        return PeopleAnswer(person=person, matches=[match for _, match in found], notes=notes)
    except GraphLostError as error:
        owner = _blank_owner(presenter) if name.casefold() == ME and kinds is None else None
        return PeopleAnswer(person=owner, matches=[], notes=presenter.lost(error) + presenter.gaps())


def _blank_owner(presenter: FactPresenter) -> Profile:
    """The owner of a home that has no graph."""
    none = Episodes(count=0, recent=[])
    return Profile(
        **dict(PersonMatch(name=presenter.names.owner, handles=[], episode_count=0, last_seen=None, me=True)),
        conversations=none,
        meetings=none,
        chats=none,
        often_with={},
        mentions=[],
        mention_count=0,
        last_spoke_of=None,
        next_meeting=None,
        details=[],
        facts=[],
        commitments=[],
    )


def _spelt_alike(presenter: FactPresenter, typed: str) -> list[str]:
    """The names of the people whom the caller may see that are close to this one, whole or in one of their words."""
    by_spelling: dict[str, list[Person]] = defaultdict(list)
    for person in presenter.people.by_id.values():
        if person.named and person.id != ME:
            for spelling in {plain(person.name), *words_of(plain(person.name))}:
                by_spelling[spelling].append(person)
    close = get_close_matches(plain(typed), by_spelling, n=_SUGGESTIONS, cutoff=0.75)
    candidates = {person.id: person for spelling in close for person in by_spelling[spelling]}
    seen = with_counts(presenter, list(candidates.values())[:_MATCHES]) if candidates else []
    return [match.name for _, match in seen[:_SUGGESTIONS]]


def everyone(home: Home) -> list[PersonMatch]:
    """Every person who has a name, those in most episodes first."""
    presenter = FactPresenter(home)
    try:
        named = [person for person in presenter.people.by_id.values() if person.named and person.id != ME]
        return sorted(
            (match for _, match in with_counts(presenter, named)), key=lambda match: (-match.episode_count, match.name)
        )
    except GraphLostError:
        return []


def with_counts(presenter: FactPresenter, candidates: list[Person]) -> list[tuple[Person, PersonMatch]]:
    """The candidates who appear in an episode that the caller may see, each with their counts.

    The owner need not appear in any, unless the caller is limited to some kinds.
    """
    nodes = [node for candidate in candidates for node in candidate.nodes]
    rows = presenter.graph.tally("s.id, f.kind, count(*), max(f.held_from)", FactFilter(None, presenter.kinds), nodes)
    counts: Counter[str] = Counter()
    last: dict[str, tuple[bool, int]] = {}  # A mention counts only for one who was never there.
    for node, kind, count, at in rows:
        who = presenter.people.of(node).id
        counts[who] += count if kind in TOOK_PART else 0
        last[who] = max((kind in TOOK_PART, at), last.get(who, (False, 0)))
    if unseen := [node for candidate in candidates if candidate.id not in last for node in candidate.nodes]:
        for fact in presenter.stated.touching(unseen, FactFilter(None, presenter.kinds)):
            counts.update({presenter.people.of(end).id: 0 for end in (fact.subject, fact.object) if end in unseen})

    if presenter.kinds is None:
        counts.update({ME: 0})

    def match(person: Person) -> PersonMatch:
        seen = presenter.time(from_micros(last[person.id][1])) if person.id in last else None
        handles = (
            sorted(person.handles | {alias for alias in person.aliases if "@" in alias})
            if presenter.kinds is None
            else []
        )
        return PersonMatch(
            name=person.name, handles=handles, episode_count=counts[person.id], last_seen=seen, me=person.id == ME
        )

    return [(candidate, match(candidate)) for candidate in candidates if candidate.id in counts]


def _profile(presenter: FactPresenter, person: Person, match: PersonMatch, limit: int | None) -> Profile:
    most_recent, most_facts = limit or _RECENT, None if limit else _FACTS
    graph, taking_part = presenter.graph, FactFilter(TOOK_PART, presenter.kinds)
    company: dict[str, dict[str, Person]] = defaultdict(dict)
    for node, episode_id in graph.company(person.nodes, taking_part):
        if (other := presenter.people.of(node)).id not in (person.id, ME):
            company[episode_id][other.id] = other
    by_kind: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
    columns = "f.kind, f.held_from, f.episode_id, o.name, f.id, f.likeness"
    for kind, at, episode_id, title, *ids in graph.tally(columns, taking_part, person.nodes):
        if presenter.rejected.isdisjoint(ids):
            by_kind[kind][episode_id] = at, title

    def episodes(kind: str) -> Episodes:
        newest_first = sorted(by_kind[kind].items(), key=lambda entry: entry[1], reverse=True)
        recent = [
            SharedEpisode(
                episode_id=episode_id,
                started_at=presenter.time(from_micros(at)),
                title=presenter.text(title),
                others=sorted(other.name for other in company[episode_id].values()),
            )
            for episode_id, (at, title) in newest_first[:most_recent]
        ]
        return Episodes(count=len(by_kind[kind]), recent=recent)

    together = {episode_id: at for own in by_kind.values() for episode_id, (at, _) in own.items()}
    often = Counter(sorted(other.name for present in company.values() for other in present.values() if other.named))
    stated = presenter.standing(presenter.stated.touching(person.nodes, FactFilter(None, presenter.kinds)))
    current = held_at(stated, now())
    sure = [fact for fact in current if fact.kind != "commitment" and fact.confidence >= SURE]
    mentions, mention_count = _mentions(presenter, person, most_recent)
    return Profile(
        **dict(match),
        conversations=episodes("spoke"),
        meetings=episodes("attended"),
        chats=episodes("chatted"),
        often_with=dict(often.most_common(None if limit else _COMPANIONS)),
        mentions=mentions,
        mention_count=mention_count,
        last_spoke_of=last_talk(presenter, sorted(together, key=together.__getitem__, reverse=True)),
        next_meeting=next(meetings_with(presenter, person), None),
        details=details_of(presenter, person, stated),
        facts=[presenter.told(fact) for fact in sure[-(most_facts or 0) :]],
        commitments=[presenter.told(fact) for fact in by_urgency(current, presenter.today)[:most_facts]],
    )


def _mentions(presenter: FactPresenter, person: Person, most: int) -> tuple[list[CitedFact], int]:
    """The latest mentions, newest first, and how many there are in all."""
    mentioned = FactFilter(["mentioned"], presenter.kinds)
    digests = presenter.graph.tally("f.id, f.likeness", mentioned, person.nodes)
    rejected = sum(not presenter.rejected.isdisjoint(own) for own in digests)
    latest = presenter.standing(presenter.graph.touching("Seen", person.nodes, mentioned, most + rejected))[::-1]
    count = len(digests) - rejected if len(digests) > most + rejected else len(latest)
    return [presenter.told(fact) for fact in latest[:most]], count
