import click

from lifelog_app.output import answer, json_option


@click.command("agenda")
@click.argument("start", metavar="[DATE]", nargs=-1)
@click.option("--days", type=int, help="How many days. Else seven, or those of a period such as `next month`.")
@json_option
def command(start: tuple[str, ...], days: int | None, as_json: bool) -> None:
    """List the coming days: calendar events, commitments that fall due, and birthdays."""
    from lifelog_recall.agenda import agenda
    from lifelog_resources.home import Home

    answer(agenda(Home(), " ".join(start), days), as_json)
