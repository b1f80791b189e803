"""Search at one year or ten: latency over HTTP, memory, and the approximate index's recall against exact search.

    python benchmarks/search_scale.py build HOME --years 10
    python benchmarks/search_scale.py measure HOME

Words are drawn by Zipf's law, 10 million a year in turns of about 20. Embedding them would take hours, so vectors are
generated: each episode has a topic, near one of 2,000 themes, and each turn lies near its episode's topic.
Earlier years repeat the last one's text, with other vectors.
"""

import argparse
import contextlib
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import httpx
import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc

from lifelog_core.ids import item_id
from lifelog_core.records import Episode, Turn
from lifelog_resources.home import Home
from lifelog_resources.index.reader import IndexReader
from lifelog_resources.index.rows import WindowFilter, to_rows, vector_column
from lifelog_resources.index.windowing import windows_of
from lifelog_resources.index.windows import IndexWindow
from lifelog_resources.index.writer import IndexWriter
from lifelog_resources.models.embedder import unit

LAST_DAY = date(2025, 12, 31)
EPISODES_A_DAY, TURNS_AN_EPISODE, WIDTH = 20, 69, 384
PEOPLE = ["Lan", "Minh", "Ana", "Bo", "Mai", "Tuan", "Priya", "Omar", "Hoa", "Ivan", "Kim", "Noor"]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
WORDS = np.array([a + b + c for c in SYLLABLES[:22] for b in SYLLABLES for a in SYLLABLES], object)
SHARES = np.cumsum(1 / np.arange(1, len(WORDS) + 1))
_random = np.random.default_rng(0)
THEMES = unit(_random.normal(size=(2000, WIDTH)))
NOISE = unit(_random.normal(size=(50_000, WIDTH)))


def draw(random: np.random.Generator, count: int, commonest: int = 0) -> list[str]:
    return list(WORDS[np.searchsorted(SHARES, random.uniform(SHARES[commonest] - 1, SHARES[-1], count))])


def topic(random: np.random.Generator) -> np.ndarray:
    return unit(THEMES[random.integers(len(THEMES))] + 0.7 * NOISE[random.integers(len(NOISE))])


def day_windows(day: date, model: str) -> list[IndexWindow]:
    random, windows = np.random.default_rng(day.toordinal()), []
    for number in range(EPISODES_A_DAY):
        start = datetime(day.year, day.month, day.day, number, tzinfo=UTC)
        one = Episode(item_id(start, "x"), "chat" if number % 4 else "meeting", "generated", start, start, ())
        words, people = draw(random, TURNS_AN_EPISODE * 20), random.choice(PEOPLE, 2).tolist()
        turns = [
            Turn(one.id, n + 1, start + timedelta(seconds=20 * n), people[n % 2], " ".join(words[20 * n : 20 * n + 20]))
            for n in range(TURNS_AN_EPISODE)
        ]
        vectors = ((topic(random) + NOISE[random.integers(len(NOISE), size=len(turns))]) * 300).astype(np.int8)
        for bare in windows_of([one], turns):
            own = vectors[bare.turns[0].n - 1 : bare.turns[-1].n]
            about = bare.episode_id, bare.number, bare.kind, "", "", "", start, bare.turns
            windows.append(IndexWindow(*about, model, (1,) * len(own), own.tobytes()))
    return windows


def years_earlier(rows: pa.RecordBatch, years: int, column: str) -> pa.RecordBatch:
    """The same text in another year, with other vectors."""
    turns = pc.replace_substring(rows["turns"], f'"ts":"{LAST_DAY.year}', f'"ts":"{LAST_DAY.year - years}')
    days = (LAST_DAY - LAST_DAY.replace(year=LAST_DAY.year - years)).days
    centres = np.roll(rows[column].flatten().to_numpy().reshape(-1, WIDTH), years, axis=1)
    changed = {name: pc.subtract(rows[name], days * 86_400_000_000) for name in ("first", "last", "started_at")} | {
        "day": pc.subtract(rows["day"], days),
        "id": pc.binary_join_element_wise(str(years), rows["id"], ""),
        "turns": pc.replace_substring(turns, '"episode_id":"', f'"episode_id":"{years}'),
        column: pa.FixedSizeListArray.from_arrays(centres.ravel(), WIDTH),
    }
    return pa.record_batch([changed.get(name, rows[name]) for name in rows.schema.names], schema=rows.schema)


def build(home: Home, years: int) -> None:
    writer, model = IndexWriter(home), home.settings.embedding_model
    table = writer.table()
    if not table.count_rows():
        writer.replace_day(LAST_DAY, day_windows(LAST_DAY, model))
        days = [LAST_DAY - timedelta(days=back) for back in range(1, 365)]
        table.add(pa.concat_tables(to_rows(day, day_windows(day, model), table.schema) for day in days))
    year = table.search().where(f"day > {LAST_DAY.toordinal() - 365}").limit(None).to_arrow()
    for back in range(table.count_rows() // len(year), years):
        table.add(pa.Table.from_batches(years_earlier(rows, back, vector_column(model)) for rows in year.to_batches()))
    writer.compact(timedelta(0))
    for day in (LAST_DAY + timedelta(days=more) for more in (1, 2, 3)):  # As an index is just before it compacts.
        writer.replace_day(day, day_windows(day, model))
    print(f"{table.count_rows():,} windows, {table.stats()['total_bytes'] / 1e9:.1f} GB")


@contextlib.contextmanager
def served(home: Home) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(Path(sys.executable).with_name("lifelog")), "serve", "--port", str(port)]
    server = psutil.Popen(command, env=os.environ | {"LIFELOG_HOME": str(home.root)}, stdout=subprocess.DEVNULL)
    headers, waiting = {"Authorization": f"Bearer {home.token}"}, httpx.HTTPTransport(retries=8)
    try:
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, transport=waiting
        ) as client:
            yield client, server
    finally:
        server.terminate()


def measure(home: Home) -> None:
    random = np.random.default_rng(1)

    def some(count: int) -> str:
        return " ".join(draw(random, count, commonest=30))  # A question's function words are not searched for.

    shapes = {
        "question": lambda: (f"What did {random.choice(PEOPLE)} say about {some(4)}?", {}),
        "dated question": lambda: (f"What did {random.choice(PEOPLE)} say about {some(3)} in May?", {}),
        "two words": lambda: (some(2), {}),
        "phrase": lambda: (f'"{some(3)}"', {}),
        "filtered": lambda: (some(5), {"since": "2025-03-01", "until": "2025-03-07", "speaker": "Lan"}),
    }
    waits: dict[str, list[float]] = {name: [] for name in shapes}
    with served(home) as (client, server):
        for turn in range(43):
            for name, shape in shapes.items():
                query, filters = shape()
                started = time.perf_counter()
                assert client.get("/api/search", params={"q": query, "turns": 30, **filters}).json()["passages"]
                if turn >= 3:
                    waits[name].append(time.perf_counter() - started)
        memory = server.memory_info().rss
    for name, times in (waits | {"all": [wait for some in waits.values() for wait in some]}).items():
        median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{name:15} median {median * 1000:4.0f} ms, p95 {p95 * 1000:4.0f} ms")
    print(f"memory {memory / 1e9:.2f} GB")
    index, shares = home.shared(IndexReader).read(lambda index: index), []
    for _ in range(10):
        asked = home.settings.embedding_model, topic(random), WindowFilter(), 40
        shares.append(len(set(index.by_meaning(*asked)) & set(index.by_meaning(*asked, exact=True))) / 40)
    print(f"of the 40 nearest among {index.size:,} windows, the approximate index finds {statistics.mean(shares):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["build", "measure"])
    parser.add_argument("home", type=Path)
    parser.add_argument("--years", type=int, default=1)
    arguments = parser.parse_args()
    os.environ["LIFELOG_TIMEZONE"] = "UTC"
    if arguments.step == "build":
        build(Home(arguments.home), arguments.years)
    else:
        measure(Home(arguments.home))
