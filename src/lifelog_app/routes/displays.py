"""The two figures that recording apps show."""

from fastapi import APIRouter

from lifelog_app.request_home import ServedHome
from lifelog_core.dates.typed import first_day
from lifelog_recall.recorder import RecorderDay, recorder_day
from lifelog_recall.time_use.day import Today, today_in_brief

router = APIRouter(tags=["receiver"])


@router.get("/recorder/day")
def recording_so_far(home: ServedHome, date: str = "today") -> RecorderDay:
    """The seconds recorded and lost. Marks are left out, since they quote what was said."""
    return recorder_day(home, first_day(date, home.zone)).model_copy(update={"marks": []})


@router.get("/mac/today", response_model_exclude_none=True)
def computer_so_far(home: ServedHome) -> Today:
    """Today's time by app, and its commits."""
    return today_in_brief(home)
