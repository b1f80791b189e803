"""Which failures the owner has dismissed from the list. Each is known by a digest alone."""

from lifelog_resources.home import Home

DISMISSED = "failure_dismissed"


def dismissals(home: Home) -> dict[str, bool]:
    return {decision.text("key"): decision.payload["dismissed"] for decision in home.ledger.decisions(DISMISSED)}
