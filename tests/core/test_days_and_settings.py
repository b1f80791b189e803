from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifelog_core.days import bounds, day_of, parse_day, parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.ids import episode_id, item_id, point_of
from lifelog_core.settings import load_settings

ZONES = st.sampled_from(["Asia/Ho_Chi_Minh", "America/Sao_Paulo", "Europe/London", "Australia/Lord_Howe"]).map(ZoneInfo)
MOMENTS = st.integers(946_800_000, 4_000_000_000).map(lambda second: datetime.fromtimestamp(second, UTC))


@given(MOMENTS, ZONES)
def test_every_moment_is_inside_its_day(moment, zone):
    start, end = bounds(day_of(moment, zone), zone)
    assert start <= moment < end


@given(MOMENTS, st.text(), st.integers(0, 100_000))
def test_episode_id_names_its_item_and_moment(moment, uid, offset):
    item = item_id(moment, uid)
    assert point_of(episode_id(item, offset)) == (item, moment + timedelta(seconds=offset))


def test_time_without_offset_is_in_the_owners_zone():
    assert parse_time("2026-03-02 09:00", ZoneInfo("Asia/Ho_Chi_Minh")).isoformat() == "2026-03-02T09:00:00+07:00"


@pytest.mark.parametrize("typed", ["2026-03-02", "2026/3/2", " 2026.03.02 ", "20260302", "2026-03-02T10:00:00+07:00"])
def test_day_in_any_year_first_spelling(typed):
    assert parse_day(typed, ZoneInfo("Asia/Ho_Chi_Minh")) == date(2026, 3, 2)


def test_ambiguous_day_is_refused_with_advice():
    with pytest.raises(LifelogError, match="year first"):
        parse_day("02/03/2026", ZoneInfo("UTC"))


def test_variable_wins_over_config(tmp_path, monkeypatch):
    (config := tmp_path / "config.toml").write_text('\ufeffHosts = "a.example; b.example"\nlanguage = ["vi"]\n')
    monkeypatch.setenv("LIFELOG_LANGUAGE", "VI-vn, en")
    settings = load_settings(config)
    assert (settings.language, settings.hosts) == (("vi", "en"), ("a.example", "b.example"))


@pytest.mark.parametrize(
    ("written", "cause"),
    [("timzone = 'UTC'", "did you mean timezone"), ("hosts = ", "not TOML"), ("llm_timeout = 'soon'", "llm_timeout")],
)
def test_bad_config_names_its_cause(tmp_path, written, cause):
    (config := tmp_path / "config.toml").write_text(written)
    with pytest.raises(LifelogError, match=cause):
        load_settings(config)
