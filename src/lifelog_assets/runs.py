"""Which runs are alive. Dagster leaves a killed run STARTED for ever, so each live one holds a lock."""

import time
from collections.abc import Iterator
from pathlib import Path

import dagster as dg
from filelock import Timeout

from lifelog_assets.owner import current_home
from lifelog_resources.home import Home

_STATUS = dg.DagsterRunStatus
_UNFINISHED = [_STATUS.QUEUED, _STATUS.NOT_STARTED, _STATUS.STARTING, _STATUS.STARTED, _STATUS.CANCELING]
# A run takes its lock just after it starts, and a busy laptop can take long to start one.
_GRACE_SECONDS = {_STATUS.STARTED: 20, _STATUS.CANCELING: 20, _STATUS.STARTING: 180, _STATUS.NOT_STARTED: 180}


@dg.resource(description="The owner's home folder, and the stores in it.")
def home_resource(context: dg.InitResourceContext) -> Iterator[Home]:
    lock = current_home().lock(f"runs/{context.run.run_id if context.run else None}")
    try:
        with lock:
            yield current_home()
    finally:
        Path(lock.lock_file).unlink(missing_ok=True)


def _holds_its_lock(run_id: str) -> bool:
    lock = current_home().lock(f"runs/{run_id}")
    try:
        with lock.acquire(timeout=0):
            Path(lock.lock_file).unlink(missing_ok=True)
    except Timeout:
        return True
    return False


def live_runs(instance: dg.DagsterInstance, grace: bool = True) -> list[dg.DagsterRun]:
    """The runs that wait or work. Those whose process is gone are marked as failed; their days are still pending."""
    live = []
    for record in instance.get_run_records(dg.RunsFilter(statuses=_UNFINISHED)):
        run, age = record.dagster_run, time.time() - record.update_timestamp.timestamp()
        if run.status == _STATUS.QUEUED or (grace and age < _GRACE_SECONDS[run.status]) or _holds_its_lock(run.run_id):
            live.append(run)
        elif (latest := instance.get_run_by_id(run.run_id)) and not latest.is_finished:
            instance.report_run_failed(latest, "Its process is gone. What it left undone is still pending.")
    return live
