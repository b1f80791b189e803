"""Omi's conversations as JSON: the app's export, or what its API and webhooks give."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lifelog_core.days import checked
from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in, value_in
from lifelog_core.ids import digest
from lifelog_ingest.export_fields import conversations_in, is_json_with, json_parts
from lifelog_ingest.importers import Item, Options, Problem, Skipped
from lifelog_ingest.utterances import Utterance, cues_of

FORMAT = "Omi"


def recognises(path: Path, head: str) -> bool:
    return is_json_with(head, "transcript_segments")


def read(path: Path, options: Options) -> Iterator[Item]:
    people = _people(path)
    for number, conversation in enumerate(conversations_in(path, "transcript_segments"), 1):
        if value_in(conversation, "deleted") is True or not list_in(conversation, "transcript_segments"):
            yield Skipped("conversations with no transcript")
            continue
        try:
            began = _start(conversation, options)
            said = [_utterance(segment, began, people) for segment in list_in(conversation, "transcript_segments")]
        except LifelogError as error:
            yield Problem(f"conversation {number}", str(error))
        except (ValueError, OverflowError):
            yield Problem(f"conversation {number}", "its `started_at`, or a segment's `start`, is not a time")
        else:
            key = digest("omi", text_in(conversation, "id") or began.timestamp())
            yield from cues_of("omi", key, text_in(conversation, "structured", "title") or "Omi", began, said, options)


def _people(path: Path) -> dict[str, str]:
    """The names that the owner gave to voices, by id. Only the export of a whole account has them."""
    try:
        return {text_in(who, "id"): text_in(who, "name") for _, who in json_parts(path, "people.item".__eq__)}
    except LifelogError:  # The conversations that are whole still go in, and their reader names the fault.
        return {}


def _start(conversation: object, options: Options) -> datetime:
    """Omi keeps its times in UTC, and some exports do not say so."""
    began = datetime.fromisoformat(text_in(conversation, "started_at") or text_in(conversation, "created_at"))
    return checked(began if began.tzinfo else began.replace(tzinfo=UTC), options.zone)


def _utterance(segment: object, began: datetime, people: dict[str, str]) -> Utterance:
    named = text_in(segment, "speaker_name") or people.get(text_in(segment, "person_id") or "nobody")
    speaker = named or text_in(segment, "speaker") or text_in(segment, "speaker_id")
    ts = began + timedelta(seconds=float(text_in(segment, "start") or 0))
    return Utterance(ts, speaker, text_in(segment, "text"), value_in(segment, "is_user") is True)
