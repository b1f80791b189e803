"""A change is the decisions that one action made. Their uids begin alike, so that they can be undone together."""

import contextlib
import uuid
from collections.abc import Iterator
from contextvars import ContextVar

from lifelog_core.records import OWNER_SOURCE

_IN_APP = "app-"
_open_change: ContextVar[str] = ContextVar("open_change", default="")


@contextlib.contextmanager
def one_change(*, in_app: bool = False) -> Iterator[None]:
    """The decisions made inside are one change. Inside another change, they are part of that one."""
    token = _open_change.set(_open_change.get() or (_IN_APP if in_app else "") + uuid.uuid4().hex[:16])
    try:
        yield
    finally:
        _open_change.reset(token)


def new_decision_uid() -> str:
    change = _open_change.get()
    return f"{OWNER_SOURCE}:{change}.{uuid.uuid4().hex[:12]}" if change else f"{OWNER_SOURCE}:{uuid.uuid4().hex}"


def change_key(uid: str) -> str:
    """What the uids of one change's decisions have in common."""
    return uid.partition(".")[0]


def was_made_in_app(uid: str) -> bool:
    return uid.startswith(f"{OWNER_SOURCE}:{_IN_APP}")
