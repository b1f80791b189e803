"""What one server lets its agent see."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lifelog_resources.home import Home


@dataclass(frozen=True)
class Access:
    open_home: Callable[[], "Home"]
    """Not called before the first tool is, so that `initialize` waits for no store."""
    kinds: Collection[str] | None = None
    """The kinds of episode that may be seen. None is all."""

    @property
    def home(self) -> "Home":
        return self.open_home()
