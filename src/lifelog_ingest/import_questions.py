"""What the owner must say before a file can be imported well: its date order, and which sender they are."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from lifelog_core.masking import mask
from lifelog_core.questions import Question, question_in
from lifelog_core.records import Event
from lifelog_core.sources.chat import MESSAGE
from lifelog_ingest.importers import Options, Problem, importer_for, json_lines
from lifelog_ingest.payloads import storable
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import last_own_event


def question_before_import(home: Home, path: Path, options: Options, asks_sender: bool) -> Question | None:
    """Read the file through, storing nothing. A file that cannot be read has no question: its import says why."""
    options = replace(options, last_own_message=partial(last_own_event, home.ledger, kind=MESSAGE.name))
    senders, knows_owner = Counter[str](), False
    try:
        importer = importer_for(path)
        if importer.FORMAT == json_lines.FORMAT:  # Its events are stored as they are written.
            return None
        for item in importer.read(path, options):
            if isinstance(item, Problem) and item.question:
                return item.question
            event = getattr(item, "event", item)
            if isinstance(event, Event) and MESSAGE.has(event) and event.text("sender"):
                senders[mask(storable(event.text("sender")))] += 1
                knows_owner |= event.payload.get("is_self") is True
    except Exception as error:
        return question_in(error)
    if not asks_sender or not senders or knows_owner or any(map(Names(home).is_owner, senders)):
        return None
    return Question(kind="sender", choices=[sender for sender, _ in senders.most_common()])
