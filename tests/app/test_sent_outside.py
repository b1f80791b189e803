"""What System and `status` say is sent to outside services, against what a stand-in on loopback receives."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import psutil
import pytest
from PIL import Image
from samples import message, post
from talking import GARDEN, MARKET, quiet, record, say, talk

from lifelog_app.syncing import sync
from lifelog_assets.materializing import materialize
from lifelog_assets.speech.transcribing import Transcription
from lifelog_resources.catalog.pending import pending_days
from lifelog_resources.home import Home
from lifelog_resources.outside_services import ALL_TEXT, EPISODE_TEXT, IMAGES, QUESTIONS, SPEECH
from lifelog_resources.speech import tables
from lifelog_resources.speech.backend import chosen_backend
from lifelog_resources.speech.backlog import waiting_seconds
from lifelog_resources.storage.config_file import save_settings

pytestmark = pytest.mark.slow


class OpenAIHandler(BaseHTTPRequestHandler):
    """Transcriptions, embeddings and chat completions. It notes what each request held, and at which base it came."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        if self.path.endswith("/audio/transcriptions"):
            what, reply = SPEECH, {"text": "Water the plants."}
        elif self.path.endswith("/embeddings"):
            texts = json.loads(body)["input"]
            vectors = [{"object": "embedding", "index": at, "embedding": [0.6, 0.8]} for at in range(len(texts))]
            what, reply = ALL_TEXT, {"object": "list", "model": "m", "data": vectors, "usage": usage}
        else:
            answer = {"claims": [], "title": "Plans", "summary": "Plans.", "guesses": [], "text": "Plans."}
            content = json.dumps({**answer, "caption": "A red square", "sentences": []})
            choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
            reply = {"id": "c", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
            what = (
                IMAGES if b"data:image/" in body else QUESTIONS if b"Answer the `question` in" in body else EPISODE_TEXT
            )
        self.server.received.append((what, f"{self.server.url}/{self.path.split('/')[1]}"))
        self.server.on_request()
        data = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "stand-in")
    monkeypatch.setenv("LIFELOG_DIARIZER", "none")
    with ThreadingHTTPServer(("127.0.0.1", 0), OpenAIHandler) as server:
        server.url, server.received, server.on_request = f"http://127.0.0.1:{server.server_port}", [], lambda: None
        server.speech = {"asr_backend": "openai", "asr_api_base": f"{server.url}/speech"}
        server.llm = {"llm_model": "openai/stand-in", "llm_api_base": f"{server.url}/llm"}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_running_servers_list_is_what_the_stand_in_receives(home, stand_in, client, lifelog, tmp_path):
    embedding = {"embedding_model": "litellm:openai/stand-in", "embedding_api_base": f"{stand_in.url}/embedding"}
    all_on = {**stand_in.speech, **stand_in.llm, **embedding, "vision_model": "openai/eye"}
    for day, (settings, kinds) in enumerate([({}, 0), (stand_in.llm, 2), (all_on, 5), ({}, 0)], 2):
        save_settings(home.config, **{**dict.fromkeys(all_on), **settings})
        stand_in.received.clear()
        post(home, *(message(f"{day}-{n}", f"2026-03-0{day}T09:0{n}", f"{MARKET} {day}") for n in range(6)))
        if settings is all_on:
            record(home, "2026-03-04T10:00:00", talk(say(GARDEN)))
            Image.new("RGB", (400, 400), "red").save(picture := tmp_path / "2026-03-04 11.00.00.jpg")
            lifelog("import", picture)
        lifelog("sync")
        lifelog("ask", '"bought some apples"')
        listed = client.get("/api/system").json()["sent_outside"]
        assert (set(listed.items()), len(listed)) == (set(stand_in.received), kinds)


def test_run_stops_sending_when_the_setting_is_taken_out(home, stand_in):
    save_settings(home.config, **stand_in.llm)
    for day in range(2, 6):
        post(home, *(message(f"{day}-{n}", f"2026-03-0{day}T09:0{n}", f"{MARKET} {day}") for n in range(6)))
    stand_in.on_request = lambda: save_settings(home.config, **dict.fromkeys(stand_in.llm))
    sync(Home())
    assert len(stand_in.received) == 1


def test_server_goes_on_with_broken_settings_and_says_so(home, client):
    home.config.write_text("llm_modle = 'x'\n")
    assert client.post("/events", json=[message("a", "2026-03-02T09:00", "one")]).is_success
    findings = {finding["name"]: finding for finding in client.get("/api/system").json()["findings"]}
    assert (findings["settings"]["level"], "llm_model" in findings["settings"]["message"]) == ("fail", True)


def test_backlog_counts_the_whole_day_after_a_change_of_back_end(home, stand_in, lifelog):
    record(home, "2026-03-02T09:00:00", quiet(100))
    lifelog("sync")
    save_settings(home.config, **stand_in.speech)
    record(home, "2026-03-02T12:00:00", quiet(10))
    assert waiting_seconds(Home(), pending_days(Home())) == pytest.approx(110, abs=1)
    lifelog("sync")
    record(home, "2026-03-02T15:00:00", quiet(20))
    assert waiting_seconds(Home(), pending_days(Home())) == pytest.approx(20, abs=1)


def test_web_apps_sync_waits_for_mains_and_two_runs_pay_once(home, stand_in, lifelog, monkeypatch):
    save_settings(home.config, **stand_in.speech)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: SimpleNamespace(power_plugged=False))
    record(home, "2026-03-02T09:00:00", talk(say(GARDEN)))
    post(home, message("a", "2026-03-03T09:00", "Text needs no speech model"))
    lifelog("sync", "--unattended")
    day = date(2026, 3, 2)
    assert (stand_in.received, [pending.day for pending in pending_days(Home())]) == ([], [day])

    lifelog("sync")
    assert len(stand_in.received) == 1
    home.memo.drop(home.memo.keys_from(chunk.chunk_id for chunk in home.days.read(tables.SPEECH, day)))

    def run(own_home):
        transcription = Transcription(own_home, own_home.shared(chosen_backend))
        materialize(own_home, tables.WORDS, [day], lambda _: transcription.words(home.days.read(tables.SPEECH, day)))

    with ThreadPoolExecutor() as pool:
        list(pool.map(run, [Home(), Home()]))
    assert len(stand_in.received) == 2
