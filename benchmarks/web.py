"""How soon each view is usable with a year of data, and how scrolling goes: `uv run python benchmarks/web.py`."""

import shutil
import time
from itertools import chain

from playwright.sync_api import sync_playwright
from scale import LAST, computer
from scenery import TOKEN, Scene, chat, message

SCROLL = """async () => {
  const frames = [];
  for (let n = 0, last = performance.now(); n < 200; n++) {
    scrollBy(0, 120);
    await new Promise(requestAnimationFrame);
    frames.push(-last + (last = performance.now()));
  }
  return frames.sort((a, b) => a - b);
}"""


def main() -> None:
    scene = Scene()
    long = (
        message(f"long{n}", f"{LAST}T23:00:00", f"Line {n} of a long talk", f"Speaker {n % 3}", "Long")
        for n in range(2000)
    )
    scene.timed("import", scene.jsonl(chain(chat(365, 12, LAST), computer(365), long)))
    with scene.serving() as (http, _):
        for n in range(60):
            note = http.post("/api/notes", json={"text": f"# Note {n}\n\nAbout the garden."}).json()["id"]
    scene.timed("sync")
    with scene.serving("up") as (http, _), sync_playwright() as playwright:
        time.sleep(30)  # Dagster starts on the same cores.
        episode = http.get("/api/episodes", params={"until": str(LAST)}).json()["episodes"][0]["episode_id"]
        views = {
            f"/day/{LAST}": ".ribbon",
            f"/day/{LAST}?period=week": ".journal .lead",
            f"/day/{LAST}?period=month": ".journal .lead",
            f"/year/{LAST}": ".shade-4",
            "/": ".morning > :is(h3, p)",
            "/commitments": "main .card",
            "/history": "main li",
            "/settings": "main input",
            "/conversations": ".episode-row",
            "/search?q=dentist": "mark",
            "/people": ".avatar",
            "/people/Lan": ".listed",
            f"/time?period=year&date={LAST}": ".totals",
            f"/notes/{note}": ".ProseMirror",
            "/graph": ".edge",
            "/system": ".finding",
            f"/episode/{episode}": "#turn-2000",
        }
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(base_url=str(http.base_url))
        page.request.post("/api/session", headers={"Authorization": f"Bearer {TOKEN}"})
        for address, sign in views.items():
            taken = []
            for _ in range(4):
                started = time.perf_counter()
                page.goto(address, wait_until="commit")
                page.wait_for_function("sign => document.querySelector(sign)", arg=sign, polling=10)
                taken.append(time.perf_counter() - started)
            print(f"{address:42} first {taken[0]:.2f} s, then {sorted(taken[1:])[1]:.2f} s")
        frames = page.evaluate(SCROLL)
        print(f"Scrolling 2,000 turns: a frame takes {frames[100]:.0f} ms, and {frames[190]:.0f} ms at p95")


if __name__ == "__main__":
    main()
