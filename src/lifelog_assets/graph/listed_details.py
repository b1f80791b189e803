"""The details that a contact's card lists, as facts. Each quotes its line."""

from dataclasses import replace

from lifelog_core.facts import Fact, node_id
from lifelog_core.sources.contacts import details_in
from lifelog_core.understanding.statement_facts import facts_of
from lifelog_core.understanding.statements import Conversation, Statement


def listed_details(card: Conversation) -> list[Fact]:
    statements = [
        Statement("detail", turn, line, predicate=kind, value=value)
        for turn in card.turns
        for kind, value, line in details_in(turn.text)
    ]
    # As a handle, the name is whole. Else a card for "Lan" would be given to the only Lan Nguyễn.
    return [
        replace(fact, subject=node_id("person", fact.said_by, card.episode.source))
        for fact in facts_of(card, statements)
    ]
