"""One entry for each derived table. Dagster's assets, the pending days, `lifelog check` and forget all read it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lifelog_core.routing import Lane
from lifelog_core.settings.llm import PIPELINE_TASKS
from lifelog_resources.catalog import erasure
from lifelog_resources.catalog.spans import Span
from lifelog_resources.decisions import places
from lifelog_resources.decisions.links import LINKED, SPLIT
from lifelog_resources.graph.database import is_intact as graph_is_intact
from lifelog_resources.graph.tables import GRAPH_FACTS, PORTRAIT, REJECTED, RESTORED, TEMPORAL_GRAPH
from lifelog_resources.home import Home
from lifelog_resources.index.folder import IndexFolder
from lifelog_resources.index.windows import WINDOWS
from lifelog_resources.pictures import PICTURE_EMBEDDINGS
from lifelog_resources.speech.tables import SPEAKER_TURNS, SPEECH, WORDS
from lifelog_resources.speech.voice_model_file import speakers_recipe
from lifelog_resources.storage.day_tables import (
    ACTIVITY,
    DAY_JOURNAL,
    EPISODES,
    MARKDOWN_NAMES,
    MONTH_JOURNAL,
    RAW_CHUNKS,
    RAW_EVENTS,
    SUMMARIES,
    TRANSCRIPTS,
    WEEK_JOURNAL,
    Table,
)
from lifelog_resources.voices import decisions as voice_decisions
from lifelog_resources.voices.table import VOICES


@dataclass(frozen=True)
class Entry:
    table: Table[Any]
    group: str
    """Its box on Dagster's lineage page. No two groups may be made from each other."""
    span: Span = Span.DAY
    inputs: tuple[str, ...] = ()
    """The tables that it is made from. A table with none is a copy of the ledger's rows."""
    optional_inputs: tuple[str, ...] = ()
    """Those of `inputs` that it goes on without when they fail. Any other input's failure holds it back."""
    lanes: frozenset[Lane] = frozenset()
    """For a daily table: a new ledger row in any of these lanes makes its day pending."""
    only_with_audio: bool = False
    """Whether a day with no recording has no need of it."""
    decisions: tuple[str, ...] = ()
    """For a longer span: a new decision by the owner, of any of these types, makes it pending."""
    version: int = 1
    """Raise it when a release changes the rows. Every stored partition is then pending."""
    settings: Callable[[Home], str] = lambda _: ""
    """The settings that its rows depend on, as text. Called at every sensor tick, so it must load no model."""
    remade_daily: bool = False
    """Whether the partition that holds today is made again each day."""
    erase: Callable[[Any, erasure.Forgotten], Any] | None = None
    """What becomes of each row when something in its partition is forgotten. With None, the partition is deleted."""
    markdown: bool = False
    """Whether each partition also has a folder of Markdown."""
    store_is_intact: Callable[[Home], bool] = lambda _: True
    """Whether the store that it writes beside its table, if any, can still be read."""

    @property
    def name(self) -> str:
        return self.table.name


def _language_model(home: Home) -> str:
    settings = home.settings
    left_out = "".join(
        f"/no {task}" for task in PIPELINE_TASKS if settings.llm_model and task not in settings.llm_tasks
    )
    return f"{settings.llm_model or ''}/{','.join(settings.language)}{left_out}"


_SOUND = frozenset({Lane.AUDIO, Lane.ROOM})
_SOUND_AND_TEXT = _SOUND | {Lane.TEXT}

# Each entry stands after those that it is made from.
_ENTRIES = [
    Entry(RAW_CHUNKS, "ledger", lanes=frozenset({Lane.AUDIO}), only_with_audio=True),
    Entry(RAW_EVENTS, "ledger", lanes=frozenset(Lane) - {Lane.AUDIO}),
    Entry(SPEECH, "speech", inputs=("raw_chunks", "raw_events"), lanes=_SOUND, only_with_audio=True, version=2),
    Entry(WORDS, "speech", inputs=("speech",), lanes=_SOUND, only_with_audio=True),
    Entry(
        EPISODES,
        "episodes",
        inputs=("speech", "raw_events"),
        optional_inputs=("speech",),
        lanes=_SOUND_AND_TEXT,
        version=3,
        erase=erasure.of_episode,
    ),
    Entry(
        SPEAKER_TURNS,
        "speakers",
        inputs=("speech", "episodes"),
        lanes=_SOUND,
        only_with_audio=True,
        settings=lambda home: speakers_recipe(home.settings),
    ),
    Entry(
        TRANSCRIPTS,
        "text",
        inputs=("episodes", "words", "speaker_turns", "raw_events"),
        optional_inputs=("words", "speaker_turns"),
        lanes=_SOUND_AND_TEXT,
        version=2,
        settings=lambda home: home.settings.vision_model or "",
        erase=erasure.of_turn,
    ),
    Entry(
        SUMMARIES,
        "text",
        inputs=("episodes", "transcripts"),
        lanes=_SOUND_AND_TEXT,
        version=2,
        settings=_language_model,
        erase=erasure.by_episode,
    ),
    Entry(
        WINDOWS,
        "index",
        inputs=("episodes", "transcripts", "summaries"),
        optional_inputs=("summaries",),
        lanes=_SOUND_AND_TEXT,
        settings=lambda home: f"{home.settings.embedding_model}@{IndexFolder(home).generation()}",
        erase=erasure.of_window,
    ),
    Entry(
        GRAPH_FACTS,
        "graph",
        inputs=("episodes", "transcripts", "summaries", "window_embeddings"),
        optional_inputs=("window_embeddings",),
        lanes=_SOUND_AND_TEXT,
        version=4,
        settings=_language_model,
        erase=erasure.of_fact,
    ),
    Entry(ACTIVITY, "activity", inputs=("raw_events",), lanes=frozenset({Lane.ACTIVITY}), version=2),
    Entry(
        DAY_JOURNAL,
        "journal",
        inputs=("transcripts", "summaries", "graph_facts", "activity"),
        lanes=_SOUND_AND_TEXT | {Lane.ACTIVITY},
        version=2,
        settings=_language_model,
        markdown=True,
    ),
    Entry(
        PICTURE_EMBEDDINGS,
        "index",
        inputs=("transcripts", "raw_events", "window_embeddings"),  # Words are searchable first.
        optional_inputs=("window_embeddings",),
        lanes=_SOUND_AND_TEXT,
        settings=lambda home: home.settings.picture_model,
        erase=erasure.of_picture,
    ),
    Entry(WEEK_JOURNAL, "journal", Span.WEEK, inputs=("day_journal",), version=2, remade_daily=True, markdown=True),
    Entry(MONTH_JOURNAL, "journal", Span.MONTH, inputs=("day_journal",), markdown=True),
    Entry(
        VOICES,
        "speakers",
        Span.LIFETIME,
        inputs=("speaker_turns",),
        decisions=tuple(voice_decisions.TYPES),
        remade_daily=True,
        erase=erasure.of_voice,
    ),
    Entry(
        MARKDOWN_NAMES,
        "journal",
        Span.LIFETIME,
        inputs=("voices",),
        optional_inputs=("voices",),
        decisions=(LINKED, SPLIT, places.NAMED, *voice_decisions.TYPES),
    ),
    Entry(
        TEMPORAL_GRAPH,
        "graph",
        Span.LIFETIME,
        inputs=("graph_facts", "voices"),
        optional_inputs=("voices",),
        decisions=(LINKED, SPLIT, REJECTED, RESTORED, *voice_decisions.TYPES),
        version=2,
        store_is_intact=graph_is_intact,
    ),
    Entry(PORTRAIT, "graph", Span.LIFETIME, inputs=("temporal_graph",), version=2, erase=erasure.of_trait),
]
CATALOG = {entry.name: entry for entry in _ENTRIES}

SPEECH_MODEL_TABLES = frozenset(entry.name for entry in _ENTRIES if entry.only_with_audio and entry.inputs)
"""The tables that a speech model makes."""
LANGUAGE_MODEL_TABLES = frozenset(entry.name for entry in _ENTRIES if entry.settings is _language_model)
"""The tables that call a language model, if one is set."""


def names_in(span: Span) -> list[str]:
    """The tables of this span, each after those that it is made from."""
    return [name for name, entry in CATALOG.items() if entry.span is span]


def downstream_of(*names: str) -> list[str]:
    """These tables and all that are made from them, in the catalog's order."""
    reached = set(names)
    for name, entry in CATALOG.items():
        if reached.intersection(entry.inputs):
            reached.add(name)
    return [name for name in CATALOG if name in reached]
