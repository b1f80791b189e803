from collections.abc import Callable

import click

from lifelog_app.output import note, say


@click.group("models")
def command() -> None:
    """The models that run on this machine."""


@command.command()
def pull() -> None:
    """Download and convert every model that the settings name, so that later work needs no network."""
    from lifelog_core.errors import LifelogError
    from lifelog_resources import speech
    from lifelog_resources.home import Home
    from lifelog_resources.models.embedder import embedder
    from lifelog_resources.models.reranker import Reranker, reranker_name
    from lifelog_resources.models.siglip import Siglip
    from lifelog_resources.pictures import picture_model_name

    home, failed = Home(), False

    def pull_speech() -> None:
        for line in speech.pull(home):
            note(line)

    steps: dict[str, Callable[[], object]] = {
        "Embedding": lambda: embedder(home),
        "Reranking": lambda: Reranker(home),
        "Pictures": lambda: Siglip(picture_model_name(home)),
        "Speech": pull_speech,
    }
    if not reranker_name(home):
        del steps["Reranking"]
    if not picture_model_name(home):
        del steps["Pictures"]
    for name, fetch in steps.items():
        try:
            fetch()
            say(f"{name}: ready")
        except LifelogError as error:
            note(f"{name}: {error}")
            failed = True
    if failed:
        raise click.ClickException("Not every model is ready.")
