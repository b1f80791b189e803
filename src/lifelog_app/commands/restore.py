from pathlib import Path

import click

from lifelog_app.output import note


@click.command("restore")
@click.argument("folder", metavar="SOURCE", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--no-sync", is_flag=True, help="Leave its days pending.")
def command(folder: Path, no_sync: bool) -> None:
    """Fill an empty home from a backup, then sync."""
    from lifelog_app.syncing import sync_or_fail
    from lifelog_core.errors import LifelogError
    from lifelog_ingest.keeping.backup import restore
    from lifelog_resources.home import Home

    home = Home()
    with home.stopped("a restore"):
        copied = restore(home, folder)
    note(f"Restored: {copied}.")
    if not no_sync:
        sync_or_fail(Home())
    if copied.damaged:
        raise LifelogError(f"{len(copied.damaged)} raw files in the backup are damaged: `lifelog check` names them.")
