import click

from lifelog_app.commands.summary import chosen_period, month_option, week_option
from lifelog_app.output import note, say


@click.command("journal")
@click.argument("day", metavar="[DATE]", default="today")
@week_option
@month_option
def command(day: str, week: bool, month: bool) -> None:
    """Print the whole journal of a day (today), or of its week or month, and where its Markdown is."""
    from lifelog_recall.summary import summary_of
    from lifelog_resources.catalog.spans import Span
    from lifelog_resources.home import Home
    from lifelog_resources.rendering.markdown_files import folder_of

    home = Home()
    found = summary_of(home, day, chosen_period(week, month), detail=True)
    say(found.text)
    is_saved = any(span.bounds(found.first) == (found.first, found.last) for span in (Span.DAY, Span.WEEK, Span.MONTH))
    if is_saved and (folder := folder_of(home, found.first, found.last)).exists():
        note(f"\nSaved in {folder}")
