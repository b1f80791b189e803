"""The voices that have been heard or enrolled."""

import functools
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, Field

from lifelog_core.days import shown
from lifelog_core.errors import NotFoundError
from lifelog_core.person_names import name_key
from lifelog_core.words import clipped
from lifelog_recall.attendees import Attendees
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.storage.day_tables import SUMMARIES, TRANSCRIPTS
from lifelog_resources.voices.decisions import DecidedVoice, DecidedVoices
from lifelog_resources.voices.keys import ME, label_of
from lifelog_resources.voices.table import Voice, clip_folder, stored_voices

_DAYS_OF_GUESSES = 30
_MOST_ATTENDEES = 8
_LONGEST_QUOTE = 240

Group = Literal["worth_naming", "passing", "named", "ignored"]


class Suggestion(BaseModel):
    """A language model's guess at a name with the words that it rests on, or an attendee with their meeting."""

    name: str
    role: str
    quote: str


class ListedVoice(BaseModel):
    id: str
    name: str
    me: bool
    ignored: bool
    worth_naming: bool
    days: int
    episodes: int
    seconds: float
    last_heard: str | None
    clip: Path | None
    suggestions: list[Suggestion] = []


class VoiceQuote(BaseModel):
    """A voice's longest turn on the last day that it was heard."""

    episode_id: str
    turn: int
    said_at: str
    label: str = Field(description="What the episode calls a speaker who has no name.")
    text: str
    chunk_id: str | None = Field(description="Null if the audio is no longer kept.")
    start: float | None
    end: float | None


class QuotedVoice(ListedVoice):
    shown_as: str = Field(description="What turns call it.")
    quote: VoiceQuote | None


class VoiceGroup(BaseModel):
    voices: list[QuotedVoice]
    counts: dict[Group, int] = Field(description="How many voices each group has. A voice is in exactly one.")


def list_voices(home: Home, *, everyone: bool = False) -> list[ListedVoice]:
    """The named voices, then those worth naming, the most heard first. `everyone` adds passers-by and the ignored."""
    decided = DecidedVoices.of(home)
    heard = _rows_by_voice(home, decided)
    voices = [_listed(home, decided.get(voice) or DecidedVoice(voice), rows) for voice, rows in heard.items()]
    wanted = [voice for voice in voices if everyone or voice.me or voice.name or voice.worth_naming]
    guesses = functools.cache(lambda day: [g for outline in home.days.read(SUMMARIES, day) for g in outline.guesses])
    attendees, named = Attendees(home), {name_key(voice.name) for voice in voices if voice.name}
    for voice in (voice for voice in wanted if voice.worth_naming):
        own = {key for row in heard[voice.id] for key in row.speakers}
        days = sorted({day for row in heard[voice.id] for day in row.days})[-_DAYS_OF_GUESSES:]
        by_name = {guess.name: guess for day in days for guess in guesses(day) if guess.speaker in own}
        voice.suggestions = [
            Suggestion(name=suggestion.name, role=suggestion.role, quote=suggestion.quote)
            for suggestion in by_name.values()
        ]
        voice.suggestions += [
            Suggestion(name=name, role="in the calendar", quote=titles[-1])
            for name, titles in attendees.with_voice(own, days).items()
            if name not in by_name and name_key(name) not in named
        ][:_MOST_ATTENDEES]
    return sorted(wanted, key=lambda voice: (not voice.me, not voice.name, -voice.seconds, voice.id))


def _rows_by_voice(home: Home, decided: DecidedVoices) -> dict[str, list[Voice]]:
    heard: dict[str, list[Voice]] = {voice.id: [] for voice in decided.all() if voice.known}
    for row in stored_voices(home):
        heard.setdefault((decided.get(row.id) or row).id, []).append(row)
    return heard


def voice_group(home: Home, group: Group, limit: int) -> VoiceGroup:
    """The most heard voices of one group, each with words that it said."""
    groups: dict[Group, list[ListedVoice]] = {name: [] for name in get_args(Group)}
    for voice in list_voices(home, everyone=True):
        groups[_group_of(voice)].append(voice)
    heard, names = _rows_by_voice(home, DecidedVoices.of(home)), Names(home)
    voices = []
    for voice in groups[group][:limit]:
        rows = heard.get(voice.id, [])
        shown_as = names.speaker(rows[0].speakers[0]) if rows and group != "named" else names.voice_name(voice.id)
        voices.append(QuotedVoice(**dict(voice), shown_as=shown_as, quote=_quote(home, rows)))
    return VoiceGroup(voices=voices, counts={name: len(own) for name, own in groups.items()})


def _group_of(voice: ListedVoice) -> Group:
    if voice.me or voice.name:
        return "named"
    if voice.ignored:
        return "ignored"
    return "worth_naming" if voice.worth_naming else "passing"


def _quote(home: Home, rows: list[Voice]) -> VoiceQuote | None:
    if not rows:
        return None
    keys, day = {key for row in rows for key in row.speakers}, max(day for row in rows for day in row.days)
    turns = [turn for turn in home.days.read(TRANSCRIPTS, day) if turn.speaker in keys]
    if not turns:
        return None
    turn = max(turns, key=lambda turn: len(turn.text))
    chunk = home.ledger.chunk(turn.chunk_id) if turn.chunk_id else None
    return VoiceQuote(
        episode_id=turn.episode_id,
        turn=turn.n,
        said_at=shown(turn.ts, home.zone),
        label=label_of(turn.speaker),
        text=clipped(turn.text, _LONGEST_QUOTE),
        chunk_id=chunk.id if chunk and home.raw.path(chunk.sha256).exists() else None,
        start=turn.start,
        end=turn.end,
    )


def _listed(home: Home, voice: DecidedVoice, rows: list[Voice]) -> ListedVoice:
    clips = [path for row in rows if row.clip and (path := clip_folder(home) / row.clip).exists()]
    return ListedVoice(
        id=voice.id,
        name=voice.name,
        me=voice.id == ME,
        ignored=voice.ignored,
        worth_naming=not voice.known and not voice.ignored and any(row.worth_naming and row.clip for row in rows),
        days=len({day for row in rows for day in row.days}),
        episodes=sum(len(row.speakers) for row in rows),
        seconds=sum(row.seconds for row in rows),
        last_heard=shown(max(row.last_heard for row in rows), home.zone) if rows else None,
        clip=clips[0] if clips else None,
    )


def clip_of(home: Home, voice: str) -> Path:
    """A WAV file of up to 6 seconds."""
    if clip := next((listed.clip for listed in list_voices(home, everyone=True) if listed.id == voice), None):
        return clip
    raise NotFoundError(f"No clip is kept of voice {voice[:40]!r}")
