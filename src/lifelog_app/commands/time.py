import click

from lifelog_app.output import answer, json_option


@click.command("time")
@click.argument("day", metavar="[DATE]", default="today")
@click.option("--week", "period", flag_value="week", help="The week, Monday to Sunday, that holds the date.")
@click.option("--month", "period", flag_value="month", help="Its month.")
@click.option("--year", "period", flag_value="year", help="Its year.")
@json_option
def command(day: str, period: str | None, as_json: bool) -> None:
    """Print where the hours of a day (today), a week, a month (2026-03) or a year went, beside the period before."""
    import gc

    from lifelog_recall.time_use.report import report_on
    from lifelog_resources.home import Home

    gc.freeze()  # Else the collector walks all that was just imported, again and again: a fifth of the time.
    answer(report_on(Home(), day, period), as_json)  # type: ignore[arg-type]
