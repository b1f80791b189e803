"""Field types that settings share."""

import re
from typing import Annotated

from pydantic import BeforeValidator


def _split(value: object) -> object:
    return [part.strip() for part in re.split("[,;\n]", value) if part.strip()] if isinstance(value, str) else value


Listed = Annotated[tuple[str, ...], BeforeValidator(_split)]
"""A TOML array, or one string with commas, which is all that an environment variable can hold."""
