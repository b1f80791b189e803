import click

from lifelog_app.output import answer, json_option


@click.command("brief")
@click.argument("about", metavar="[MEETING OR NAME]", nargs=-1)
@click.option("--budget", default=1500, show_default=True, help="The most tokens that it may take.")
@json_option
def command(about: tuple[str, ...], budget: int, as_json: bool) -> None:
    """Print the morning brief, or what to know before a meeting or about a person."""
    from lifelog_recall.briefs import brief
    from lifelog_resources.home import Home

    answer(brief(Home(), " ".join(about), budget), as_json)
