"""Commitments, decisions and details as one sentence each, in the reader's language."""

from collections.abc import Collection

from lifelog_core.facts import AGENT, DETAILS, SURE, Fact
from lifelog_recall.graph.commitments import by_urgency
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.graph.items import Item, fact_item, with_text
from lifelog_recall.quotes import one_line
from lifelog_resources.graph.reader import FactFilter


def open_commitments(presenter: FactPresenter, nodes: Collection[str] | None = None) -> list[Fact]:
    """The most pressing first. With `nodes`, those that they owe or are owed."""
    among = FactFilter(["commitment"], presenter.kinds)
    found = presenter.stated.all(among) if nodes is None else presenter.stated.touching(nodes, among)
    return [fact for fact in by_urgency(presenter.standing(found), presenter.today) if not fact.status]


def commitment_statement(presenter: FactPresenter, fact: Fact) -> Item:
    say, item = presenter.say, fact_item(presenter, fact)
    who, to = (say.speaker(presenter.person_name(node)) for node in (fact.subject, fact.object))
    due = fact.due and say("overdue since {}" if fact.due < presenter.today else "due {}", say.day(fact.due))
    parties = " → ".join(filter(None, [who or "?", to]))
    # The text of an acceptance is the request that it answers.
    words = item.text if one_line(item.quote) in one_line(item.text) else f"{item.text} “{item.quote}”"
    return _with_remarks(presenter, fact, item, f"{parties}: {words}", due or say("said on {}", item.said_at[:10]))


def decision_statement(presenter: FactPresenter, fact: Fact) -> Item:
    item, replaced = fact_item(presenter, fact), presenter.say("changed later") if fact.replaced_by else ""
    return _with_remarks(presenter, fact, item, f"{item.said_at[:10]} {item.text}", replaced)


def detail_statement(presenter: FactPresenter, fact: Fact) -> Item:
    say, item = presenter.say, fact_item(presenter, fact)
    who, kind = say.speaker(presenter.person_name(fact.subject)), DETAILS[fact.predicate]
    until = fact.held_until and say("until {}", presenter.time(fact.held_until)[:10])
    statement = say(f"{{}}, {kind}: {{}}", who, presenter.text(fact.value))
    return _with_remarks(presenter, fact, item, statement, until or say("said on {}", item.said_at[:10]))


def _with_remarks(presenter: FactPresenter, fact: Fact, item: Item, statement: str, remark: str) -> Item:
    unsure = presenter.say("unsure") if fact.confidence < SURE else ""
    by_agent = presenter.say("recorded by an agent") if fact.found_by == AGENT else ""
    remarks = ", ".join(filter(None, [remark, unsure, by_agent]))
    return with_text(item, f"{statement} ({remarks})" if remarks else statement)
