import click

from lifelog_app.output import json_option, print_json, say


@click.command("show")
@click.argument("episode_id", metavar="ID")
@json_option
def command(episode_id: str, as_json: bool) -> None:
    """Print an episode, turn by turn."""
    from lifelog_recall.episodes import episode
    from lifelog_resources.home import Home

    found = episode(Home(), episode_id)
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        say(found.text)
