"""Sharing the machine with its owner."""

import os

import psutil

_NICENESS = 10


def cores() -> int:
    """How many threads the models may use."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, max(psutil.cpu_count(logical=False) or allowed, 2), 8)


def lower_priority() -> None:
    """Call before loading a model: on Linux a thread keeps the priority that it was started with."""
    if os.getpriority(os.PRIO_PROCESS, 0) < _NICENESS:
        os.setpriority(os.PRIO_PROCESS, 0, _NICENESS)


def on_battery() -> bool:
    battery = psutil.sensors_battery()
    return battery is not None and battery.power_plugged is False
