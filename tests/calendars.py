"""iCalendar files whose events lie relative to today, since the agenda looks ahead of the real clock."""

from datetime import datetime, time, timedelta

from exports import take

from lifelog_recall.agenda import agenda

ZONE = "Asia/Ho_Chi_Minh"


def clock(home, ahead, at="10:00"):
    """The time `at` on the day `ahead` days from today, on the owner's clock."""
    return datetime.combine(home.today() + timedelta(ahead), time.fromisoformat(at), home.zone)


def stamp(moment):
    return f"TZID={ZONE}:{moment:%Y%m%dT%H%M%S}"


def event(title, start, *lines, uid=None, invited=(), minutes=60):
    times = f"DTSTART;{stamp(start)}", f"DTEND;{stamp(start + timedelta(minutes=minutes))}"
    attendees = (f"ATTENDEE;CN={name}:mailto:{name.split()[0].lower()}@example.org" for name in invited)
    return "\r\n".join(
        ["BEGIN:VEVENT", f"UID:{uid or title}", f"SUMMARY:{title}", *times, *attendees, *lines, "END:VEVENT"]
    )


def import_calendar(home, *parts):
    """The parts are events, or lines of the calendar's own such as `METHOD:CANCEL`."""
    path = home.root.parent / "calendar.ics"
    path.write_text("\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]), encoding="utf-8")
    return take(home, path)


def planned(home, ahead=0, days=28):
    """Each event on the agenda, as its days from today, its time and its title."""
    listed = agenda(home, str(home.today() + timedelta(ahead)), days).days
    return [
        ((day.date - home.today()).days, item.started_at[11:16], item.title) for day in listed for item in day.events
    ]
