"""The sensors on watched folders, on Claude Code's sessions and on git, and their jobs."""

import time
from collections.abc import Iterator

import dagster as dg

from lifelog_assets.partitions import current_home
from lifelog_assets.runs import SLOT_TAG, live_runs, queued_slots
from lifelog_core.ids import digest
from lifelog_ingest.watching import catch_up, folders, news

_RETRY_SECONDS = 600


@dg.op(required_resource_keys={"home"})
def read_watched(context: dg.OpExecutionContext) -> None:
    reports = catch_up(context.resources.home)
    new, unreadable = sum(report.new for report in reports), sum(report.bad for report in reports)
    context.log.info(f"{new} new items, {unreadable} unreadable")


@dg.job(
    name="coding",
    description="Takes in new lines of sessions, and new commits.",
    executor_def=dg.in_process_executor,
    run_tags={SLOT_TAG: "coding"},
)
def coding_job() -> None:
    read_watched()


@dg.sensor(job=coding_job, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def coding_sensor(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
    """Starts a run when a listed project's session has grown, or a listed repository has a new commit."""
    if (found := news(current_home())) and coding_job.name not in queued_slots(context.instance):
        yield dg.RunRequest(digest(found, time.time() // _RETRY_SECONDS))


@dg.op(required_resource_keys={"home"})
def read_folders(context: dg.OpExecutionContext) -> None:
    reports = folders.take_in(context.resources.home)
    new, unreadable = sum(report.new for report in reports), sum(report.bad for report in reports)
    context.log.info(f"{new} new items, {unreadable} unreadable")


@dg.job(
    name="folders",
    description="Takes in what has changed in the watched folders.",
    executor_def=dg.in_process_executor,
    run_tags={SLOT_TAG: "folders"},
)
def folders_job() -> None:
    read_folders()


@dg.sensor(job=folders_job, minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def folder_sensor(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
    """Starts a run when a file in one of `watch_folders` is new, changed or gone."""
    is_running = any(run.job_name == folders_job.name for run in live_runs(context.instance))
    if not is_running and (found := folders.changes(current_home())):
        yield dg.RunRequest(digest(found, time.time() // _RETRY_SECONDS))


defs = dg.Definitions(jobs=[folders_job, coding_job], sensors=[folder_sensor, coding_sensor])
