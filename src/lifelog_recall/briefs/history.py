"""What to know before meeting some people: what was last said and decided, who owes what, their details and notes."""

from collections.abc import Iterator, Sequence

from lifelog_core.facts import SURE, Fact
from lifelog_core.sources import kind_named, kind_names
from lifelog_core.words import plain, words_of
from lifelog_recall.graph.details import is_detail
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.graph.facts import telling_words
from lifelog_recall.graph.items import Item, turn_item
from lifelog_recall.graph.statements import commitment_statement, decision_statement, detail_statement, open_commitments
from lifelog_recall.graph.together import episodes_with
from lifelog_recall.minutes import minutes
from lifelog_recall.search import ranked_turns
from lifelog_recall.search.candidate_turns import Candidate
from lifelog_recall.search.excerpts import best_sentence
from lifelog_recall.search.question import read_question
from lifelog_resources.current_episodes import find_transcript
from lifelog_resources.decisions.links import ME
from lifelog_resources.decisions.people import Person
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.graph.succession import detail_key
from lifelog_resources.index.rows import WindowFilter

_MOST_PEOPLE = 12
_EPISODES_DECIDING = 40
_DECISIONS = 6
_EPISODES_TRIED = 6
_LINES = 3
_RELATED = 6
_TURNS_SEARCHED = 30
_ANY_MEETING = frozenset(
    words_of("meeting call sync weekly daily monthly lunch dinner coffee catch hop cuoc gap hen buoi")
)
"""Words of a title that say nothing of its subject."""
_KIND_OF_MEETING = frozenset(words_of("review planning update demo kickoff retro workshop discussion session"))
"""These find an earlier meeting of the title, but "Billing review" is about billing."""


def history_with(presenter: FactPresenter, people: Sequence[Person], title: str = "") -> dict[str, list[Item]]:
    """A brief's sections. With a meeting's `title`, earlier meetings of that title count as episodes together."""
    people = people[:_MOST_PEOPLE]
    subject = _subject_of(title, people)
    on_subject = _holding(presenter, subject)
    if topic := " ".join(word for word in subject.split() if plain(word) not in _KIND_OF_MEETING):
        on_subject += _holding(presenter, topic) if topic != subject else []
    same_title = sorted({hit.turn.episode_id for hit in on_subject if plain(hit.window.title) == plain(title)})
    by_person = [[time.episode_id for time in episodes_with(presenter, [person])] for person in people]
    together = sorted({*same_title, *(episode for own in by_person for episode in own)}, reverse=True)
    nodes = {node for person in people for node in person.nodes}
    owed = [fact for fact in open_commitments(presenter) if _concerns(fact, nodes, same_title)]
    mine = [fact for fact in owed if presenter.person_name(fact.subject) and presenter.people.of(fact.subject).id == ME]
    sections = {
        "you_owe": [commitment_statement(presenter, fact) for fact in mine],
        "they_owe": [commitment_statement(presenter, fact) for fact in owed if fact not in mine],
        "decided": _decided(presenter, together[:_EPISODES_DECIDING]),
        "last_said": list(_last_said(presenter, [same_title[::-1], *by_person])),
        "details": _details(presenter, nodes),
    }
    notes = [hit for person in people[:3] for hit in _holding(presenter, person.name, in_notes=True)]
    cited = {(item.episode_id, item.turn) for items in sections.values() for item in items}
    sections["last_said"] = _not_told(
        sections["last_said"], [*sections["you_owe"], *sections["they_owe"], *sections["decided"]]
    )
    related = {(hit.turn.episode_id, hit.turn.n): hit for hit in [*notes, *on_subject]}
    about = " ".join([title, *(person.name for person in people)])
    sections["related"] = [
        turn_item(presenter, hit.turn, best_sentence(hit.turn.text, about))
        for place, hit in sorted(related.items(), key=lambda entry: not kind_named(entry[1].window.kind).editable)
        if place not in cited and place[0] not in same_title
    ][:_RELATED]
    return sections


def _not_told(lines: list[Item], told: list[Item]) -> list[Item]:
    """The lines that no other section quotes. If that is none of them, the last stays, to say when that was."""
    places = {(item.episode_id, item.turn) for item in told}
    return [line for line in lines if (line.episode_id, line.turn) not in places] or lines[-1:]


def _subject_of(title: str, people: Sequence[Person]) -> str:
    names = {plain(word) for person in people for word in words_of(person.name)}
    telling = set(telling_words(title, ())) - names - _ANY_MEETING
    is_named = any(not word.isdecimal() and len(word) > 1 for word in telling)
    return " ".join(word for word in words_of(title) if plain(word) not in names | _ANY_MEETING) if is_named else ""


def _holding(presenter: FactPresenter, subject: str, in_notes: bool = False) -> list[Candidate]:
    """The turns that search finds which, with their episode's title, hold nearly all of the subject's words."""
    question = read_question(subject, presenter.today)
    terms = [
        f" {term} " for term in question.terms if "~" not in term
    ]  # Those with "~" only repeat one with its marks.
    # The kinds that the owner can edit are the notes.
    kinds = map(kind_named, kind_names() if presenter.kinds is None else presenter.kinds)
    wanted = [kind.name for kind in kinds if kind.editable or (kind.taking_part and not in_notes)]
    if not terms:
        return []
    found = ranked_turns(presenter.home, question, WindowFilter(kinds=wanted), presenter.names, _TURNS_SEARCHED).turns
    return [hit for hit in found if 3 * sum(term in hit.terms + hit.heading for term in terms) >= 2 * len(terms)]


def _concerns(fact: Fact, nodes: set[str], episodes: Sequence[str]) -> bool:
    return fact.subject in nodes or fact.object in nodes or fact.episode_id in episodes


def _decided(presenter: FactPresenter, episodes: Sequence[str]) -> list[Item]:
    found = presenter.stated.all(FactFilter(["decision"], presenter.kinds, episode_ids=episodes)) if episodes else []
    standing = [fact for fact in reversed(presenter.standing(found)) if not fact.replaced_by]
    standing.sort(key=lambda fact: fact.confidence < SURE)
    return [decision_statement(presenter, fact) for fact in standing[:_DECISIONS]]


def _last_said(presenter: FactPresenter, histories: Sequence[Sequence[str]]) -> Iterator[Item]:
    """For each list of episodes, newest first: the key lines of the last that was more than small talk, or its end."""
    told: set[str] = set()
    for episodes in histories:
        transcripts = filter(None, (find_transcript(presenter.home, episode) for episode in episodes[:_EPISODES_TRIED]))
        for at, transcript in enumerate(transcripts):
            if transcript.episode.id in told:
                break
            told.add(transcript.episode.id)
            turns = {turn.n: turn for turn in transcript.turns}
            key_lines = minutes(presenter.home, transcript.episode.id, presenter.kinds).summary if turns else []
            yield from (turn_item(presenter, turns[line.turn], line.quote) for line in key_lines[-_LINES:])
            if key_lines:
                break
            yield from (turn_item(presenter, turn) for turn in (transcript.turns[-2:] if at == 0 else ()))


def _details(presenter: FactPresenter, nodes: set[str]) -> list[Item]:
    stated = presenter.standing(presenter.stated.touching(nodes, FactFilter(["fact"], presenter.kinds)))
    current = (
        fact for fact in stated if is_detail(fact) and fact.subject in nodes and not (fact.ends or fact.held_until)
    )
    once = {(presenter.person_name(fact.subject), fact.predicate, detail_key(fact.value)): fact for fact in current}
    return [detail_statement(presenter, once[key]) for key in sorted(once)]
