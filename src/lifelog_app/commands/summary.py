import click

from lifelog_app.output import answer, json_option

week_option = click.option("--week", is_flag=True, help="The week, Monday to Sunday, that holds the date.")
month_option = click.option("--month", is_flag=True, help="The month that holds the date.")


def chosen_period(week: bool, month: bool) -> str:
    if week and month:
        raise click.UsageError("Give --week or --month, not both")
    return "week" if week else "month" if month else "day"


@click.command("summary")
@click.argument("day", metavar="[DATE]", default="yesterday")
@week_option
@month_option
@click.option("--detail", is_flag=True, help="List every episode, with more of its lines.")
@json_option
def command(day: str, week: bool, month: bool, detail: bool, as_json: bool) -> None:
    """Print the journal of a day (yesterday), or of its week or month."""
    from lifelog_recall.summary import summary_of
    from lifelog_resources.home import Home

    home = Home()
    answer(summary_of(home, day, chosen_period(week, month), detail), as_json)
