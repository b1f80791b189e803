"""The long commands that System has a button for. Each runs in a process of its own, and outlives a reload."""

import os
import subprocess
import sys
import tempfile
import threading
from typing import IO, Literal

from pydantic import BaseModel

from lifelog_core.errors import ConflictError
from lifelog_resources.home import Home

TaskName = Literal["models", "backup", "check", "sync", "paid_sync"]
_ARGUMENTS: dict[TaskName, list[str]] = {
    "models": ["models", "pull"],
    "backup": ["backup", "--"],
    "check": ["check", "--repair"],
    "sync": ["sync"],
    "paid_sync": ["sync", "--yes"],
}


class Task(BaseModel):
    name: TaskName
    state: Literal["running", "done", "failed"] = "running"
    lines: list[str] = []


def _lines_of(file: IO[str]) -> list[str]:
    file.seek(0)
    return [line.strip().removeprefix("Error: ") for line in file if line.strip()]


class UpkeepTasks:
    """Runs one at a time, and remembers the last. Get it with `home.shared`."""

    outlives_settings = True

    def __init__(self, home: Home) -> None:
        self._home, self._starting = home, threading.Lock()
        self.last: Task | None = None

    def start(self, name: TaskName, *arguments: str) -> Task:
        with self._starting:
            if self.last and self.last.state == "running":
                raise ConflictError("Another task is still running.")
            self.last = task = Task(name=name)
        threading.Thread(target=self._run, args=(task, arguments), daemon=True).start()
        return task

    def _run(self, task: Task, arguments: tuple[str, ...]) -> None:
        command = [sys.executable, "-m", "lifelog_app.child", "lifelog_app.cli", "main", *_ARGUMENTS[task.name]]
        environment = os.environ | {"LIFELOG_HOME": str(self._home.root)}
        try:
            # It ends when its standard input closes, so it never outlives the server.
            with (
                tempfile.TemporaryFile("w+", errors="replace") as output,
                tempfile.TemporaryFile("w+", errors="replace") as remarks,
                subprocess.Popen(
                    [*command, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=remarks,
                    env=environment,
                    start_new_session=True,
                ) as process,
            ):
                has_failed = process.wait() != 0
                results = _lines_of(output)
                task.lines = results + _lines_of(remarks) if has_failed or not results else results
        except OSError as error:
            has_failed, task.lines = True, [str(error)]
        task.state = "failed" if has_failed else "done"
