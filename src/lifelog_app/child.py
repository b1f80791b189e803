"""A process that `up` starts: `python -m lifelog_app.child MODULE FUNCTION ARGS…`. It never outlives `up`."""

import importlib
import os
import signal
import sys
import threading


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)  # Returns when `up` is gone, even by SIGKILL.
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    _, module, function, *arguments = sys.argv
    sys.argv = [module, *arguments]
    threading.Thread(target=_end_with_parent, args=(os.dup(0),), daemon=True).start()
    getattr(importlib.import_module(module), function)()
