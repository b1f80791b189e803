"""The Dagster code location: one subpackage for each area, with sensors and asset checks."""

import warnings

from lifelog_resources.machine import use_one_arena

use_one_arena()

# Dagster warns once for each asset that a run over a range of days is in beta. Its version is pinned.
warnings.filterwarnings("ignore", message=".*is currently in (beta|preview)")
