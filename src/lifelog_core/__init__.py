"""Records, settings, days and time zones, and secret masking."""

import os

# Libraries read these when they are imported, and every other lifelog package imports this one first.
os.environ.update(
    DAGSTER_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    ORT_DISABLE_TELEMETRY="1",
    PYANNOTE_METRICS_ENABLED="0",
)
