"""What goes with a person."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from lifelog_core import notes
from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.facts import node_id, parts_of, person_node
from lifelog_core.outlines import by_episode
from lifelog_core.person_names import name_key
from lifelog_core.records import OWNER, OWNER_SOURCE, SPOKEN, Episode, Event, Turn
from lifelog_ingest import written_corrections
from lifelog_ingest.forgetting.choosing import add_episode
from lifelog_ingest.forgetting.erasure import Erasure
from lifelog_resources.day_tables import EPISODES, TRANSCRIPTS
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import Span, events_holding
from lifelog_resources.links import LINKED, ME, SPLIT
from lifelog_resources.never_keep import NeverKeep
from lifelog_resources.people import People, Person
from lifelog_resources.voices import decisions as voice_decisions

_BESIDE_A_TURN = timedelta(seconds=0.3)
_OWNERS_WORDS = (notes.WRITTEN, notes.EDITED, written_corrections.TEXT, written_corrections.SENDER)


def of_person(home: Home, name: str, mentions: bool = False, exact: bool = False) -> Erasure:
    """Their messages, their own threads, and the conversations that they spoke in. Days must not be pending."""
    if account := re.fullmatch(r"(\w+):(\w+)", name.strip()):
        _add_accounts(erasure := Erasure(home), {(account[1].lower(), account[2])})
        if erasure.events:
            erasure.notes += ["Mentions of them stay, since an id is no name."] * mentions
            return erasure.complete()
    people, taking_part, spoke = People(home, ()), defaultdict(set), set()
    for day in home.days.days(TRANSCRIPTS):
        episodes = {one.id: one for one in home.days.read(EPISODES, day)}
        speakers = {(turn.episode_id, turn.speaker) for turn in home.days.read(TRANSCRIPTS, day) if turn.speaker}
        chats = (one for one in episodes.values() if one.kind == "chat" and one.title)
        threads = {(one.id, title) for one in chats for title in (one.title, *_titled_for(one))}
        for episode_id, key in speakers | threads:
            if episode_id in episodes:
                taking_part[who := people.of(person_node(key, episodes[episode_id])).id].add(day)
                spoke |= {who} if (episode_id, key) in speakers else set()
    for source in {parts_of(node)[1] for one in people.by_id.values() for node in one.nodes}:
        for contact in filter(_is_direct, home.ledger.events_of_type(source, ["contact"])):
            spoke.add(people.of(node_id("person", contact.text("name"), source)).id)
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
    _add_records(erasure, person, exact)
    if not mentions:
        erasure.notes.append("What others said or wrote of them stays, unless you add --mentions.")
    return erasure.complete()


def _titled_for(episode: Episode) -> list[str]:
    """A WhatsApp export that does not name its thread is titled with its senders."""
    return episode.title.split(", ") if episode.source == "whatsapp" else []


def _is_direct(event: Event) -> bool:
    return event.text("thread_kind") == "user"


def _add_accounts(erasure: Erasure, accounts: set[tuple[str, str]]) -> None:
    """A service that has ids knows them by one, whatever they called themselves that day."""
    for event in _holding_any(erasure.home, {name for _, name in accounts}):
        thread = event.source, event.text("thread_id") if _is_direct(event) else ""
        if event.type in ("message", "contact") and not accounts.isdisjoint((_account(event), thread)):
            erasure.add_events([event])


def _account(event: Event) -> tuple[str, str]:
    """Who sent a message, or whom a contact names. The id is empty for the owner, and for a group."""
    if event.type == "contact":
        return event.source, event.text("thread_id") if _is_direct(event) else ""
    return event.source, "" if event.payload.get("is_self") is True else event.text("from_id")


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
    if len(whole := list(filter(is_whole, found))) == 1 and whole[0].id in spoke:
        found = whole  # As for `people`: "Lan" is Lan, and not also Lan Anh.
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
        pair = {people.of(person_node(key, episode)).id for key in _titled_for(episode)} == {ME, person.id}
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


def _add_records(erasure: Erasure, person: Person, exact: bool) -> None:
    """Contacts, messages that have no turn, and the owner's decisions on who they are."""
    home, people, named = erasure.home, People(erasure.home, ()), erasure.named
    accounts = set()

    def is_named(event: Event, *fields: str) -> bool:
        names = filter(None, map(event.text, fields)) if event.type in ("message", "contact") else ()
        return any(people.of(node_id("person", one, event.source)).id == person.id for one in names)

    for event in _holding_any(home, erasure.names):
        if (own := is_named(event, "sender", "from_name", "name")) and all(_account(event)):
            accounts.add(_account(event))
        own = own or is_named(event, "thread")
        worded = event.source != OWNER_SOURCE or event.type in _OWNERS_WORDS
        if own or (named and worded and any(map(named.search, _strings(event.payload)))):
            erasure.add_events([event])
            if event.type == notes.EDITED:  # An undo could otherwise go back to a state that is gone.
                erasure.add_events(home.ledger.events_by_uid([event.text("about")]))
    if len(accounts) > len({source for source, _ in accounts}):
        several = f"Several accounts have that name: {', '.join(sorted(map(':'.join, accounts))[:20])}."
        if not exact:
            raise LifelogError(f"{several} Give one of those as the name, or add --exact for all of them.")
        erasure.notes.append(f"{several} All of them go.")
    _add_accounts(erasure, accounts)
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
