"""The agenda, briefs and answers to questions."""

from fastapi import APIRouter

from lifelog_app.request_home import ServedHome
from lifelog_app.routes.graph import Language
from lifelog_recall.agenda import Agenda, agenda
from lifelog_recall.ask import Answer, ask
from lifelog_recall.briefs import DEFAULT_BUDGET, Brief, brief

router = APIRouter(prefix="/api", tags=["answers"])


@router.get("/agenda")
def get_agenda(home: ServedHome, date: str | None = None, days: int | None = None, language: Language = None) -> Agenda:
    """Seven days from `date`, or from today."""
    return agenda(home, date, days, language=language)


@router.get("/brief")
def get_brief(
    home: ServedHome, about: str | None = None, budget: int = DEFAULT_BUDGET, language: Language = None
) -> Brief:
    """For a meeting, by its title or id, or for a person. With neither, the morning brief."""
    return brief(home, about, budget, language=language)


@router.get("/ask")
def get_answer(home: ServedHome, q: str, language: Language = None, quoted: bool = False) -> Answer:
    """A short answer, and its evidence. Without `language`, it is in the question's.

    With `quoted`, no language model writes it, so it is quick and costs nothing.
    """
    return ask(home, q, language=language, quoted=quoted)
