import click

from lifelog_app.output import answer, json_option


@click.command("facts")
@click.argument("entity", nargs=-1, required=True)
@click.option("--as-of", metavar="DATE", help="The day. Else today.")
@json_option
def command(entity: tuple[str, ...], as_of: str | None, as_json: bool) -> None:
    """Print what held of a person, place, organisation, project or topic on a day."""
    from lifelog_recall.graph.facts import facts
    from lifelog_resources.home import Home

    answer(facts(Home(), " ".join(entity), as_of), as_json)
