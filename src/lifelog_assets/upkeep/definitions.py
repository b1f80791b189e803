"""The jobs that keep the home in order, and their sensor."""

import json
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import dagster as dg

from lifelog_assets.partitions import current_home
from lifelog_assets.runs import NO_WRITER_TAG, SLOT_TAG, queued_slots
from lifelog_assets.speech.power_saving import models_must_wait
from lifelog_assets.upkeep.retention import prune, shrink_audio
from lifelog_core.days import now
from lifelog_ingest.recurrences import extend_series
from lifelog_maintenance.backup import back_up, last_backup
from lifelog_maintenance.forgetting.operations import enforce_never_keep
from lifelog_maintenance.forgetting.sweep import earlier_runs, finish_forgetting, unfinished
from lifelog_resources.decisions.never_keep import NeverKeep
from lifelog_resources.home import Home

_SETTLING_SECONDS = 600


@dg.op(required_resource_keys={"home"})
def erase(context: dg.OpExecutionContext) -> None:
    finish_forgetting(context.resources.home)
    context.log.info(f"{enforce_never_keep(context.resources.home)} episodes were on the never-keep list")


@dg.op(required_resource_keys={"home"})
def tidy(context: dg.OpExecutionContext) -> None:
    extend_series(context.resources.home)
    prune(context.resources.home, context.instance)
    if not models_must_wait(context.resources.home):
        context.log.info(f"Shrinking old audio saved {shrink_audio(context.resources.home):,} bytes")


@dg.op(required_resource_keys={"home"})
def copy_away(context: dg.OpExecutionContext) -> None:
    home: Home = context.resources.home
    context.log.info(str(back_up(home, Path(home.settings.backup_to or ""))))


def _job(name: str, op: dg.OpDefinition, description: str) -> dg.JobDefinition:
    tags = {NO_WRITER_TAG: "true", SLOT_TAG: name}

    @dg.job(name=name, description=description, executor_def=dg.in_process_executor, tags=tags)
    def job() -> None:
        op()

    return job


JOBS = [
    _job("forgetting", erase, "Finishes a forgetting that was cut short, and applies the never-keep list."),
    _job("retention", tidy, "Extends recurring events, shrinks old audio, and prunes the inbox and the run history."),
    _job("backup", copy_away, "Backs up to the folder in `backup_to`."),
]


def _due_jobs(home: Home, ran_at: dict[str, float], episodes_changed: bool) -> Iterator[str]:
    def not_run_for(job: str, seconds: float) -> bool:
        return abs(time.time() - ran_at.get(job, 0)) >= seconds

    if (unfinished(home) and not earlier_runs(home)) or (episodes_changed and any(NeverKeep(home).episodes())):
        yield "forgetting"
    if not_run_for("retention", 86400) and not_run_for("first tick", _SETTLING_SECONDS):
        yield "retention"
    last = last_backup(home)
    is_backup_old = not last or now() - last[0] > timedelta(1)
    if home.settings.backup_to and is_backup_old and not_run_for("backup", 3600):
        yield "backup"


@dg.sensor(jobs=JOBS, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def upkeep_sensor(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
    """Starts forgetting when due, and retention and the backup daily. A laptop would sleep through a schedule."""
    home = current_home()
    cursor = {"first tick": time.time()} | json.loads(context.cursor or "{}")
    made_at = max(home.stamps.last_made(asset) for asset in ("voices", "episodes"))
    due = list(_due_jobs(home, cursor, made_at != cursor.get("looked at")))
    # Asked at every tick, since it also clears killed runs, which would block the queue.
    for job in set(due) - queued_slots(context.instance):
        cursor[job] = time.time()
        yield dg.RunRequest(job_name=job)
    context.update_cursor(json.dumps(cursor | {"looked at": 0 if "forgetting" in due else made_at}))


defs = dg.Definitions(jobs=JOBS, sensors=[upkeep_sensor])
