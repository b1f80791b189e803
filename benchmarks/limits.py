"""How soon hostile input is refused, by a server and a command that may each map only 1 GB. Linux only."""

import contextlib
import http.client
import io
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path

from PIL import Image

LIFELOG = Path(sys.executable).with_name("lifelog")
TOKEN, CAP, MB = "a token for this benchmark alone", 2**30, 2**20
EVENT = b'{"uid":"a","source":"s","type":"t","ts":"2026-03-02T09:00","payload":{"a":%s}}'
CHAT = b'{"name":"a","id":1,"messages":[{"id":1,"date":"2026-03-02","from":"a","text":%s}]}'
FORM = b'--b\r\nContent-Disposition: form-data; name="%s"\r\n\r\n'


def capped() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))


def deep(levels: int) -> bytes:
    return b"[" * levels + b"]" * levels


def zipped(members: Iterable[tuple[str, Iterable[bytes]]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, blocks in members:
            with archive.open(name, "w") as member:
                member.writelines(blocks)
    return packed.getvalue()


def bomb(method: int = zipfile.ZIP_DEFLATED, megabytes: int = 1500) -> bytes:
    return zipped([("_chat.txt", repeat(b"a" * MB, megabytes))], method)


def lying_bomb() -> bytes:
    packed = bomb()
    return packed.replace((1500 * MB).to_bytes(4, "little"), (1000).to_bytes(4, "little"))


def wide_picture() -> bytes:
    Image.new("1", (30_000, 30_000)).save(packed := io.BytesIO(), "PNG")
    return packed.getvalue()


FILES: dict[str, Callable[[], bytes]] = {
    "a zip of 1.5 GB": bomb,
    "one that lies about its size": lying_bomb,
    "one in bzip2": lambda: bomb(zipfile.ZIP_BZIP2, 15),
    "one in another zip": lambda: zipped([("a.txt", [bomb()])]),
    "a zip of 200,000 files": lambda: zipped((f"{n}.txt", ()) for n in range(200_000)),
    "an export 10 million deep": lambda: CHAT % deep(10**7),
    "an export with a text of 200 MB": lambda: CHAT % (b'"' + b"a" * 200 * MB + b'"'),
    "an export with 20 million values in a message": lambda: CHAT % (b"[" + b"[]," * 20 * MB + b"0]"),
    "an event 1 million deep": lambda: EVENT % deep(10**6),
    "a line of 200 MB": lambda: EVENT % (b'"' + b"a" * 200 * MB + b'"'),
    "a picture of 900 million pixels": wide_picture,
}
# A route, the length that is declared or None, and the body.
REQUESTS: dict[str, tuple[str, int | None, Callable[[], Iterable[bytes]]]] = {
    "audio of 9 GB": ("/chunks", 9000 * MB, lambda: chain([FORM % b"audio"], repeat(bytes(MB)))),
    "endless metadata": ("/chunks", None, lambda: chain([FORM % b"metadata"], repeat(b"a" * MB))),
    "metadata 400,000 deep": (
        "/chunks",
        None,
        lambda: [FORM % b"audio", b"a\r\n", FORM % b"metadata", deep(400_000), b"\r\n--b--\r\n"],
    ),
    "a file of 9 GB": ("/api/uploads?name=a", 9000 * MB, lambda: repeat(bytes(MB))),
    "endless events": ("/events", None, lambda: repeat(b" " * MB)),
    "events 15 million deep": ("/events", None, lambda: [deep(15 * MB)]),
    "events 1 million deep": ("/events", None, lambda: [deep(MB)]),
    "10 million values": ("/events", None, lambda: [b"[" + b"[]," * 10 * MB + b"0]"]),
    "3 million events": ("/events", None, lambda: [b"[" + b"0," * 3 * MB + b"0]"]),
    "one event of 30 MB": ("/events", None, lambda: [b"[%s]" % EVENT % ('"😀' + "a" * 30 * MB + '"').encode()]),
    "one event of 3 million values": ("/events", None, lambda: [b"[%s]" % EVENT % (b"[" + b"0," * 3 * MB + b"0]")]),
    **{
        f"{what} to {route}": (route, None, body)
        for route in ("/api/notes", "/mcp")
        for what, body in {"an endless body": lambda: repeat(b" " * MB), "deep JSON": lambda: [deep(400_000)]}.items()
    },
}


def post(port: int, route: str, length: int | None, blocks: Iterable[bytes]) -> str:
    kind = "multipart/form-data; boundary=b" if route == "/chunks" else "application/json"
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": kind, "Connection": "close"}
    headers |= {"Accept": "application/json, text/event-stream"} | ({"Content-Length": str(length)} if length else {})
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as server:
        began = time.perf_counter()
        with contextlib.suppress(ConnectionError):  # It answers and hangs up before all is sent.
            server.request("POST", route, iter(blocks), headers)
        reply = server.getresponse()
        return f"{time.perf_counter() - began:.2f} s, {reply.status} {reply.read(130).decode(errors='replace')}"


@contextlib.contextmanager
def serving() -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([LIFELOG, "serve", "--port", str(port)], preexec_fn=capped, stdout=subprocess.DEVNULL) as one:
        try:
            while one.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield port
            status = Path(f"/proc/{one.pid}/status").read_text().splitlines()
            print("The server's peak:", *(" ".join(line.split()) for line in status if line[:5] in ("VmPea", "VmHWM")))
        finally:
            one.terminate()


def main(folder: Path) -> None:
    with serving() as port:
        for name, (route, length, body) in REQUESTS.items():
            print(f"{name}: {post(port, route, length, body())}")
        for name, made in FILES.items():
            (folder / "file").write_bytes(content := made())
            print(f"{name}, uploaded: {post(port, '/api/uploads?name=a', None, [content])}")
            began = time.perf_counter()
            command = [LIFELOG, "import", "--no-sync", "file"]
            done = subprocess.run(command, cwd=folder, preexec_fn=capped, capture_output=True, text=True, check=False)
            print(f"  imported: {time.perf_counter() - began:.2f} s, exit {done.returncode} {done.stderr[-90:]!r}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(LIFELOG_HOME=f"{scratch}/home", LIFELOG_TIMEZONE="UTC", LIFELOG_TOKEN=TOKEN)
        main(Path(scratch))
