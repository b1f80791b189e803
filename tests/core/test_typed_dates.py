from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifelog_core.dates import typed
from lifelog_core.errors import LifelogError

ZONE = ZoneInfo("Asia/Ho_Chi_Minh")
WORDS = "last next this week month June Monday 3 31 2026 days ago in tuần tháng sáu trước sau năm ngoái ngày - / 0"


@pytest.mark.parametrize(
    ("text", "ahead", "first", "last"),
    [
        ("last week", False, "2026-03-02", "2026-03-08"),
        (" Last_Week ", False, "2026-03-02", "2026-03-08"),
        ("tuan truoc", False, "2026-03-02", "2026-03-08"),
        ("tháng sáu", False, "2025-06-01", "2025-06-30"),
        ("tháng sáu", True, "2026-06-01", "2026-06-30"),
        ("next month", False, "2026-04-01", "2026-04-30"),
        ("Monday", False, "2026-03-09", "2026-03-09"),
        ("Monday", True, "2026-03-16", "2026-03-16"),
        ("2024-02-29", True, "2024-02-29", "2024-02-29"),
    ],
)
def test_a_date_argument_is_read_as_its_days(monkeypatch, text, ahead, first, last):
    monkeypatch.setattr(typed, "today", lambda _: date(2026, 3, 12))
    assert tuple(map(str, typed.parse_span(text, ZONE, ahead=ahead))) == (first, last)


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=4), st.booleans())
def test_any_words_give_days_in_order_or_an_error(words, ahead):
    try:
        first, last = typed.parse_span(" ".join(words), ZONE, ahead=ahead)
    except LifelogError:
        return
    assert first <= last


@pytest.mark.parametrize("text", ["last week", "tháng sáu"])
def test_every_date_argument_takes_words(lifelog, client, text):
    for command in ("summary", "agenda", "time", "recorder", "journal"):
        lifelog(command, text)
    for command in (["search", "roof"], ["episodes"], ["commitments"], ["timeline", "roof"]):
        lifelog(*command, "--since", text, "--until", text)
    lifelog("facts", "Lan", "--as-of", text)
    for route in ("summary?date", "time?date", "agenda?date", "recorder?date", "graph?as_of", "episodes?since"):
        assert client.get(f"/api/{route}={text}").status_code == 200, route
