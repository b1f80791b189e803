from datetime import timedelta

import pytest
from calendars import clock, event, import_calendar, planned, stamp
from samples import message, post

from lifelog_ingest import recurrences
from lifelog_recall.agenda import agenda
from lifelog_recall.search import search

WEEKLY = "RRULE:FREQ=WEEKLY"
YEARS_ON = 7 * 52 * 6


def test_an_appointment_is_seen_before_its_day_by_every_way_of_asking(home, lifelog, client, materialize):
    post(home, message("a", clock(home, -2).isoformat(), "See you soon", sender="Lan", thread="Lan"))
    materialize(home)
    import_calendar(home, event("Dentist", clock(home, 2, "15:00")), event("Lunch", clock(home, 3), invited=["Lan"]))
    listed = lifelog.json("agenda")
    assert listed == client.get("/api/agenda").json()
    assert [[item["title"] for item in day["events"]] for day in listed["days"]] == [
        *([], [], ["Dentist"], ["Lunch"], [], [], [])
    ]
    cited = listed["days"][2]["events"][0]
    assert cited["quote"] in lifelog.json("show", cited["episode_id"])["turns"][0]["text"]
    assert "Dentist" in search(home, "when is my dentist").passages[0].turns[0].text
    assert "Dentist" in lifelog("summary", home.today() + timedelta(2))
    assert lifelog.json("people", "Lan")["person"]["next_meeting"]["title"] == "Lunch"


def test_an_empty_day_is_not_called_free_when_no_calendar_is_known(home):
    assert "may not be free" in agenda(home).text
    import_calendar(home, event("Dentist", clock(home, 30)))
    assert "may not be free" not in agenda(home).text
    assert "may not be free" in agenda(home, kinds=["chat"]).text


@pytest.mark.parametrize(
    ("ahead", "lines", "method", "expected"),
    [
        (5, ["SEQUENCE:1"], [], [(5, "10:00", "Dentist")]),
        (900, ["SEQUENCE:1"], [], []),
        (2, ["SEQUENCE:1", "STATUS:CANCELLED"], [], []),
        (2, ["SEQUENCE:1"], ["METHOD:CANCEL"], []),
    ],
)
def test_a_moved_or_cancelled_event_is_right_at_once(home, ahead, lines, method, expected):
    import_calendar(home, event("Dentist", clock(home, 2)))
    assert planned(home) == [(2, "10:00", "Dentist")]
    import_calendar(home, *method, event("Dentist", clock(home, ahead), *lines))
    assert planned(home) == expected
    found = [passage.turns[0].ts[:10] for passage in search(home, "Dentist").passages]
    assert (str(clock(home, 2).date()) in found, len(found) >= len(expected)) == (False, True)


def test_a_series_follows_each_later_export(home):
    def export(at, sequence, *lines, more=()):
        import_calendar(home, event("Yoga", clock(home, 1, at), f"SEQUENCE:{sequence}", *lines), *more)
        return [(ahead, start) for ahead, start, _ in planned(home)]

    assert export("07:00", 0, WEEKLY) == [(1, "07:00"), (8, "07:00"), (15, "07:00"), (22, "07:00")]
    skipped = f"EXDATE;{stamp(clock(home, 8, '07:00'))}"
    assert export("07:00", 1, WEEKLY, skipped) == [(1, "07:00"), (15, "07:00"), (22, "07:00")]
    moved = event("Yoga", clock(home, 16, "18:00"), f"RECURRENCE-ID;{stamp(clock(home, 15, '07:00'))}", "SEQUENCE:2")
    assert export("07:00", 2, WEEKLY, skipped, more=[moved]) == [(1, "07:00"), (16, "18:00"), (22, "07:00")]
    assert export("06:30", 3, WEEKLY) == [(1, "06:30"), (8, "06:30"), (15, "06:30"), (22, "06:30")]
    assert planned(home, YEARS_ON, 7) == [(YEARS_ON + 1, "06:30", "Yoga")]
    assert export("06:30", 4, f"{WEEKLY};COUNT=2") == [(1, "06:30"), (8, "06:30")]
    assert planned(home, YEARS_ON, 7) == []


def test_an_older_export_undoes_nothing(home):
    import_calendar(home, event("Yoga", clock(home, 1), f"{WEEKLY};COUNT=3", "SEQUENCE:2"))
    import_calendar(home, event("Yoga", clock(home, 1), f"{WEEKLY};COUNT=1", "SEQUENCE:1"))
    assert len(planned(home)) == 3


def test_an_event_that_a_whole_export_lacks_is_cancelled_but_a_part_cancels_nothing(home):
    events = [event(title, clock(home, ahead)) for ahead, title in enumerate(["A", "B", "C", "D", "E"], 1)]
    import_calendar(home, "X-WR-CALNAME:Work", *events)
    import_calendar(home, "X-WR-CALNAME:Work", events[0])
    import_calendar(home, "X-WR-CALNAME:Home", *events[:3])
    assert len(planned(home)) == 5
    import_calendar(home, "X-WR-CALNAME:Work", *events[:4])
    assert [title for *_, title in planned(home)] == ["A", "B", "C", "D"]


def test_a_series_goes_on_for_years_and_is_stored_as_they_come(home, lifelog, monkeypatch):
    import_calendar(home, event("Yoga", clock(home, 1), WEEKLY, "LOCATION:The park"))
    (far,) = agenda(home, str(home.today() + timedelta(YEARS_ON + 1)), 1).days[0].events
    assert "The park" in lifelog("show", far.episode_id)
    assert recurrences.extend_series(home) == 0
    monkeypatch.setattr(recurrences, "horizon", lambda today: today + timedelta(YEARS_ON + 30))
    assert recurrences.extend_series(home) > 200
    assert recurrences.extend_series(home) == 0
    assert agenda(home, far.started_at[:10], 1).days[0].events == [far]
    assert len(planned(home, 2 * YEARS_ON, 14)) == 2


def test_a_forgotten_occurrence_is_not_made_again_from_its_rule(home, lifelog):
    import_calendar(home, event("Therapy", clock(home, 1), WEEKLY))
    (far,) = agenda(home, str(home.today() + timedelta(YEARS_ON + 1)), 1).days[0].events
    lifelog("forget", "--episode", far.episode_id, "--yes")
    assert planned(home, YEARS_ON, 14) == [(YEARS_ON + 8, "10:00", "Therapy")]


def test_a_trip_stands_on_each_of_its_days(home):
    import_calendar(home, event("Trip", clock(home, -1, "08:00"), minutes=3 * 24 * 60))
    assert [ahead for ahead, *_ in planned(home)] == [0, 1, 2]


@pytest.mark.parametrize(("arguments", "cause"), [(["someday"], "someday"), (["--days", 0], "1 to 366")])
def test_a_bad_argument_names_its_cause(lifelog, arguments, cause):
    assert cause in lifelog.fails("agenda", *arguments)
