import click

from lifelog_app.commands.sync import yes_option
from lifelog_app.output import json_option, print_json, say


@click.command("retime")
@click.argument("episode")
@click.argument("time")
@click.option("--no-sync", is_flag=True, help="Change it, and leave its days pending.")
@json_option
@yes_option
def command(episode: str, time: str, no_sync: bool, as_json: bool, yes: bool) -> None:
    """Say when a recording began, then sync. EPISODE is a conversation's id, or one chunk's."""
    from lifelog_app.syncing import sync_or_fail
    from lifelog_ingest.edits.recordings import retime
    from lifelog_resources.home import Home

    home = Home()
    retimed = retime(home, episode, time)
    if as_json:
        print_json(retimed.model_dump(mode="json"))
    else:
        say("\n".join(f"{recording.id} now begins at {recording.started_at}." for recording in retimed.recordings))
    if not no_sync:
        sync_or_fail(home, yes=yes)
