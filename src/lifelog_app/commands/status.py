import click

from lifelog_app.output import answer, json_option


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Print what is stored, which days are pending, and what failed."""
    from lifelog_recall.status import status
    from lifelog_resources.home import Home

    answer(status(Home()), as_json)
