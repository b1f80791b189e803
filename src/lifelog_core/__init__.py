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
# NumPy's threads otherwise spin after each product, and on two cores take a third of a search's time from the index.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
