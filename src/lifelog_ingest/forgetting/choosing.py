"""What goes with an episode, a person or a span of time."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from lifelog_core import notes
from lifelog_core.days import DAY, day_of, each_day, now, parse_day, parse_time, start_of
from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.facts import node_id, parts_of, person_node
from lifelog_core.ids import point_of
from lifelog_core.outlines import by_episode
from lifelog_core.person_names import name_key
from lifelog_core.records import OWNER, OWNER_SOURCE, Episode, Event, Turn
from lifelog_core.routing import Lane, route
from lifelog_ingest import written_corrections
from lifelog_ingest.forgetting.erasure import SPOKEN, Erasure
from lifelog_resources.day_tables import EPISODES, TRANSCRIPTS
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import Span, events_between, events_holding
from lifelog_resources.links import LINKED, ME, SPLIT
from lifelog_resources.never_keep import NeverKeep
from lifelog_resources.notebook import Notebook
from lifelog_resources.people import People, Person
from lifelog_resources.voices import decisions as voice_decisions

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_BESIDE_A_TURN = timedelta(seconds=0.3)
_OWNERS_WORDS = (notes.WRITTEN, notes.EDITED, written_corrections.TEXT, written_corrections.SENDER)


def _thread(event: Event) -> tuple[str, str]:
    return event.source, event.text("thread_id") or event.text("thread") or event.text("sender")


def add_episode(erasure: Erasure, episode: Episode) -> None:
    if episode.kind in SPOKEN:
        erasure.add_spoken(episode)
        return
    home, items = erasure.home, set(episode.items)
    days = {day_of(point_of(item)[1], home.zone) for item in items}
    around = [event for day in days for event in home.ledger.events_of(day, home.zone)]
    own = [event for event in around if event.id in items]
    # A message with no text, or one that was recalled, has no turn.
    threads = {_thread(event) for event in own if event.type == "message" and episode.kind == "chat"}
    erasure.add_events([*own, *(one for one in around if one.type == "message" and _thread(one) in threads)])
    # A calendar event that was moved has versions on other days. Its anchor's tombstone keeps later ones out.
    keys = {(event.source, event.text("key")) for event in own if event.type == "event"}
    for source in {source for source, _ in keys}:
        versions = home.ledger.events_of_type(source, ["event"])
        erasure.add_events(one for one in versions if (source, one.text("key")) in keys)
    anchors = home.ledger.events_by_uid([uid for event in own if (uid := event.text("revises"))])
    erasure.add_events(one for one in anchors if one.type == "anchor")


def of_episode(home: Home, episode_id: str) -> Erasure:
    item, moment = point_of(episode_id)
    if note := home.shared(Notebook).all().get(item):  # It has its id before its day is made.
        erasure = Erasure(home)
        erasure.add_events(note.events)
        return erasure.complete()
    day = day_of(moment, home.zone)
    held = [
        one
        for near in each_day(day - 3 * DAY, day + DAY)
        for one in home.days.read(EPISODES, near)
        if item in one.items
    ]
    if not held:
        raise NotFoundError(f"There is no episode {episode_id.strip()}")
    erasure = Erasure(home)
    add_episode(erasure, min(held, key=lambda one: max(one.started_at - moment, moment - one.ended_at)))
    return erasure.complete()


def of_span(home: Home, since: str | None, until: str | None, last: str | None = None) -> Erasure:
    start, end = _recent(last) if last else (_moment(home, since, 0), _moment(home, until, 1))
    if start >= end:
        raise LifelogError("The span ends before it begins")
    erasure = Erasure(home, spans={Span(start, end, sound_only=False)})
    erasure.add_events(filter(_goes_with_its_time, events_between(home.ledger, start, end)))
    for note in home.shared(Notebook).all().values():
        erasure.add_events([undo for change, undo in note.undone() if change.uid in erasure.events])
    erasure.notes.append("Whatever arrives later from that time is not kept either.")
    return erasure.complete()


def _goes_with_its_time(event: Event) -> bool:
    """Not what only changes something older: a deleted note or a recalled message would come back."""
    if event.source != OWNER_SOURCE or event.type in (notes.WRITTEN, notes.EDITED):
        return event.type != "undo"
    return Lane.TEXT in route(event).lanes and event.type not in notes.TYPES and not event.type.endswith("_corrected")


def _recent(length: str) -> tuple[datetime, datetime]:
    if not re.fullmatch(r"(?:\d{1,5} ?(?:s(?:ec)?|m(?:in)?|h(?:r|our)?|d(?:ay)?)s? ?)+", length.strip().lower()):
        raise LifelogError(f"{length[:40]!r} is not a length of time such as 15m or 1h30m")
    seconds = sum(int(count) * _UNITS[unit] for count, unit in re.findall(r"(\d+) ?(\w)", length.lower()))
    return now() - timedelta(seconds=min(seconds, 9000 * 86400)), now()


def _moment(home: Home, typed: str | None, days_on: int) -> datetime:
    """A day alone is meant whole."""
    if not typed:
        raise LifelogError("A span needs both --since and --until")
    if ":" in typed or re.search(r"\dT\d", typed.upper()):
        return parse_time(typed, home.zone)
    return start_of(parse_day(typed, home.zone) + days_on * DAY, home.zone)


def of_person(home: Home, name: str, mentions: bool = False, exact: bool = False) -> Erasure:
    """Their messages, their own threads, and the conversations that they spoke in. Days must not be pending."""
    people, taking_part, spoke = People(home, ()), defaultdict(set), set()
    for day in home.days.days(TRANSCRIPTS):
        episodes = {one.id: one for one in home.days.read(EPISODES, day)}
        speakers = {(turn.episode_id, turn.speaker) for turn in home.days.read(TRANSCRIPTS, day) if turn.speaker}
        chats = (one for one in episodes.values() if one.kind == "chat" and one.title)
        threads = {(one.id, title) for one in chats for title in (one.title, *one.title.split(", "))}
        for episode_id, key in speakers | threads:
            if episode_id in episodes:
                taking_part[who := people.of(person_node(key, episodes[episode_id])).id].add(day)
                spoke |= {who} if (episode_id, key) in speakers else set()
    voices = voice_decisions.DecidedVoices.of(home)
    for voice in voices.all():
        spoke.add(people.of(node_id("person", voice.name or OWNER)).id)
    person = _the_one(people, name, mentions, exact, spoke)
    erasure = Erasure(
        home, names={person.name, *(parts_of(node)[2] for node in person.nodes if ":" not in parts_of(node)[2])}
    )
    erasure.names |= person.aliases
    erasure.named = _naming(erasure.names) if mentions else None
    erasure.notes += [f"{person.name} is {', '.join(sorted(person.handles))}."] * bool(person.handles)
    for day in home.days.days(TRANSCRIPTS) if mentions else sorted(taking_part[person.id]):
        _add_day(erasure, day, people, person)
    _add_records(erasure, person)
    if not mentions:
        erasure.notes.append("What others said or wrote of them stays, unless you add --mentions.")
    return erasure.complete()


def _spellings(name: str) -> set[str]:
    return {unicodedata.normalize(form, name) for form in ("NFC", "NFD")}


def _naming(names: Iterable[str]) -> re.Pattern[str]:
    """A name of one word keeps its case, since it may be an ordinary word without."""
    spelled = (f"(?{'i' * (' ' in one)}:{re.escape(one)})" for name in names for one in sorted(_spellings(name)))
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelled)})(?![\w\u0300-\u036f])")


def _the_one(people: People, name: str, mentions: bool, exact: bool, spoke: set[str]) -> Person:
    def is_whole(one: Person) -> bool:
        return name_key(name) in map(name_key, (one.name, one.id, *one.aliases))

    # A thread is named for its subject as often as for a person, so only its whole title counts.
    found = [one for one in people.matching(name) if is_whole(one) or (not exact and one.id in (ME, *spoke))]
    if len(found) > 1:
        how = f"or add --exact for {found[0].name} alone" if is_whole(found[0]) else "as it is written here"
        raise LifelogError(
            f"Several people match: {', '.join(one.name for one in found[:20])}. Give a whole name, {how}."
        )
    if found and found[0].id == ME:
        raise LifelogError("That is you. Forget episodes or a span of time, or delete the home folder.")
    if found:
        return found[0]
    if mentions and len(name.strip()) > 1:
        return people.of(node_id("person", name.strip()))
    raise NotFoundError(f"No one who spoke or wrote is named {name[:80]!r}. For one who is only named, add --mentions.")


def _add_day(erasure: Erasure, day: date, people: People, person: Person) -> None:
    home, named = erasure.home, erasure.named
    said = by_episode(home.days.read(TRANSCRIPTS, day))
    for episode in home.days.read(EPISODES, day):
        who = {
            key: people.of(person_node(key, episode))
            for key in {episode.title, *(turn.speaker for turn in said[episode.id])}
        }
        theirs = [turn for turn in said[episode.id] if turn.speaker and who[turn.speaker] is person]
        # An export that does not name its thread is titled with its senders.
        pair = {people.of(person_node(key, episode)).id for key in episode.title.split(", ")} == {ME, person.id}
        if (episode.kind in SPOKEN and theirs) or (episode.kind == "chat" and (pair or who[episode.title] is person)):
            add_episode(erasure, episode)
        else:
            _add_turns(erasure, [*theirs, *(turn for turn in said[episode.id] if named and named.search(turn.text))])


def _add_turns(erasure: Erasure, turns: list[Turn]) -> None:
    erasure.add_events(erasure.home.ledger.events_by_uid([turn.uid for turn in turns if turn.uid]))
    for turn in turns:
        if turn.start is not None and turn.end is not None:
            end = turn.ts + timedelta(seconds=turn.end - turn.start)
            erasure.spans.add(Span(turn.ts - _BESIDE_A_TURN, end + _BESIDE_A_TURN, sound_only=True))


def _add_records(erasure: Erasure, person: Person) -> None:
    """Contacts, messages that have no turn, and the owner's decisions on who they are."""
    home, people, named = erasure.home, People(erasure.home, ()), erasure.named
    for event in _holding_any(home, erasure.names):
        fields = {event.text(key) for key in ("sender", "from_name", "thread")} | {
            event.type == "contact" and event.text("name")
        }
        own = event.type in ("message", "contact") and any(
            people.of(node_id("person", one, event.source)).id == person.id for one in fields if one
        )
        worded = event.source != OWNER_SOURCE or event.type in _OWNERS_WORDS
        if own or (named and worded and any(map(named.search, _strings(event.payload)))):
            erasure.add_events([event])
            if event.type == notes.EDITED:  # An undo could otherwise go back to a state that is gone.
                erasure.add_events(home.ledger.events_by_uid([event.text("about")]))
    keys = set(map(name_key, erasure.names))
    erasure.add_events(
        one for one in home.ledger.decisions(LINKED, SPLIT) if name_key(one.text("name") or one.text("handle")) in keys
    )
    voices = voice_decisions.DecidedVoices.of(home)
    ids = {key for voice in voices.all() if name_key(voice.name) in keys for key in voices.ids_of(voice.id)}
    if ids & NeverKeep(home).voices:
        erasure.notes.append("Their voice stays enrolled, since it is on the never-keep list.")
    else:
        erasure.add_events(one for one in home.ledger.decisions(*voice_decisions.TYPES) if one.text("voice") in ids)


def _strings(value: object) -> list[str]:
    """Not the JSON, in which a name that begins a line follows the `n` of its newline."""
    if isinstance(value, dict | list):
        return [text for inner in (value.values() if isinstance(value, dict) else value) for text in _strings(inner)]
    return [value] if isinstance(value, str) else []


def _holding_any(home: Home, names: Iterable[str]) -> Iterable[Event]:
    cased = {case(name) for name in names for case in ((str, str.lower) if " " in name else (str,))}
    written = {json.dumps(one, ensure_ascii=False)[1:-1] for name in cased for one in _spellings(name)}
    return (event for text in written for event in events_holding(home.ledger, text))
