"""The desktop agent's idle cost under Xvfb, and what the shell hooks add to a prompt."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import lifelog_clients
from lifelog_clients.folder import Folder

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from desktops import scratch_desktop
from servers import LIFELOG, free_port

IDLE_SECONDS, COMMANDS = 60, 500


def cpu_seconds(process: psutil.Process) -> float:
    """With the programs that it ran."""
    return sum(process.cpu_times()[:4])


def idle_cost(scratch: Path) -> None:
    folder, port = Folder(scratch / "agent"), free_port()
    home = {"LIFELOG_HOME": str(scratch / "home"), "LIFELOG_TOKEN": "a-token-for-the-benchmark"}
    folder.link.write_text(f"http://127.0.0.1:{port}/phone/#token={home['LIFELOG_TOKEN']}")
    with scratch_desktop() as desktop:
        desktop.start(LIFELOG, "serve", "--port", port, env=home)
        desktop.open_window("Notes", "Garden")
        agent = desktop.start_agent(folder)
        time.sleep(15)
        before = cpu_seconds(agent)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(agent) - before) / IDLE_SECONDS
        print(f"agent: {share:.2%} of a core, {agent.memory_info().rss / 1e6:.0f} MB resident")


def seconds_of(shell: str, start_up: str, scratch: Path) -> float:
    (scratch / f".{shell}rc").write_text(start_up)
    env = {"HOME": str(scratch), "PATH": os.environ["PATH"]}
    typed = "".join(f"true {number}\n" for number in range(COMMANDS)).encode()
    began = time.perf_counter()
    subprocess.run([shell, "-i"], input=typed, env=env, capture_output=True, start_new_session=True, check=True)
    return time.perf_counter() - began


def hook_cost(shell: str, scratch: Path) -> None:
    hook = f"source '{Path(lifelog_clients.__file__).parent}/shell/lifelog.{shell}'"
    added = [seconds_of(shell, hook, scratch) - seconds_of(shell, "", scratch) for _ in range(3)]
    print(f"{shell}: {statistics.median(added) / COMMANDS * 1000:.2f} ms a prompt")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        hook_cost("zsh", Path(made))
        hook_cost("bash", Path(made))
        idle_cost(Path(made))
