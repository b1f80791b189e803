import click

from lifelog_app.commands.sync import yes_option
from lifelog_app.output import note
from lifelog_core.plurals import counted


@click.command("reprocess")
@click.option("--from", "asset", metavar="ASSET", help="The first asset to make again. Else all of them.")
@click.option("--since", metavar="DATE", help="This day and all later ones.")
@click.option("--episode", metavar="ID", help="The day of this episode.")
@click.option("--all", "every_day", is_flag=True, help="Every day. After a change of time zone, cuts them again.")
@click.option("--backend", metavar="NAME", help="Switch to this speech back end, from `words` on.")
@yes_option
def command(
    asset: str | None, since: str | None, episode: str | None, every_day: bool, backend: str | None, yes: bool
) -> None:
    """Make an asset again, and all that is made from it. Model work whose input is unchanged comes from the memo."""
    if sum(map(bool, (since, episode, every_day))) != 1:
        raise click.UsageError("Give one of --since, --episode and --all.")
    from datetime import date

    from lifelog_app.cloud_consent import switch_backend
    from lifelog_app.syncing import sync_or_fail
    from lifelog_core.dates.typed import first_day
    from lifelog_maintenance.reprocess import assets_from, cut_days_again, reprocess
    from lifelog_recall.episodes import episode as episode_by_id
    from lifelog_resources.home import Home

    assets = assets_from(asset or (backend and "words"))
    home = Home(zone_may_differ=every_day)
    first, last = first_day(since, home.zone) if since else date.min, date.max
    if episode:
        first = last = date.fromisoformat(episode_by_id(home, episode).started_at[:10])
    if backend:
        switch_backend(home, backend)
    if home.settings.timezone not in (None, home.zone.key):
        home = cut_days_again(home)
    days = reprocess(home, assets, first, last)
    sync_or_fail(home, yes=yes)
    note(f"Made again from {assets[0]}: {counted(days, 'day')}.")
