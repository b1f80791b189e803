import click

from lifelog_app.output import answer, json_option

week_option = click.option("--week", is_flag=True, help="The week, Monday to Sunday, that holds the date.")


@click.command("summary")
@click.argument("day", metavar="[DATE]", default="yesterday")
@week_option
@click.option("--detail", is_flag=True, help="List every episode, with more of its lines.")
@json_option
def command(day: str, week: bool, detail: bool, as_json: bool) -> None:
    """Print the journal of a day (yesterday) or of its week."""
    from lifelog_core.days import parse_day
    from lifelog_recall.summary import summary
    from lifelog_resources.home import Home

    home = Home()
    answer(summary(home, parse_day(day, home.zone), "week" if week else "day", detail), as_json)
