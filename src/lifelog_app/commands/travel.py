import click

from lifelog_app.output import answer, json_option


@click.command("travel")
@click.argument("zone", nargs=-1)
@click.option("--since", metavar="DATE", help="The first day. Else now.")
@click.option("--until", metavar="DATE", help="The last day. Else the one that --since names, or tomorrow.")
@click.option("--remove", is_flag=True, help="Take back what you said of the days from --since to --until.")
@json_option
def command(zone: tuple[str, ...], since: str | None, until: str | None, remove: bool, as_json: bool) -> None:
    """List your stays in other time zones, or say that you are in ZONE, such as Asia/Tokyo, UTC-8 or home."""
    from lifelog_ingest.edits.travel import declare_trip, take_back_trips
    from lifelog_recall.travel import trips
    from lifelog_resources.home import Home

    home = Home()
    if remove and (zone or not since):
        raise click.UsageError("--remove takes --since, and no zone")
    if remove and since:
        since, until = map(str, take_back_trips(home, since, until))
    elif zone:
        since, until = map(str, declare_trip(home, " ".join(zone), since, until))
    answer(trips(home, since, until), as_json)
