import click

from lifelog_app.output import answer, json_option


@click.command("people")
@click.argument("name", nargs=-1, required=True)
@json_option
def command(name: tuple[str, ...], as_json: bool) -> None:
    """Print who a person is: episodes together, current facts and open commitments."""
    from lifelog_recall.graph.people import people
    from lifelog_resources.home import Home

    answer(people(Home(), " ".join(name)), as_json)
