"""Kills and a full disk. For the long run: `KILLS=200 SEED=7 uv run pytest tests/keeping/test_faults.py -s`."""

import contextlib
import functools
import json
import os
import random
import resource
import subprocess
import sys
import threading
import time

import dagster as dg
import httpx
import psutil
import pytest
from needs import needs
from samples import message, post
from servers import LIFELOG, eventually, free_port, living, running
from sounds import tone
from traces import answers

from lifelog_assets.instance import open_instance
from lifelog_resources.home import Home

KILLS, SEED = int(os.environ.get("KILLS", 10)), int(os.environ.get("SEED", 1))
_RUNS, _DAEMONS = max(KILLS // 5, 3), max(KILLS // 16, 2)


def chat(dice, name, count):
    def one(n):
        ts = f"2026-03-{dice.randint(1, 9):02}T{dice.randrange(24):02}:{dice.randrange(60):02}"
        return message(f"{name}-{n}", ts, f"parcel {dice.randrange(50)}", *[dice.choice(["Lan", "Minh"])] * 2)

    return [one(n) for n in range(count)]


def upload(server, audio, name):
    metadata = json.dumps({"started_at": "2026-03-02T09:00:00", "client_id": name})
    return server.post("/chunks", files={"audio": ("a", audio + name.encode()), "metadata": (None, metadata)})


def assert_as_a_clean_run(home, lifelog, materialize, events):
    lifelog("sync")
    assert "All is well" in lifelog("check")
    with open_instance() as instance:
        assert [run.status for run in instance.get_runs() if not run.is_finished] == []
    post(clean := Home(home.root.with_name("clean")), *events)
    materialize(clean)
    assert answers(Home()) == answers(clean)


def test_killed_server_loses_and_doubles_nothing(home, lifelog, tmp_path):
    dice, audio = random.Random(SEED), tone(tmp_path / "a.wav", 0.2).read_bytes()
    events, chunks = [], []
    for kill in range(kills := KILLS - _RUNS - _DAEMONS):
        with running(home) as server, contextlib.suppress(httpx.TransportError):
            for n in range(10**6):
                if n == 1:  # So that something was acknowledged, however slow the machine.
                    threading.Timer(dice.uniform(0.02, 0.4), server.process.kill).start()
                server.post("/events", json=(batch := chat(dice, f"{kill}-{n}", 20))).raise_for_status()
                events += batch
                upload(server, audio, f"{kill}-{n}").raise_for_status()
                chunks.append(f"{kill}-{n}")
    with running(home) as server:
        assert {
            server.post("/events", json=events[at : at + 5000]).json()["new"] for at in range(0, len(events), 5000)
        } == {0}
        assert {upload(server, audio, name).status_code for name in chunks} == {200}
    # One request can be on the disk and not yet acknowledged at each kill.
    assert len(events) <= home.ledger.counts()[1] <= len(events) + 20 * kills
    assert "raw file" not in lifelog.attempt("check").stdout
    print(f"{kills} server kills; {len(events):,} events and {len(chunks):,} chunks acknowledged")


def test_killed_runs_end_as_one_clean_run(home, lifelog, materialize):
    dice, events, kills = random.Random(SEED), [], 0
    while kills < _RUNS:
        post(home, *(batch := chat(dice, f"b{len(events)}", 12)))
        events += batch
        before = home.stamps.version()
        with subprocess.Popen([LIFELOG, "sync"], stderr=subprocess.DEVNULL) as sync:
            # Counted in writes and not in seconds, so that a kill falls inside the work on any machine.
            writes = dice.randint(1, 60)
            while sync.poll() is None and home.stamps.version() - before < writes:
                time.sleep(0.005)
            time.sleep(dice.uniform(0, 0.03))
            kills += sync.poll() is None
            sync.kill()
    eventually(lambda: not _started_runs(home, lifelog), 90)
    assert_as_a_clean_run(home, lifelog, materialize, events)
    print(f"{kills} run kills")


def _started_runs(home, lifelog):
    lifelog("sync")
    with open_instance() as instance:
        return [run for run in instance.get_runs() if not run.is_finished]


def test_killed_daemon_and_sync_beside_it_end_as_one_clean_run(home, lifelog, materialize):
    dice, events = random.Random(SEED), []
    with running(home, "up", "--ui-port", free_port()) as server:

        def child(word):
            return next((one for one in server.process.children() if word in " ".join(_line(one))), None)

        for kill in range(_DAEMONS - 1):
            server.post("/events", json=(batch := chat(dice, f"b{kill}", 12))).raise_for_status()
            events += batch
            eventually(victim := functools.partial(child, "grpc" if kill % 3 == 2 else "_daemon"))
            time.sleep(dice.uniform(0, 14))
            with contextlib.suppress(psutil.NoSuchProcess):  # A code server may end by itself.
                eventually(victim).kill()
        server.post("/events", json=(batch := chat(dice, "last", 40))).raise_for_status()
        events += batch
        with open_instance() as instance:
            eventually(
                lambda: (
                    instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED]))
                    or not lifelog.json("status")["pending_days"]
                )
            )
        lifelog("sync")
        family = server.process.children(recursive=True)
        server.process.kill()
        eventually(lambda: not living(family))
    subprocess.run([sys.executable, "-m", "lifelog_app.dagster_start"], check=True)
    assert_as_a_clean_run(home, lifelog, materialize, events)
    print(f"{_DAEMONS} kills of the daemon, the code server or all of `up`")


def _line(process):
    with contextlib.suppress(psutil.Error):
        return process.cmdline()
    return []


def test_full_disk_refuses_cleanly_and_all_resumes(home, lifelog, materialize, tmp_path):
    needs(hasattr(psutil.Process, "rlimit"), "A running process's limits can be changed only on Linux")
    dice, events, statuses = random.Random(SEED), [], set()
    with running(home) as server:
        server.process.rlimit(resource.RLIMIT_FSIZE, (300_000, resource.RLIM_INFINITY))
        for n in range(30):
            reply = server.post("/events", json=(batch := chat(dice, f"b{n}", 10)))
            statuses.add(reply.status_code)
            events += batch if reply.is_success else []
        assert (statuses, upload(server, bytes(400_000), "big").status_code) == ({200, 503}, 503)
        server.process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        server.post("/events", json=(batch := chat(dice, "after", 10))).raise_for_status()
    assert (home.ledger.counts(), list(home.raw.folder.glob("*/*"))) == ((0, len(events) + 10), [])
    limit = (resource.RLIMIT_FSIZE, (60_000, 60_000))
    full = subprocess.run(
        [LIFELOG, "sync"], capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(*limit)
    )
    assert (full.returncode, "Traceback" in full.stderr) == (1, False), full.stderr
    subprocess.run([sys.executable, "-m", "lifelog_app.dagster_start"], check=True)
    assert_as_a_clean_run(home, lifelog, materialize, events + batch)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (lambda: b"[" * 10**6, 400),
        (lambda: b"[" + b"[]," * 10**7 + b"0]", 413),
        (lambda: b" " * (65 * 2**20), 413),
    ],
    ids=["deep", "wide", "large"],
)
def test_hostile_json_is_refused_in_little_memory(home, body, status):
    with running(home) as server:
        with contextlib.suppress(httpx.TransportError):  # The server may hang up before all of it is sent.
            assert server.post("/events", content=body()).status_code == status
        assert server.get("/health").is_success
        assert server.process.memory_info().rss < 2**30
