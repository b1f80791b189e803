"""What held of someone or something on a date, and the facts closest to a question."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta

from pydantic import BaseModel

from lifelog_core.days import DAY, start_of
from lifelog_core.facts import DETAILS, Fact, parts_of, searchable
from lifelog_core.words import plain, stop_words, words_of
from lifelog_recall.arguments import period
from lifelog_recall.graph.fact_views import CitedFact, FactPresenter, asked, noted
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.graph.succession import detail_key, in_order
from lifelog_resources.home import Home

_STATED = 60
_SEEN = 10
_CLOSEST = 5


class Facts(BaseModel):
    entity: str
    as_of: date
    facts: list[CitedFact]
    seen: list[CitedFact]
    """The latest episodes up to that day in which it came up."""
    notes: list[str]

    @property
    def text(self) -> str:
        lines = [f"# What held of {self.entity} on {self.as_of}", *(fact.line for fact in self.facts)]
        lines += [] if self.facts else ["No stated fact is known."]
        return noted(
            [*lines, *(["## Latest episodes"] if self.seen else []), *(fact.line for fact in self.seen)], self.notes
        )


def held_at(facts: Iterable[Fact], moment: datetime) -> list[Fact]:
    """The facts that held at this moment, oldest first. What was said several times stands once."""
    held: dict[object, Fact] = {}
    for fact in facts:
        if fact.held_from <= moment and (fact.held_until is None or moment < fact.held_until):
            matter = fact.id if fact.text else detail_key(fact.value) if fact.predicate in DETAILS else fact.object
            held.setdefault((fact.subject, fact.kind, fact.predicate, matter, fact.ends, fact.due), fact)
    return list(held.values())


def telling_words(text: str, languages: tuple[str, ...]) -> list[str]:
    words = words_of(text[:1000].casefold())
    return list(dict.fromkeys(map(plain, [word for word in words if word not in stop_words(languages)] or words)))


def nodes_named(presenter: FactPresenter, name: str) -> tuple[list[str], list[str]]:
    """The nodes that a name means; or none, and the names of the several people that it may mean."""
    people = [person for person in presenter.people.matching(name) if person.nodes]
    if len(people) > 1 and not presenter.people.is_called(people[0], name):
        return [], [person.name for person in people] if presenter.kinds is None else ["…"]
    things = presenter.graph.things_named(searchable(name)) if words_of(name) else {}
    exact = [node for node, own in things.items() if searchable(own) == searchable(name)]
    places = [f"place||{key}" for key in presenter.names.place_keys(name)]
    return [*(people[0].nodes if people else ()), *(exact if exact or people else things), *places], []


def facts(home: Home, entity: str, as_of: str | date | None = None, kinds: Collection[str] | None = None) -> Facts:
    entity, presenter = asked(entity, "a name"), FactPresenter(home, kinds)
    day = period(None, as_of, home.zone)[1] or home.today()
    end = start_of(day + DAY, home.zone)
    answer = Facts(entity=entity, as_of=day, facts=[], seen=[], notes=presenter.gaps(None, day))
    try:
        nodes, several = nodes_named(presenter, entity)
        stated = presenter.standing(_stated_of(presenter, entity, nodes)) if not several else []
        seen = presenter.standing(
            presenter.graph.touching("Seen", nodes, FactFilter(None, kinds, said_before=end), _SEEN)
        )
    except GraphLostError as error:
        answer.notes += presenter.lost(error)
        return answer
    answer.facts = [presenter.told(fact) for fact in held_at(stated, end - timedelta(microseconds=1))[-_STATED:]]
    answer.seen = [presenter.told(fact) for fact in {fact.episode_id: fact for fact in reversed(seen)}.values()]
    if several:
        answer.notes.append(f"Several people match, so ask for one: {', '.join(several[:30])}.")
    return answer


def _stated_of(presenter: FactPresenter, entity: str, nodes: list[str]) -> list[Fact]:
    """A decision has no node for its matter, so what is no person is also looked for by its words."""
    among = FactFilter(None, presenter.kinds)
    found = presenter.stated.touching(nodes, among)
    if not any(parts_of(node)[0] == "person" for node in nodes):
        by_words = presenter.stated.with_words(searchable(entity).split(), True, among)
        found += [fact for fact in by_words if fact.text and searchable(entity) in fact.words]
    return sorted({fact.id: fact for fact in found}.values(), key=in_order)


def closest(presenter: FactPresenter, query: str, among: FactFilter) -> tuple[list[CitedFact], list[str]]:
    """The stated facts that share most of a question's rarer words, and a note if the graph is lost."""
    words = telling_words(query, presenter.home.settings.language)[:16]
    try:
        found = presenter.standing(presenter.stated.with_words(words, False, among))
    except GraphLostError as error:
        return [], presenter.lost(error)
    shared = {
        fact.id: set(words) & {*fact.words.split(), *searchable(presenter.text(fact.sentence)).split()}
        for fact in found
    }
    usual = Counter(word for own in shared.values() for word in own)
    score = {key: sum(math.log(2 + len(found) / usual[word]) for word in own) for key, own in shared.items()}
    close = [fact for fact in reversed(found) if 3 * len(shared[fact.id]) >= len(words)]
    close.sort(key=lambda fact: (-round(score[fact.id], 3), bool(fact.replaced_by)))
    return [presenter.told(fact) for fact in close[:_CLOSEST]], []
