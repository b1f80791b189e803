"""All that an episode states. Each kind of episode goes to the finders that suit it."""

from dataclasses import replace

from lifelog_core.days import day_of
from lifelog_core.sources import kind_named
from lifelog_core.understanding.details import detail_statements
from lifelog_core.understanding.due_dates import due_in
from lifelog_core.understanding.everyday import everyday_statements
from lifelog_core.understanding.meetings import is_long_meeting, meeting_statements
from lifelog_core.understanding.note_statements import task_statements, typed_statement
from lifelog_core.understanding.statements import Conversation, Statement


def statements_in(conversation: Conversation, lenient: bool = False) -> list[Statement]:
    """In the order of the turns. What the owner only read states nothing.

    `lenient` adds the everyday commitments and decisions that just miss the threshold, for a better reader to judge.
    """
    kind, conversation = kind_named(conversation.episode.kind), conversation.own_words()
    if kind.only_read or not kind.stated_facts or not conversation.turns:
        return []
    if kind.editable:
        found = _in_note(conversation)
    elif is_long_meeting(conversation):
        found = _in_meeting(conversation)
    else:
        found = everyday_statements(conversation, lenient=lenient)
    return sorted([*found, *detail_statements(conversation)], key=lambda statement: statement.turn.n)


def _in_meeting(meeting: Conversation) -> list[Statement]:
    return [
        replace(found, due=due_in(found.quote, day_of(found.turn.ts, meeting.zone)))
        if found.kind == "commitment"
        else found
        for found in meeting_statements(meeting)
    ]


def _in_note(note: Conversation) -> list[Statement]:
    """A note is read without vectors, so that it gives the same when it is written as when the pipeline gets to it."""
    typed = typed_statement(note)
    return [*task_statements(note), *([typed] if typed else everyday_statements(note))]
