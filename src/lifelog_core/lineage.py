"""The daily assets and what each is made from. Dagster's graph and the pending days are both built from this."""

from dataclasses import dataclass

from lifelog_core.routing import Lane


@dataclass(frozen=True)
class Step:
    upstream: tuple[str, ...]
    lanes: frozenset[Lane]
    """A new item in any of these makes the step pending."""
    only_with_audio: bool = False
    """Whether a day with no recording has no need of it."""


_SOUND = frozenset({Lane.AUDIO, Lane.ROOM})
_WORDS = _SOUND | {Lane.TEXT}

# Each step stands after those it is made from.
DAILY: dict[str, Step] = {
    "raw_chunks": Step((), frozenset({Lane.AUDIO}), only_with_audio=True),
    "raw_events": Step((), frozenset(Lane) - {Lane.AUDIO}),
    "speech": Step(("raw_chunks", "raw_events"), _SOUND, only_with_audio=True),
    "words": Step(("speech",), _SOUND, only_with_audio=True),
    "episodes": Step(("speech", "raw_events"), _WORDS),
    "speaker_turns": Step(("speech", "episodes"), _SOUND, only_with_audio=True),
    "transcripts": Step(("episodes", "words", "speaker_turns", "raw_events"), _WORDS),
    "summaries": Step(("episodes", "transcripts"), _WORDS),
    "window_embeddings": Step(("episodes", "transcripts", "summaries"), _WORDS),
    "graph_facts": Step(("episodes", "transcripts", "summaries"), _WORDS),
    "activity": Step(("raw_events",), frozenset({Lane.ACTIVITY})),
    "day_journal": Step(("transcripts", "summaries", "graph_facts", "activity"), _WORDS | {Lane.ACTIVITY}),
}

WEEKLY_ASSETS = ("week_journal",)
LIFETIME_ASSETS = ("voices", "markdown_names", "temporal_graph", "portrait")
"""Those that span all time, each after those it is made from."""

SPEECH_MODELS = frozenset({"speech", "words", "speaker_turns"})
LANGUAGE_MODEL = frozenset({"summaries", "graph_facts", "day_journal"})
"""The steps that call a language model, if one is set."""


def downstream_of(*names: str) -> list[str]:
    """These steps and all that are made from them, in order."""
    reached = set(names)
    for name, step in DAILY.items():
        if reached.intersection(step.upstream):
            reached.add(name)
    return [name for name in DAILY if name in reached]
