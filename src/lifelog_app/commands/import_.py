from pathlib import Path

import click

from lifelog_app.commands.sync import yes_option

at_option = click.option(
    "--at", metavar="TIME", help="When the recording or transcript began. Recordings follow one another."
)


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@at_option
@click.option("--since", metavar="DATE", help="Leave out what is older.")
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
    help="How to read a date such as 02/03/26, if the file leaves it open.",
)
@click.option("--timezone", metavar="ZONE", help="Where the clock was, for times that give no offset. Else at home.")
@click.option("--me", multiple=True, metavar="NAME", help="Your own name or address in the export.")
@click.option("--dry-run", is_flag=True, help="Report what would be taken in, and store nothing.")
@click.option("--no-sync", is_flag=True, help="Store it, and leave its days pending.")
@yes_option
def command(
    paths: tuple[Path, ...],
    at: str | None,
    since: str | None,
    date_order: str | None,
    timezone: str | None,
    me: tuple[str, ...],
    dry_run: bool,
    no_sync: bool,
    yes: bool,
) -> None:
    """Take in files and folders of any known format, then sync."""
    from lifelog_app.file_import import import_paths
    from lifelog_core.dates.typed import first_day
    from lifelog_core.days import parse_time
    from lifelog_ingest.importers import Options
    from lifelog_resources.home import Home
    from lifelog_resources.towns import zone_of_place

    home = Home()
    zone = zone_of_place(timezone) if timezone else home.zone
    options = Options(
        zone,
        at=parse_time(at, zone) if at else None,
        since=first_day(since, home.zone) if since else None,
        dry_run=dry_run,
        date_order=date_order,
        me=me,
    )
    reports = import_paths(home, paths, options)
    if not (dry_run or no_sync) and any(report.read for report in reports):
        from lifelog_app.syncing import sync_or_fail

        sync_or_fail(home, yes=yes)
    if any(report.failure for report in reports):
        raise SystemExit(1)
