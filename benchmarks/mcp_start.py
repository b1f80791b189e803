"""How long `lifelog mcp` takes from its start to its answer to `initialize`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}


def seconds(home: str) -> float:
    started, command = time.perf_counter(), [Path(sys.executable).with_name("lifelog"), "mcp"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | {"LIFELOG_HOME": home}, text=True, **pipes) as server:
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}
        print(json.dumps(request), file=server.stdin, flush=True)
        assert "result" in json.loads(server.stdout.readline())
        return time.perf_counter() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        times = [seconds(folder) for _ in range(7)]
    print(f"initialize: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
