"""Episodes: one with its turns, or a list of them."""

import contextlib
from collections.abc import Callable, Collection, Iterable
from datetime import date, datetime

from pydantic import BaseModel, Field

from lifelog_core.days import day_of, shown
from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_core.ids import point_of
from lifelog_core.journal import with_names
from lifelog_core.plurals import counted
from lifelog_core.records import Episode, Turn
from lifelog_core.sources import kind_named
from lifelog_core.understanding.meetings import is_talk
from lifelog_recall.arguments import period
from lifelog_recall.pending_notes import pending_note
from lifelog_recall.quotes import AWAY, QuotedTurn, heading, only_if_set, quoted, turn_lines
from lifelog_resources.current_episodes import (
    LONGEST_EPISODE,
    Transcript,
    changed_days,
    current_transcripts,
    find_transcript,
    stored_transcripts,
)
from lifelog_resources.decisions.names import Names
from lifelog_resources.decisions.reviews import Reviews, title_with
from lifelog_resources.home import Home
from lifelog_resources.storage.day_tables import EPISODES, SUMMARIES, TRANSCRIPTS, DamagedTableError

MOST_LISTED = 500


class EpisodeOutline(BaseModel):
    episode_id: str
    kind: str
    source: str
    title: str
    place: str
    started_at: str
    ended_at: str
    local_started_at: str | None = only_if_set(AWAY)
    local_ended_at: str | None = only_if_set(AWAY)
    speakers: list[str]
    turn_count: int
    agent_title_id: str | None = Field(None, description="If an agent gave the title, the id by which to reject it.")

    @property
    def heading(self) -> str:
        started_at = self.local_started_at or self.started_at
        return heading(self.episode_id, self.kind, started_at, self.title, self.place, self.agent_title_id)

    @property
    def line(self) -> str:
        who = " ".join(", ".join(self.speakers[:8]).split())
        if len(self.speakers) > 8:
            who += ", …"
        end = (self.local_ended_at or self.ended_at)[11:16]
        line = f"{self.heading.removeprefix('## ')}: {counted(self.turn_count, 'turn')} until {end}"
        return f"{line}, by {who}" if who else line


class QuotedEpisode(EpisodeOutline):
    turns: list[QuotedTurn]

    @property
    def text(self) -> str:
        return "\n".join([self.heading, *turn_lines(self.turns, self.local_started_at or self.started_at)])


class EpisodeList(BaseModel):
    episodes: list[EpisodeOutline]
    next_offset: int | None = Field(description="The `offset` of the next page, if there is one.")
    notes: list[str]

    @property
    def text(self) -> str:
        lines = [outline.line for outline in self.episodes]
        return "\n".join([*(lines or ["No episodes."]), *(f"Note: {note}" for note in self.notes)])


def episode(
    home: Home,
    episode_id: str,
    first_turn: int | None = None,
    last_turn: int | None = None,
    kinds: Collection[str] | None = None,
) -> QuotedEpisode:
    """The episode that now holds the point that the id names. Its own id may differ, after late data."""
    if first_turn is not None and last_turn is not None and first_turn > last_turn:
        raise LifelogError(f"first_turn ({first_turn}) is after last_turn ({last_turn})")
    found = visible_transcript(home, episode_id, kinds)
    whole = _Outliner(home).quoted(found.episode, found.turns)
    whole.turns = [
        turn for turn in whole.turns if turn.n >= (first_turn or 0) and (last_turn is None or turn.n <= last_turn)
    ]
    return whole


def visible_transcript(home: Home, episode_id: str, kinds: Collection[str] | None) -> Transcript:
    """One of another kind is refused in the same words as one that does not exist."""
    found = find_transcript(home, episode_id)
    is_deleted = found and kind_named(found.episode.kind).editable and not found.turns
    if not found or is_deleted or (kinds is not None and found.episode.kind not in kinds):
        day = day_of(point_of(episode_id)[1], home.zone)
        missing = f"There is no episode {episode_id.strip().lower()}."
        raise NotFoundError(" ".join([missing, *pending_note(home, "transcripts", day, day)]))
    return found


def episodes_holding(home: Home, item_ids: Iterable[str], first_day: date, last_day: date) -> list[QuotedEpisode]:
    """The episodes made from any of these chunks or events, which lie in these days. Oldest first."""
    items, outliner, found = set(item_ids), _Outliner(home), []
    for day in home.days.days(EPISODES, first_day - LONGEST_EPISODE, last_day):
        if any(not items.isdisjoint(stored.items) for stored in home.days.read(EPISODES, day)):
            found += [
                outliner.quoted(transcript.episode, transcript.turns)
                for transcript in sorted(current_transcripts(home, day), key=_in_order)
                if not items.isdisjoint(transcript.episode.items)
            ]
    return found


def list_episodes(
    home: Home,
    since: str | date | None = None,
    until: str | date | None = None,
    kinds: Collection[str] | None = None,
    limit: int = 50,
    offset: int = 0,
    chosen: Callable[[list[Transcript]], list[Transcript]] = list,
) -> EpisodeList:
    """Newest first. An episode belongs to the day it began. `chosen` picks from each day's episodes."""
    if not 1 <= limit <= MOST_LISTED or offset < 0:
        raise LifelogError(f"limit must be from 1 to {MOST_LISTED}, and offset must not be negative")
    first, last = period(since, until, home.zone)
    outliner, notes, passed = _Outliner(home), pending_note(home, "transcripts", first, last), 0
    listed: list[EpisodeOutline] = []
    changed = {day for day in changed_days(home, TRANSCRIPTS.name) if (first or day) <= day <= (last or day)}
    for day in sorted({*home.days.days(EPISODES, first, last), *changed}, reverse=True):
        try:
            wanted = chosen(_listable(home, day, kinds, day in changed))
        except DamagedTableError as error:
            notes.append(str(error))
            continue
        page = sorted(wanted, key=_in_order, reverse=True)[max(offset - passed, 0) : offset + limit - passed]
        listed += [outliner.outline(transcript.episode, transcript.turns) for transcript in page]
        passed += len(wanted)
        if passed > offset + limit:
            return EpisodeList(episodes=listed, next_offset=offset + limit, notes=notes)
    return EpisodeList(episodes=listed, next_offset=None, notes=notes)


def _listable(home: Home, day: date, kinds: Collection[str] | None, is_changed: bool) -> list[Transcript]:
    """The day's episodes of these kinds that have turns. A noise may be taken for speech, and hold no words."""
    if is_changed:
        transcripts = current_transcripts(home, day)
    elif kinds is None or any(stored.kind in kinds for stored in home.days.read(EPISODES, day)):
        transcripts = stored_transcripts(home, day)
    else:
        return []
    return [found for found in transcripts if found.turns and (kinds is None or found.episode.kind in kinds)]


def _in_order(transcript: Transcript) -> tuple[datetime, str]:
    return transcript.episode.started_at, transcript.episode.id


def outlines_by_id(home: Home, days: Iterable[date], episode_ids: Collection[str]) -> dict[str, EpisodeOutline]:
    """The outlines of those of these days' episodes that have one of the ids."""
    outliner = _Outliner(home)
    return {
        transcript.episode.id: outliner.outline(transcript.episode, transcript.turns)
        for day in days
        for transcript in current_transcripts(home, day)
        if transcript.episode.id in episode_ids
    }


class _Outliner:
    """Presents the episodes of an answer. It reads names and each day's titles once."""

    def __init__(self, home: Home) -> None:
        self._home, self._names = home, Names(home)
        self._titles: dict[date, dict[str, str]] = {}

    def _title(self, episode: Episode) -> str:
        """Talk may have taken its calendar event's title in place of its own."""
        if episode.title and not is_talk(episode):
            return episode.title
        return self._given_title(episode) or episode.title

    def _given_title(self, episode: Episode) -> str:
        """The title from `summaries`, if that is made."""
        if (day := day_of(episode.started_at, self._home.zone)) not in self._titles:
            self._titles[day] = {}
            with contextlib.suppress(DamagedTableError):
                rows = self._home.days.arrow(SUMMARIES, day, ["episode_id", "title"]).to_pylist()
                self._titles[day] = {row["episode_id"]: row["title"] for row in rows}
        return with_names(self._titles[day].get(episode.id, ""), self._names.speaker)

    def outline(self, episode: Episode, turns: list[Turn]) -> EpisodeOutline:
        names, zone = self._names, self._home.zone
        speakers = map(names.speaker, dict.fromkeys(turn.speaker for turn in turns))
        agent_title = Reviews(self._home, [episode]).title(episode, turns)
        clock = names.clock.of_episode(episode.kind, episode.started_at, episode.ended_at)
        return EpisodeOutline(
            episode_id=episode.id,
            kind=episode.kind,
            source=episode.source,
            title=title_with(episode, agent_title) if agent_title else self._title(episode),
            agent_title_id=agent_title.item.id if agent_title else None,
            place=names.place(episode.place) if episode.place else "",
            started_at=shown(episode.started_at, zone),
            ended_at=shown(episode.ended_at, zone),
            local_started_at=clock.shown_if_away(episode.started_at),
            local_ended_at=clock.shown_if_away(episode.ended_at),
            speakers=list(dict.fromkeys(filter(None, speakers))),
            turn_count=len(turns),
        )

    def quoted(self, episode: Episode, turns: list[Turn]) -> QuotedEpisode:
        clock = self._names.clock.of_episode(episode.kind, episode.started_at, episode.ended_at)
        said = [quoted(turn, self._names, self._home.zone, clock) for turn in turns]
        return QuotedEpisode(**dict(self.outline(episode, turns)), turns=said)
