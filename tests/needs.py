import os

import pytest


def needs(condition, reason):
    """Skip on a machine that lacks something. `.ci/run` installs everything, so there the same lack is a failure."""
    if condition:
        return
    if os.environ.get("REQUIRE_ALL_TESTS"):
        pytest.fail(f"Missing: {reason}")
    pytest.skip(reason, allow_module_level=True)
