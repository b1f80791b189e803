import click

from lifelog_app.output import json_option, print_json, say


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Print what is stored, which days are pending, and what failed."""
    from lifelog_recall.status import status
    from lifelog_resources.home import Home

    found = status(Home())
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        say(found.text)
