"""Messages that asked the owner something and got no reply."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from lifelog_core.days import DAY, each_day
from lifelog_core.person_names import bare
from lifelog_core.records import OWNER, Turn
from lifelog_core.sources import kind_named
from lifelog_core.sources.chat import ASSISTANT_SOURCES
from lifelog_core.understanding.requests import asks_something, calls_by_name, takes_back
from lifelog_core.words import plain, words_of
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.graph.items import Item, turn_item, with_text
from lifelog_resources.current_episodes import current_transcripts
from lifelog_resources.decisions.links import ME
from lifelog_resources.storage.day_tables import DamagedTableError

LOOKED_BACK = 7 * DAY


def unanswered(presenter: FactPresenter) -> list[Item]:
    """Of each sender in each chat of the last week, the last such message. The newest first."""
    items, threads = [], list(_threads(presenter))
    own_names = _own_names(presenter, [turns for _, turns in threads])
    for title, turns in threads:
        for turn in _last_unanswered(presenter, title, turns, own_names):
            item = turn_item(presenter, turn)
            items.append(item if item.said_by == title else with_text(item, f"{item.text} ({title})"))
    return sorted(items, key=lambda item: item.said_at, reverse=True)


def _threads(presenter: FactPresenter) -> Iterator[tuple[str, list[Turn]]]:
    turns: dict[tuple[str, str], list[Turn]] = defaultdict(list)
    titles = {}
    for day in each_day(presenter.today - LOOKED_BACK, presenter.today):
        with contextlib.suppress(DamagedTableError):
            for transcript in current_transcripts(presenter.home, day):
                episode = transcript.episode
                is_shown = presenter.kinds is None or episode.kind in presenter.kinds
                if is_shown and kind_named(episode.kind).threaded and episode.source not in ASSISTANT_SOURCES:
                    thread = episode.source, episode.details["thread"]
                    turns[thread] += transcript.turns
                    titles[thread] = episode.title
    return ((titles[thread], own) for thread, own in turns.items())


def _own_names(presenter: FactPresenter, threads: Sequence[Sequence[Turn]]) -> set[str]:
    """The owner's name and handles, and the names under which they wrote in these chats."""
    uids = [next((turn.uid for turn in turns if turn.speaker == OWNER), None) for turns in threads]
    sent = presenter.home.ledger.events_by_uid(list(filter(None, uids)))
    signed = (message.text("sender") or message.text("from_name") for message in sent)
    names = presenter.names.owner, *presenter.names.speaker_keys(ME), *signed
    return {bare(name) for name in names if ":" not in name and name.casefold() not in (ME, "you", "tôi")}


def _last_unanswered(
    presenter: FactPresenter, title: str, turns: Sequence[Turn], own_names: set[str]
) -> Iterator[Turn]:
    """In a group, only a message that names the owner asks them."""
    names = presenter.names
    others = {turn.speaker for turn in turns if not names.is_owner(turn.speaker)}
    is_direct = len(others) == 1 and _is_named_for(title, next(iter(others)))
    settled = set()
    for turn in takewhile(lambda turn: turn.speaker in others, reversed(turns)):
        if turn.speaker in settled:
            continue
        if asks_something(turn.text) and (is_direct or calls_by_name(turn.text, own_names)):
            settled.add(turn.speaker)
            yield turn
        elif takes_back(turn.text):
            settled.add(turn.speaker)


def _is_named_for(title: str, sender: str) -> bool:
    return not set(words_of(plain(bare(title)))).isdisjoint(words_of(plain(bare(sender)))) or title == sender
