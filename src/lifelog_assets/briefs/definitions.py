"""The job that sends briefs, with the schedule for the morning and the sensor for meetings."""

from collections.abc import Iterator
from datetime import time

import dagster as dg

from lifelog_assets.briefs.due import due_briefs
from lifelog_assets.partitions import current_home
from lifelog_assets.runs import NO_WRITER_TAG, SLOT_TAG, live_runs
from lifelog_core.days import now
from lifelog_core.ids import digest

_JOB = "briefs"
_RETRY_SECONDS = 300
"""A run that fails is not asked for again sooner."""
_RUNNING = dg.DefaultSensorStatus.RUNNING


@dg.op(required_resource_keys={"home"})
def send_briefs(context: dg.OpExecutionContext) -> None:
    from lifelog_assets.briefs.sending import send_due_briefs  # The daemon need not hold all of search in memory.

    context.log.info(f"{send_due_briefs(context.resources.home, now())} briefs were sent")


@dg.job(
    name=_JOB,
    description="Sends the briefs that are due, each once.",
    executor_def=dg.in_process_executor,
    tags={NO_WRITER_TAG: "true", SLOT_TAG: _JOB},
)
def briefs_job() -> None:
    send_briefs()


def _requests(instance: dg.DagsterInstance) -> Iterator[dg.RunRequest]:
    due = due_briefs(current_home(), moment := now())
    if due and not any(run.job_name == _JOB for run in live_runs(instance)):
        yield dg.RunRequest(digest([brief.key for brief in due], moment.timestamp() // _RETRY_SECONDS))


def _morning_schedule() -> dg.ScheduleDefinition:
    home = current_home()
    is_on = home.settings.morning_brief_at != "off"
    clock = time.fromisoformat(home.settings.morning_brief_at) if is_on else time()
    return dg.ScheduleDefinition(
        "morning_brief",
        description="Asks for the morning brief at `morning_brief_at`.",
        job=briefs_job,
        cron_schedule=f"{clock.minute} {clock.hour} * * *",
        execution_timezone=home.zone.key,
        execution_fn=lambda context: list(_requests(context.instance)),
        default_status=dg.DefaultScheduleStatus.RUNNING if is_on else dg.DefaultScheduleStatus.STOPPED,
    )


@dg.sensor(job=briefs_job, minimum_interval_seconds=60, default_status=_RUNNING)
def brief_sensor(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
    """Asks for a run before each meeting, and for a morning brief that sleep or quiet hours have held up."""
    yield from _requests(context.instance)


defs = dg.Definitions(jobs=[briefs_job], schedules=[_morning_schedule()], sensors=[brief_sensor])
