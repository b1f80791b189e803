"""The owner lives at UTC+7, and goes to San Francisco."""

from datetime import UTC, datetime, timedelta

import pytest
from calendars import import_calendar
from exports import event
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from samples import message, post

from lifelog_core.stays import Sighting, stays_from
from lifelog_core.zones import zone_label, zone_named
from lifelog_resources.owner_clock import OwnerClock

AT_TWO = datetime.fromisoformat("2026-03-03T14:00:00-08:00")
MEETING = (
    "BEGIN:VEVENT\r\nUID:a\r\nSUMMARY:Board meeting\r\nDTSTART:20260303T220000Z\r\nDTEND:20260303T230000Z\r\nEND:VEVENT"
)
AT_HOME_MIDNIGHT = (
    "BEGIN:VEVENT\r\nUID:b\r\nSUMMARY:Breakfast\r\nDTSTART:20260303T170000Z\r\nDTEND:20260303T180000Z\r\nEND:VEVENT"
)
ALL_DAY = "BEGIN:VEVENT\r\nUID:c\r\nSUMMARY:Conference\r\nDTSTART;VALUE=DATE:20260303\r\nEND:VEVENT"


def own(ts):
    return message(ts, ts, "Just landed at the airport", sender="Bảo", is_self=True)


def test_a_day_abroad_is_told_by_the_date_and_clock_there(home, lifelog, client, materialize):
    post(home, own("2026-03-03T08:30:00-08:00"), event("focus", "2026-03-03T10:00:00-08:00", app="Keynote"))
    import_calendar(home, MEETING, AT_HOME_MIDNIGHT, ALL_DAY)
    materialize(home)
    day = lifelog.json("summary", "2026-03-03")
    assert all(part in day["text"] for part in ("14:00–15:00 Board meeting", "09:00–10:00 Breakfast", "Conference"))
    assert ("UTC-08:00" in day["text"], "05:00" in day["text"], "Keynote" in day["text"]) == (True, False, True)
    assert [lifelog.json("summary", other)["episodes"] for other in ("2026-03-02", "2026-03-04")] == [[], []]
    (listed,) = lifelog.json("agenda", "2026-03-03", "--days", 1)["days"]
    assert [item["started_at"][11:16] for item in listed["events"]] == ["00:00", "09:00", "14:00"]
    assert "14:00–15:00" in listed["events"][2]["text"]
    turn = lifelog.json("search", "board meeting")["passages"][0]["turns"][0]
    assert (turn["ts"], turn["local_ts"]) == ("2026-03-04T05:00:00+07:00", AT_TWO.isoformat())
    assert "2026-03-03 14:00–15:00 Board" in (home.markdown / "2026" / "2026-03-04" / "journal.md").read_text()
    blocks = client.get("/api/time/blocks", params={"date": "2026-03-03", "local": True}).json()
    assert blocks[0]["start"] == "2026-03-03T10:00:00-08:00"


@pytest.mark.parametrize(
    ("stamps", "clock"),
    [
        ([], "05:00"),
        (["2026-03-03T20:00:00Z"], "05:00"),
        (["2026-03-03T09:00:00-08:00"], "14:00"),
        (["2026-03-03T09:00:00-08:00", "2026-03-03T20:00:00Z", "2026-03-04T04:00:00"], "14:00"),
        (["2026-03-03T09:00:00-08:00", "2026-03-04T04:00:00+07:00"], "05:00"),
        (["2026-02-27T09:00:00-08:00", "2026-03-05T09:00:00-08:00"], "14:00"),
        (["2026-02-20T09:00:00-08:00"], "05:00"),
    ],
)
def test_only_a_stated_offset_says_where_the_owner_was(home, stamps, clock):
    for stamp in stamps:
        OwnerClock(home).local(AT_TWO)
        post(home, own(stamp))
    post(home, message("other", "2026-03-03T23:00:00+01:00", "From a friend in Paris"))
    assert f"{OwnerClock(home).local(AT_TWO):%H:%M}" == clock


def test_a_declared_trip_wins_until_it_is_taken_back(home, lifelog, client):
    post(home, own("2026-03-03T09:00:00-05:00"))
    days = "--since", "2026-03-02", "--until", "2026-03-09"
    declared = lifelog.json("travel", "los angeles", *days)
    assert declared["trips"] == [
        {"zone": "America/Los_Angeles", "first": "2026-03-02", "last": "2026-03-09", "declared": True}
    ]
    assert declared == client.get("/api/travel", params={"since": days[1], "until": days[3]}).json()
    assert OwnerClock(home).shown(AT_TWO) == AT_TWO.isoformat()
    assert "UTC-05:00  (from offsets)" in lifelog("travel", "--remove", *days)
    assert "not a time zone" in lifelog.fails("travel", "Nowhere Land")


def test_an_import_reads_bare_clocks_in_the_zone_that_is_given(home, lifelog, tmp_path):
    (chat := tmp_path / "WhatsApp Chat with Lan.txt").write_text("23/02/2026, 14:00 - Bảo: The fog is in\n")
    lifelog("import", chat, "--timezone", "UTC-8", "--me", "Bảo", "--no-sync")
    turn = lifelog.json("search", "fog")["passages"][0]["turns"][0]
    assert (turn["ts"], turn["local_ts"]) == ("2026-02-24T05:00:00+07:00", "2026-02-23T14:00:00-08:00")


@pytest.mark.parametrize(
    ("typed", "label"), [("asia/tokyo", "Asia/Tokyo"), ("GMT +9", "UTC+09:00"), ("-08:00", "UTC-08:00")]
)
def test_a_zone_is_read_as_it_is_typed(typed, label):
    assert zone_label(zone_named(typed)) == label
    assert zone_named(str(zone_named(typed))) == zone_named(typed)


@given(st.dictionaries(st.integers(0, 1000), st.sampled_from([None, -8, 9])))
def test_stays_are_apart_and_each_sighting_has_its_own_offset(offsets):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    sightings = [Sighting(start + timedelta(hours=at), own and timedelta(hours=own)) for at, own in offsets.items()]
    stays = stays_from(sightings, start + timedelta(hours=500))
    for sighting in sightings:
        holding = [stay.zone.utcoffset(None) for stay in stays if stay.start <= sighting.at < stay.end]
        assert holding == ([sighting.offset] if sighting.offset else [])


def test_on_a_declared_trip_bare_clocks_and_tomorrow_are_meant_as_they_were_there(home, lifelog, tmp_path):
    post(home, message("m", "2026-03-03T22:00:00Z", "I will send the contract tomorrow", sender="Lan"))
    lifelog("sync")
    lifelog("travel", "San Francisco", "--since", "2026-03-02", "--until", "2026-03-04")
    Image.new("RGB", (8, 8)).save(photo := tmp_path / "2026-03-03 21.00.00.png")
    lifelog("import", photo)
    (passage,) = lifelog.json("search", "photos on 2026-03-03", "--kind", "image")["passages"]
    assert passage["local_started_at"] == "2026-03-03T21:00:00-08:00"
    assert [found["due"] for found in lifelog.json("commitments")["commitments"]] == ["2026-03-04"]


def test_a_stay_ends_with_its_declared_trip(home, lifelog):
    post(home, own("2026-03-04T20:00:00-08:00"))
    lifelog("travel", "UTC-8", "--since", "2026-03-02", "--until", "2026-03-04")
    assert OwnerClock(home).shown_if_away(datetime.fromisoformat("2026-03-05T20:00:00+07:00")) is None
