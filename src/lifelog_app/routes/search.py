"""Search over HTTP."""

from typing import Annotated

from fastapi import APIRouter, Query

from lifelog_app.request_home import ServedHome
from lifelog_app.routes.graph import Language
from lifelog_recall.arguments import kinds_of
from lifelog_recall.search import DEFAULT_TURNS, SearchAnswer, search

router = APIRouter()


@router.get("/api/search")
def find(
    home: ServedHome,
    q: str = "",
    since: str | None = None,
    until: str | None = None,
    speaker: Annotated[list[str] | None, Query()] = None,
    kind: Annotated[list[str] | None, Query()] = None,
    place: str | None = None,
    marked: bool = False,
    turns: int = DEFAULT_TURNS,
    offset: int = 0,
    language: Language = None,
) -> SearchAnswer:
    """The passages that best answer `q`, with at most `turns` turns in all."""
    return search(
        home,
        q,
        since=since,
        until=until,
        speakers=speaker or (),
        kinds=kinds_of(kind),
        place=place,
        marked=marked,
        turns=turns,
        offset=offset,
        language=language,
    )
