"""Names for speakers and places, joined when read."""

from lifelog_resources.home import Home


class Names:
    """The names as they stand now. Make one for each answer."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def speaker(self, key: str) -> str:
        """What to show for a turn's speaker."""
        return key

    def speaker_keys(self, name: str) -> set[str]:
        """The speaker keys that the owner has joined to this name. A key that is the name itself needs no joining."""
        return set()

    def place(self, key: str) -> str:
        return key

    def place_keys(self, name: str) -> set[str]:
        return {name}
