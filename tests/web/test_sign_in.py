import hmac
import io
import re
import time
import wave
from pathlib import Path

import numpy as np
import pytest
from sounds import tone
from talking import quiet, record

import lifelog_app.web
from lifelog_app.web import sign_in
from lifelog_ingest.importers import Options
from lifelog_ingest.importing import import_file
from lifelog_resources.audio_files.decoding import RATE

STATIC = Path(lifelog_app.web.__file__).with_name("static")


@pytest.fixture
def stranger(client):
    del client.headers["Authorization"]
    return client


def test_link_sets_a_guarded_cookie_that_is_not_the_token(home, stranger):
    reply = stranger.get(sign_in.sign_in_link(home, ""), follow_redirects=False)
    cookie = reply.headers["set-cookie"]
    assert ("HttpOnly" in cookie, "SameSite=strict" in cookie, home.token in cookie) == (True, True, False)
    assert stranger.get("/api/session").json()["empty"]
    note = {"text": "hello"}
    assert stranger.post("/api/notes", json=note).status_code == 403
    assert (
        stranger.post("/api/notes", json=note, headers={"X-Lifelog": "1", "Origin": "http://localhost:9"}).status_code
        == 403
    )
    assert stranger.get("/api/session", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert stranger.post("/api/notes", json=note, headers={"X-Lifelog": "1"}).status_code == 201


def test_old_or_altered_link_signs_no_one_in(home, stranger, monkeypatch):
    link, later = sign_in.sign_in_link(home, ""), time.time() + 8 * 86400
    for wrong in (
        link[:-1],
        link.replace("=1", "=2"),
        "/sign-in?key=²",
        f"/sign-in?key={sign_in.new_key(home, 'cookie')}",
    ):
        stranger.get(wrong)
    with monkeypatch.context() as patched:
        patched.setattr(sign_in.time, "time", lambda: later)
        stranger.get(link)
    assert not stranger.cookies


def test_sign_out_ends_that_session_and_the_owner_can_end_all(home, stranger):
    def new_session():
        stranger.get(sign_in.sign_in_link(home, ""))
        cookie = f"{sign_in.cookie_name(home)}={stranger.cookies[sign_in.cookie_name(home)]}"
        stranger.cookies.clear()
        return {"Cookie": cookie, "X-Lifelog": "1"}

    def admitted(*sessions):
        return [stranger.get("/api/session", headers=session).is_success for session in sessions]

    laptop, phone, tablet, link = new_session(), new_session(), new_session(), sign_in.sign_in_link(home, "")
    stranger.delete("/api/session", headers=laptop)
    assert admitted(laptop, phone, tablet) == [False, True, True]
    stranger.delete("/api/sessions", headers=phone)
    stranger.get(link)
    assert not stranger.cookies
    assert admitted(laptop, phone, tablet, new_session()) == [False, False, False, True]


def test_cookie_of_the_first_release_works_until_it_is_signed_out(home, stranger):
    expires = int(time.time()) + 86400
    signature = hmac.new(home.token.encode(), f"cookie {expires}".encode(), "sha256").hexdigest()[:40]
    session = {"Cookie": f"{sign_in.cookie_name(home)}={expires}.{signature}", "X-Lifelog": "1"}
    assert [stranger.delete("/api/session", headers=session).status_code for _ in range(2)] == [204, 401]


def test_only_the_apps_own_files_are_open(stranger):
    paths = stranger.app.openapi()["paths"]
    for path, methods in paths.items():
        for method in methods if path != "/health" else ():
            assert stranger.request(method, re.sub(r"\{.*?\}", "1", path)).status_code == 401, path
    policy = stranger.get("/notes/abc").headers["Content-Security-Policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy) == (True, False)
    assert stranger.get("/app/%2e%2e/pages.py").status_code == 404


def samples_of(reply):
    with wave.open(io.BytesIO(reply.content)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2")


def test_audio_is_served_from_the_second_asked_for(home, client):
    chunk = record(home, "2026-03-02T09:00:00", np.concatenate([quiet(21), np.full(RATE, 0.5), quiet(9)]))
    heard = samples_of(client.get(f"/api/audio/{chunk}", params={"start": 20, "seconds": 5}))
    assert (len(heard), int(np.argmax(heard > 1000)) / RATE) == (5 * RATE, pytest.approx(1, abs=0.15))


@pytest.mark.parametrize("suffix", ["aac", "m4a", "mp3", "webm", "opus"])
def test_any_format_can_be_played_from_its_middle(home, client, tmp_path, suffix):
    (chunk,) = import_file(home, tone(tmp_path / f"a.{suffix}", seconds=20), Options(home.zone)).chunk_ids
    assert len(samples_of(client.get(f"/api/audio/{chunk}", params={"start": 15}))) / RATE == pytest.approx(5, abs=0.3)
