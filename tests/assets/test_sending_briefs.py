"""Briefs that come unasked, through the real Apprise to a server on loopback, and to a stand-in for notify-send."""

import json
import os
import sys
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from calendars import clock, event, import_calendar
from samples import message, post
from servers import eventually, free_port, running

from lifelog_assets.briefs.sending import send_due_briefs
from lifelog_core.days import now
from lifelog_resources.home import Home
from lifelog_resources.storage.config_file import save_settings


class PhoneHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.received.append((body["title"], body["message"]))
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def phone(home, monkeypatch):
    monkeypatch.delenv("LIFELOG_MORNING_BRIEF_AT")
    with ThreadingHTTPServer(("127.0.0.1", 0), PhoneHandler) as server:
        server.received, server.status = [], 200
        save_settings(home.config, notify_urls=[f"json://127.0.0.1:{server.server_port}/secret-topic"])
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def screen(tmp_path, monkeypatch):
    """Gives the arguments of each call of notify-send."""
    calls, program = tmp_path / "calls", tmp_path / "notify-send"
    calls.touch()
    program.write_text(
        f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]), file=open({str(calls)!r}, 'a'))"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("LIFELOG_NOTIFY_DESKTOP", "true")
    monkeypatch.setattr(sys, "platform", "linux")
    return lambda: [json.loads(line) for line in calls.read_text().splitlines()]


def ask_owner(home, text="Are you coming to the clinic?"):
    post(home, message(text, clock(home, -1).isoformat(), text))


def send_at(home, at, ahead=0):
    """Each time with a newly opened home, as after a restart."""
    return send_due_briefs(Home(), clock(home, ahead, at))


def test_the_morning_brief_is_sent_once_and_holds_only_a_title_and_a_link(home, phone, screen):
    ask_owner(home)
    assert [send_at(home, at) for at in ("07:29", "11:00", "11:01", "21:00")] == [0, 1, 0, 0]
    assert phone.received == [("Your morning brief is ready", "http://127.0.0.1:8000/")]
    assert [call[-2:] for call in screen()] == [list(phone.received[0])]
    assert send_at(home, "07:30", ahead=1) == 1


def test_details_are_sent_if_asked_for_and_stay_text(home, phone, screen):
    save_settings(home.config, notify_details=True)
    ask_owner(home, "Is <b>this</b> yours?")
    send_at(home, "08:00")
    assert "Is <b>this</b> yours?" in phone.received[0][1]
    assert "Is &lt;b&gt;this&lt;/b&gt; yours?" in screen()[0][-1]


def test_nothing_is_sent_in_quiet_hours_or_with_nothing_to_say(home, phone):
    assert send_at(home, "08:00") == 0
    ask_owner(home)
    save_settings(home.config, quiet_hours="10 pm - 9h30")
    assert [send_at(home, at, ahead=1) for at in ("08:00", "09:30")] == [0, 1]


def test_a_brief_that_was_empty_while_days_were_pending_is_tried_again(home, phone):
    ask_owner(home, "I got home")
    assert send_at(home, "08:00") == 0
    ask_owner(home)
    assert send_at(home, "08:03") == 1


def test_a_service_that_failed_is_tried_again_alone(home, phone, screen, lifelog):
    ask_owner(home)
    phone.status = 503
    send_at(home, "08:00")
    assert "the last brief was not sent by json" in " ".join(lifelog.attempt("doctor").output.split())
    phone.status = 200
    assert [send_at(home, at) for at in ("08:01", "08:03", "09:00")] == [0, 1, 0]
    assert (len(phone.received), len(screen())) == (1, 1)


def test_a_meeting_with_history_is_announced_once_and_again_if_it_moves(home, phone, materialize):
    save_settings(home.config, morning_brief_at="off")
    ask_owner(home)
    materialize(home)
    import_calendar(
        home, event("Lunch", clock(home, 1, "12:00"), invited=["Lan"]), event("Gym", clock(home, 1, "12:05"))
    )
    assert [send_at(home, at, ahead=1) for at in ("11:44", "11:45", "11:55")] == [0, 1, 0]
    assert phone.received[0][0] == "A brief for your 12:00 meeting is ready"
    import_calendar(home, event("Lunch", clock(home, 1, "13:00"), "SEQUENCE:1", invited=["Lan"]))
    assert [send_at(home, at, ahead=1) for at in ("14:00", "13:02")] == [0, 1]


def test_system_lists_the_service_and_not_its_url(home, phone, client):
    system = client.get("/api/system")
    assert list(system.json()["sent_outside"].values()) == ["json, by Apprise"]
    assert "secret-topic" not in system.text


@pytest.mark.slow
def test_up_sends_a_meetings_brief_whose_link_opens(home, phone, materialize):
    save_settings(home.config, morning_brief_at="off", quiet_hours="off", meeting_brief_minutes=120)
    ask_owner(home)
    import_calendar(home, event("Lunch", now().astimezone(home.zone) + timedelta(hours=1), invited=["Lan"]))
    materialize(home)
    with running(home, "up", "--ui-port", free_port()) as server:
        ((_, link),) = eventually(lambda: phone.received)
        assert link.startswith(str(server.base_url))
        assert server.get(link).is_success
        assert "clinic" in server.get("/api/brief", params={"about": link.rpartition("/")[2]}).text
