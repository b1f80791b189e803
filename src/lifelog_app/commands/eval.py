import sys
from pathlib import Path

import click

from lifelog_app.output import json_option, print_json, say


@click.command("eval")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--turns", multiple=True, default=(10, 30), show_default=True, help="A budget to score. Repeatable.")
@json_option
def command(file: Path, turns: tuple[int, ...], as_json: bool) -> None:
    """Score search on your own questions.

    Each line of FILE is {"question": TEXT, "evidence": [...]}. Each piece of evidence is an event's uid, an episode's
    id, or words that the turn holds.
    """
    from lifelog_recall.evaluation import evaluate, read_cases
    from lifelog_resources.home import Home

    cases = read_cases(file)
    with click.progressbar(length=len(cases) * len(turns), file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        scored = evaluate(Home(), cases, turns, lambda: bar.update(1))
    if as_json:
        print_json(scored.model_dump(mode="json"))
    else:
        say(scored.text)
