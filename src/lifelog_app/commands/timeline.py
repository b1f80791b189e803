import click

from lifelog_app.output import answer, json_option


@click.command("timeline")
@click.argument("topic", nargs=-1, required=True)
@click.option("--since", metavar="DATE", help="The first day.")
@click.option("--until", metavar="DATE", help="The last day, included whole.")
@click.option("--limit", type=int, default=20, show_default=True, help="The most turns, and the most facts.")
@json_option
def command(topic: tuple[str, ...], since: str | None, until: str | None, limit: int, as_json: bool) -> None:
    """Print a topic's facts and passages, oldest first."""
    from lifelog_recall.graph.timeline import timeline
    from lifelog_resources.home import Home

    answer(timeline(Home(), " ".join(topic), since, until, limit), as_json)
