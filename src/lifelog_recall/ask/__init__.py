"""One question, in English or Vietnamese, goes to the source that can answer it."""

from collections.abc import Collection

from lifelog_core.errors import LifelogError
from lifelog_recall.ask.answer import Answer
from lifelog_recall.ask.asked import Asked
from lifelog_recall.ask.from_agenda import from_agenda
from lifelog_recall.ask.from_briefs import from_brief, from_waiting
from lifelog_recall.ask.from_commitments import from_commitments
from lifelog_recall.ask.from_details import from_details
from lifelog_recall.ask.from_journal import from_decisions, from_journal, from_timeline
from lifelog_recall.ask.from_last_time import from_last_time
from lifelog_recall.ask.from_search import quoted_answer
from lifelog_recall.ask.from_time_use import from_time_use
from lifelog_recall.search.question import LONGEST_QUERY
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.home import Home

__all__ = ["Answer", "ask"]

_SOURCES = (
    from_brief,
    from_waiting,
    from_last_time,
    from_time_use,
    from_details,
    from_commitments,
    from_decisions,
    from_agenda,
    from_journal,
    from_timeline,
)
"""The first that gives an answer is taken. Each gives None unless it understands the whole question."""
_ALREADY_EXACT = ("agenda", "brief", "commitments", "time_use", "waiting")
"""These are lists or sums, which a language model could only make less complete."""


def ask(
    home: Home, question: str, kinds: Collection[str] | None = None, language: str | None = None, quoted: bool = False
) -> Answer:
    """The answer is in `language`, or else in the question's. With `quoted`, no language model writes it."""
    if not question.strip() or len(question) > LONGEST_QUERY:
        raise LifelogError(f"Give a question of 1 to {LONGEST_QUERY:,} characters")
    asked = Asked(home, question, kinds, language)
    try:
        found = next(filter(None, (source(asked) for source in _SOURCES)), None) or quoted_answer(asked)
    except GraphLostError as error:
        found = quoted_answer(asked)
        found.notes += asked.presenter.lost(error)
    may_be_written = found.answered and found.source not in _ALREADY_EXACT and not quoted
    if may_be_written and home.settings.uses_llm_for("answers"):
        from lifelog_recall.ask.written import written_answer

        return written_answer(asked, found)
    return found
