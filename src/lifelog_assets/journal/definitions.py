"""The journal assets."""

from datetime import date

import dagster as dg

from lifelog_assets.daily import Made, daily
from lifelog_core.journal import Journal, Outline
from lifelog_core.outlines import outlines_of
from lifelog_resources.day_tables import DAY_JOURNAL, EPISODES, SUMMARIES, TRANSCRIPTS
from lifelog_resources.home import Home
from lifelog_resources.markdown import write_markdown
from lifelog_resources.names import Names


@daily(SUMMARIES, group="journal")
def summaries(day: date, home: Home) -> Made[Outline]:
    """Each episode's title, key terms and most telling lines."""
    return Made(outlines_of(home.days.read(EPISODES, day), home.days.read(TRANSCRIPTS, day), home.settings.language))


@daily(DAY_JOURNAL, group="journal")
def day_journal(day: date, home: Home) -> Made[Journal]:
    """The day in brief. It and the day's episodes are also saved as Markdown."""
    journal = Journal(day, day, tuple(home.days.read(SUMMARIES, day)))
    turns = home.days.read(TRANSCRIPTS, day)
    counts = {"episodes": len(journal.outlines)}
    return Made([journal], counts=counts, publish=lambda: write_markdown(home, Names(home), journal, turns))


defs = dg.Definitions(assets=[summaries, day_journal])
