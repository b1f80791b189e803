"""The jobs that sensors and `lifelog sync` both run."""

import dagster as dg

from lifelog_core.lineage import DAILY, WEEKLY_ASSETS
from lifelog_ingest.inbox import drain

daily_job = dg.define_asset_job(
    "days", dg.AssetSelection.assets(*DAILY), description="The assets of a stretch of days."
)

weekly_job = dg.define_asset_job("weeks", WEEKLY_ASSETS, description="The journals of a stretch of weeks.")

lifetime_job = dg.define_asset_job(
    "lifetime", dg.AssetSelection.tag("lifelog/span", "lifetime"), description="The assets that span all time."
)


@dg.op(required_resource_keys={"home"})
def take_in(context: dg.OpExecutionContext) -> None:
    reports = drain(context.resources.home).values()
    failed = sum(bool(report.failure) for report in reports)
    context.log.info(f"{len(reports)} files, {failed} unreadable, {sum(report.new for report in reports)} new items")


@dg.job(name="inbox", description="Takes in the inbox's finished files.", executor_def=dg.in_process_executor)
def inbox_job() -> None:
    take_in()
