"""Undoing the owner's decisions. An undo is a decision too, which names the one that it takes back in `undoes`."""

from collections.abc import Iterable

from lifelog_core.records import Event

UNDONE = "change_undone"
"""With `redo`, it puts that decision back in force. With `hides`, the ledger gives readers an undone decision no more;
without it, other decisions were made to reverse that one."""


def undone_uids(decisions: Iterable[Event]) -> set[str]:
    """The uids that stand undone after these decisions, which are in the ledger's order. The last undo of each wins."""
    latest = {decision.text("undoes"): decision for decision in decisions if decision.text("undoes")}
    return {uid for uid, undo in latest.items() if not undo.payload.get("redo")}
