"""Which briefs were sent, so that each is sent once. It holds digests and times, and none of a brief's words."""

import contextlib
import time
from collections.abc import Iterator

from pydantic import BaseModel, TypeAdapter, ValidationError

from lifelog_resources.home import Home
from lifelog_resources.storage.atomic_files import replacing

_FILE = "notifications.json"
_KEPT_SECONDS = 14 * 86400


class Delivery(BaseModel):
    """What became of one brief."""

    tried_at: float
    tries: int = 1
    channels: int = 0
    """How many it was given to. Zero, if there was nothing to say."""
    was_early: bool = False
    """Whether there was nothing to say while days were still pending, as just after waking."""
    failed: dict[str, str] = {}
    """The channels that it has not reached, each with the cause."""


_DELIVERIES = TypeAdapter(dict[str, Delivery])


def read_deliveries(home: Home) -> dict[str, Delivery]:
    with contextlib.suppress(FileNotFoundError, ValidationError):
        return _DELIVERIES.validate_json((home.root / _FILE).read_bytes())
    return {}


@contextlib.contextmanager
def changing_deliveries(home: Home) -> Iterator[dict[str, Delivery]]:
    with home.lock("notifications"):
        deliveries = read_deliveries(home)
        yield deliveries
        recent = {key: sent for key, sent in deliveries.items() if sent.tried_at > time.time() - _KEPT_SECONDS}
        with replacing(home.root / _FILE, durable=True) as draft:
            draft.write_bytes(_DELIVERIES.dump_json(recent))
