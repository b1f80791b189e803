import click

from lifelog_app.output import answer, json_option


@click.command("ask")
@click.argument("question", nargs=-1, required=True)
@json_option
def command(question: tuple[str, ...], as_json: bool) -> None:
    """Answer a question in English or Vietnamese, and give the evidence."""
    from lifelog_recall.ask import ask
    from lifelog_resources.home import Home

    answer(ask(Home(), " ".join(question)), as_json)
