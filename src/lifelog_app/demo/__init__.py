"""A fictional week, taken in as a real one would be."""

import random
import tempfile
import tomllib
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from importlib import resources
from pathlib import Path
from typing import Any

from lifelog_app.demo.files import OWNER_ADDRESS, began, written_files
from lifelog_app.routes.system import DEMO_MARK
from lifelog_core.notes import NoteContent
from lifelog_core.time_use.rules import Goal, Rule
from lifelog_ingest.edits.notes import write_note
from lifelog_ingest.edits.people import link
from lifelog_ingest.edits.time_rules import set_goal, set_rule
from lifelog_ingest.events import accept_events
from lifelog_ingest.importers import Options
from lifelog_ingest.importing import import_file
from lifelog_resources.home import Home

_OWNER = "Bảo"
_APPS = {"Code": "Coding", "Terminal": "Coding", "Figma": "Design", "Slack": "Talking", "Preview": "Reading"}
_WORK = ((time(10, 30), 100), (time(13, 45), 140), (time(17), 50))
_MINUTES_A_LINE = 6


def fill(home: Home) -> None:
    week = tomllib.loads(resources.files(__name__).joinpath("week.toml").read_text(encoding="utf-8"))
    (home.root / DEMO_MARK).touch()
    link(home, "me", [_OWNER])
    with tempfile.TemporaryDirectory() as folder:
        for talk in week["talks"]:
            (path := Path(folder, f"{talk['title']}.vtt")).write_text(_transcript(talk["lines"]), encoding="utf-8")
            import_file(home, path, Options(home.zone, at=began(home, talk)))
        for path, moment in written_files(home, week, Path(folder)):
            import_file(home, path, Options(home.zone, at=moment, me=(OWNER_ADDRESS,), from_inbox=True))
    soon = home.today() + timedelta(5)
    events = [message for chat in week["chats"] for message in _messages(chat, began(home, chat), soon)]
    events += [_appointment(planned, began(home, planned | {"day": -planned["ahead"]})) for planned in week["events"]]
    for article in week["articles"]:
        page = {"url": f"https://example.org/{article['day']}", "domain": "example.org", "title": article["title"]}
        events.append(_event("chrome", "read", began(home, article), **page, text=article["text"]))
    events += [event for back in range(14) for event in _computer(home.today() - timedelta(back), home)]
    accept_events(home, events)
    for app, category in _APPS.items():
        set_rule(home, Rule(kind="app", pattern=app, category=category))
    set_goal(home, Goal(category="Coding", minutes=120))
    for note in week["notes"]:
        write_note(home, NoteContent(**note))


def _event(source: str, kind: str, moment: datetime, **payload: object) -> dict[str, Any]:
    return {
        "uid": f"demo:{kind}:{moment}",
        "source": source,
        "type": kind,
        "ts": moment.isoformat(),
        "payload": payload,
    }


def _transcript(lines: str) -> str:
    cues = []
    for n, (speaker, _, text) in enumerate(line.partition(": ") for line in lines.splitlines()):
        cues.append(f"00:{n * _MINUTES_A_LINE:02}:00.000 --> 00:{n * _MINUTES_A_LINE:02}:09.000\n<v {speaker}>{text}")
    return "\n\n".join(["WEBVTT", *cues]) + "\n"


def _messages(chat: dict[str, Any], start: datetime, soon: date) -> Iterator[dict[str, Any]]:
    lines = chat["lines"].format(soon=f"{soon.day} tháng {soon.month}").splitlines()
    for n, (sender, _, text) in enumerate(line.partition(": ") for line in lines):
        said = {"thread": chat["thread"], "sender": sender, "text": text, "is_self": sender == _OWNER}
        yield _event("chat", "message", start + timedelta(minutes=7 * n), **said)


def _appointment(planned: dict[str, Any], start: datetime) -> dict[str, Any]:
    end, invited = start + timedelta(minutes=planned["minutes"]), planned.get("attendees", ())
    about = {"title": planned["title"], "location": planned.get("location", ""), "end": end.isoformat()}
    return _event("calendar", "event", start, key=str(start), attendees=[{"name": name} for name in invited], **about)


def _computer(day: date, home: Home) -> Iterator[dict[str, Any]]:
    dice = random.Random(day.weekday() + day.day)
    for start, minutes in _WORK[: 1 if day.weekday() > 4 and day != home.today() else None]:
        moment, switch_at = datetime.combine(day, start, home.zone), 0
        for minute in range(minutes + dice.randrange(-25, 15)):
            moment += timedelta(minutes=1)
            if minute < switch_at:
                yield _event("desktop", "tick", moment, device="laptop")
            else:
                app = dice.choices(list(_APPS), (5, 2, 2, 2, 1))[0]
                switch_at += dice.randint(6, 45 if _APPS[app] == "Coding" else 20)
                yield _event("desktop", "focus", moment, device="laptop", app=app, bundle=app, title="harvest")
