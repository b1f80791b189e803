"""What goes with a person: their messages, their own threads, and the conversations that they spoke in."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from lifelog_core import notes, written_corrections
from lifelog_core.chunk_metadata import is_undated
from lifelog_core.event_payloads import is_direct, thread_of
from lifelog_core.facts import digest, node_id, person_node
from lifelog_core.outlines import by_episode
from lifelog_core.questions import Question, QuestionError
from lifelog_core.records import OWNER, OWNER_SOURCE, Episode, Event, Turn
from lifelog_core.sources import kind_named, type_of
from lifelog_core.sources.reviews import REVIEW
from lifelog_maintenance.forgetting.directory import Directory, Target, sender_name
from lifelog_maintenance.forgetting.episodes_and_spans import events_of_episode
from lifelog_maintenance.forgetting.erasure import Erasure, ForgottenPerson, event_match_id
from lifelog_maintenance.forgetting.mentions import Mention, MentionFinder
from lifelog_resources.decisions.links import LINKED, ME, SPLIT
from lifelog_resources.decisions.never_keep import NeverKeep
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import ErasedSpan, events_holding
from lifelog_resources.storage.day_tables import EPISODES, TRANSCRIPTS
from lifelog_resources.voices import decisions as voice_decisions

_BESIDE_A_TURN = timedelta(seconds=0.3)
_OWNERS_WORDS = (notes.WRITTEN, notes.EDITED, written_corrections.TEXT, REVIEW.name)


def choose_person(erasure: Erasure, name: str, mentions: bool = False, exact: bool = False) -> None:
    """`name` is a person's name, or `source:handle`, or `source:id`. Who spoke is known only on days that are made."""
    home, (source, _, account_id) = erasure.home, name.strip().partition(":")
    if account_id and " " not in account_id:
        _add_accounts(erasure, {(source.lower(), account_id)})
        if erasure.events:
            if mentions:
                erasure.notes.append("Mentions of them stay, since an id is no name.")
            return
        erasure.accounts.clear()
    directory = Directory(home)
    target = directory.find(name, exact, may_be_unknown=mentions)
    finder = MentionFinder(target.names, directory.other_names(target), home.settings.language) if mentions else None
    erasure.person = ForgottenPerson(
        target.names, lambda name, source: target.has(node_id("person", name, source)), finder
    )
    erasure.notes += directory.notes_on(target)
    named_events = list(_events_holding_any(home, finder.spellings if finder else target.names))
    threads = [event for event in named_events if type_of(event).is_message and _is_theirs(target, event, "thread")]
    for day in directory.days_of(target):
        threads += _add_day(erasure, day, directory, target)
    _add_threads(erasure, threads, directory, target)
    _add_messages(erasure, named_events, target, exact)
    _add_decisions(erasure, target)
    if finder:
        _offer_mentions(erasure, finder, named_events)
    else:
        erasure.notes.append("What others said or wrote of them stays, unless you add --mentions.")


def _is_message_or_contact(event: Event) -> bool:
    return type_of(event).is_message or type_of(event).names_thread


def _is_theirs(target: Target, event: Event, *fields: str) -> bool:
    return any(target.has(node_id("person", name, event.source)) for name in map(event.text, fields) if name)


def _add_day(erasure: Erasure, day: date, directory: Directory, target: Target) -> list[Event]:
    """Add their turns and the conversations that they spoke in. Gives the events of the chats that bear their name."""
    home, threads = erasure.home, []
    said = by_episode(home.days.read(TRANSCRIPTS, day))
    for episode in home.days.read(EPISODES, day):
        theirs = [turn for turn in said[episode.id] if turn.speaker and target.has(person_node(turn.speaker, episode))]
        if kind_named(episode.kind).spoken and theirs:
            erasure.add_spoken(episode)
        else:
            erasure.add_events(home.ledger.events_by_uid([turn.uid for turn in theirs if turn.uid]))
        if kind_named(episode.kind).threaded and _bears_their_name(episode, directory, target):
            threads += events_of_episode(home, episode)
    return threads


def _bears_their_name(chat: Episode, directory: Directory, target: Target) -> bool:
    senders = [person_node(name, chat) for name in kind_named(chat.kind).names_in_title(chat)]
    others = [node for node in senders if directory.people.of(node).id != ME]
    return target.has(person_node(chat.title, chat)) or (bool(others) and all(map(target.has, others)))


def _add_threads(erasure: Erasure, events: Iterable[Event], directory: Directory, target: Target) -> None:
    """A thread with their name goes whole, unless it is a group that only happens to be called as they are."""
    by_thread: dict[tuple[str, str], list[Event]] = defaultdict(list)
    for event in events:
        by_thread[event.source, thread_of(event)].append(event)
    for (source, _), sent in by_thread.items():
        nodes = {node_id("person", sender_name(event), source) for event in sent if type_of(event).is_message}
        others = {directory.people.of(node).id for node in nodes if not target.has(node)} - {ME}
        # In an export that does not say which sender is the owner, one of the others is the owner.
        knows_owner = any(directory.people.of(node).id == ME for node in nodes)
        is_group = len(others) > (0 if knows_owner else 1) and not all(map(is_direct, sent))
        if not (is_group or any(event.text("thread_kind") == "group" for event in sent)) or not target.spoke:
            erasure.add_events(sent)
        else:
            erasure.notes.append(f"A group in {source} has their name. Only their own messages go from it.")


def _add_messages(erasure: Erasure, events: Iterable[Event], target: Target, exact: bool) -> None:
    """Add their contacts, their messages that have no turn, and all that their accounts sent under other names."""
    own = [
        event
        for event in events
        if _is_message_or_contact(event)
        and event.payload.get("is_self") is not True
        and not (target.spoke and type_of(event).names_thread and event.text("thread_kind") == "group")
        and _is_theirs(target, event, "sender", "from_name", "name")
    ]
    erasure.add_events(own)
    accounts = {account for account in map(_account, own) if all(account)}
    if len(accounts) > len({source for source, _ in accounts}):
        several = f"Several accounts have that name: {', '.join(sorted(map(':'.join, accounts))[:20])}."
        if not exact:
            question = Question(kind="accounts", choices=sorted(map(":".join, accounts)))
            raise QuestionError(f"{several} Give one of those as the name, or add --exact for all of them.", question)
        erasure.notes.append(f"{several} All of them go.")
    _add_accounts(erasure, accounts)


def _add_accounts(erasure: Erasure, accounts: set[tuple[str, str]]) -> None:
    """Add the messages and contacts of these account ids, under whatever name they were sent."""
    erasure.accounts |= accounts
    for event in _events_holding_any(erasure.home, {account_id for _, account_id in accounts}):
        thread = event.source, event.text("thread_id") if is_direct(event) else ""
        if _is_message_or_contact(event) and not accounts.isdisjoint((_account(event), thread)):
            erasure.add_events([event])


def _account(event: Event) -> tuple[str, str]:
    """Who sent a message, or whom a contact names. The id is empty for the owner, and for a group."""
    if type_of(event).names_thread:
        return event.source, event.text("thread_id") if is_direct(event) else ""
    return event.source, "" if event.payload.get("is_self") is True else event.text("from_id")


def _add_decisions(erasure: Erasure, target: Target) -> None:
    """Add the owner's links to them, and their enrolled voice."""
    home = erasure.home
    for link in home.ledger.decisions(LINKED, SPLIT, undone_too=True):
        handle, name = node_id("person", link.text("handle"), link.text("source")), node_id("person", link.text("name"))
        if target.has(handle) or (link.text("name") and target.has(name)):
            erasure.add_events([link])
    voices = voice_decisions.DecidedVoices.of(home)
    theirs = [voice for voice in voices.all() if voice.name and target.has(node_id("person", voice.name))]
    ids = {voice_id for voice in theirs for voice_id in voices.ids_of(voice.id)}
    if ids & NeverKeep(home).voices:
        erasure.notes.append("Their voice stays enrolled, since it is on the never-keep list.")
    else:
        standing = {event.uid for event in home.ledger.decisions(*voice_decisions.TYPES)}
        for event in home.ledger.decisions(*voice_decisions.TYPES, undone_too=True):
            names_them = event.text("name") and target.has(node_id("person", event.text("name")))
            if event.text("voice") in ids or (names_them and event.uid not in standing):
                erasure.add_events([event])


def _offer_mentions(erasure: Erasure, finder: MentionFinder, named_events: Iterable[Event]) -> None:
    home = erasure.home
    texts: dict[str, list[str]] = defaultdict(list)
    for day in home.days.days(TRANSCRIPTS):
        for turn in home.days.read(TRANSCRIPTS, day):
            if not (mention := finder.find(turn.text)):
                continue
            if turn.uid:
                texts[turn.uid].append(turn.text)  # An image's text is in its turn alone.
            else:
                _offer_spoken(erasure, turn, mention)
    # A match is a whole item. Were it one version, an older one would take its place, or go although it was spared.
    item_texts: dict[str, list[str]] = defaultdict(list)
    labels: dict[str, str] = {}
    found = [(event, texts[event.uid]) for event in home.ledger.events_by_uid(list(texts))]
    found += [
        (event, _words_in(event))
        for event in named_events
        if event.source != OWNER_SOURCE or event.type in _OWNERS_WORDS
    ]
    for version, words in found:
        item_texts[_first_version(version)] += words
        labels.setdefault(_first_version(version), _label(version))
    for item in home.ledger.events_by_uid([uid for uid in item_texts if uid not in erasure.events]):
        if item.position <= erasure.position and (mention := finder.find(*item_texts[item.uid])):
            text = f"{erasure.time_of(item.ts)[:16]} {labels[item.uid]}: {mention.excerpt}"
            if erasure.offer(event_match_id(item), "mention", text, mention.doubtful):
                erasure.add_events([item])


def _first_version(event: Event) -> str:
    """The uid of the event that this one edits or revises, or else its own."""
    return (event.text("about") if event.type == notes.EDITED else event.text("revises")) or event.uid


def _label(event: Event) -> str:
    """Who wrote a message, or what else goes with the excerpt that the preview shows."""
    if not type_of(event).is_message:
        return type_of(event).label or event.type
    return "Me" if sender_name(event) == OWNER else sender_name(event)


def _offer_spoken(erasure: Erasure, turn: Turn, mention: Mention) -> None:
    ended_at = turn.ts + timedelta(seconds=(turn.end or 0) - (turn.start or 0))
    is_covered = any(span.start <= turn.ts and ended_at <= span.end for span in erasure.spans)
    chunk = erasure.home.ledger.chunk(turn.chunk_id or "")
    is_spared = chunk and is_undated(chunk) and chunk.id not in erasure.heard_in
    if turn.chunk_id in erasure.chunks or (is_covered and not is_spared):
        return
    text = f"{erasure.time_of(turn.ts)[:16]} spoken: {mention.excerpt}"
    if erasure.offer(digest(turn.chunk_id, turn.start), "mention", text, mention.doubtful):
        erasure.heard_in.add(turn.chunk_id or "")
        erasure.spans.add(ErasedSpan(turn.ts - _BESIDE_A_TURN, ended_at + _BESIDE_A_TURN, sound_only=True))


def _words_in(event: Event) -> list[str]:
    """What an event says. A sender's or a thread's name is no mention, however like theirs it is."""
    if _is_message_or_contact(event):
        return [event.text("text")]
    return _strings(event.payload)


def _strings(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [text for inner in (value.values() if isinstance(value, dict) else value) for text in _strings(inner)]
    return [value] if isinstance(value, str) else []


def _events_holding_any(home: Home, names: Iterable[str]) -> Iterator[Event]:
    """The events whose payload may hold one of the names. An event can come twice."""
    cased = {spelling for name in names for spelling in (name, name.lower())}
    spellings = {unicodedata.normalize(form, name) for name in cased for form in ("NFC", "NFD")}
    for spelling in sorted(spellings):
        yield from events_holding(home.ledger, json.dumps(spelling, ensure_ascii=False)[1:-1])
