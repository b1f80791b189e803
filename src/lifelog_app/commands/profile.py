import click

from lifelog_app.output import answer, json_option


@click.command("profile")
@click.argument("section", required=False)
@json_option
def command(section: str | None, as_json: bool) -> None:
    """Print the portrait, or one of: patterns, people, projects, interests, background, skills, decisions."""
    from lifelog_recall.graph.profile import profile
    from lifelog_resources.home import Home

    answer(profile(Home(), section), as_json)
