"""What an asset's output depends on beyond its inputs. When that changes, all its days are pending."""

from lifelog_resources.home import Home


def recipe_of(home: Home, asset: str) -> str:
    """Asked at every sensor tick, so it must be quick and load no model."""
    return ""
