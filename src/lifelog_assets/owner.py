"""The home that this process's definitions work on, and its calendar."""

import dagster as dg

from lifelog_core.days import FIRST_DAY
from lifelog_resources.home import Home

HOME = Home()

# Without `end_offset` there is no partition for today.
PARTITIONS = dg.DailyPartitionsDefinition(start_date=str(FIRST_DAY), timezone=HOME.zone.key, end_offset=1)

PENDING_ONLY_TAG = "lifelog/pending_only"
"""On a run that passes over what is up to date. A run started by hand has none, and makes all it is asked for."""
