"""Questions on promises and tasks: "what did I promise Lan?", "what is overdue?"."""

import re

from lifelog_core.days import day_of
from lifelog_core.facts import Fact
from lifelog_core.understanding.details.patterns import any_of, lenient
from lifelog_recall.ask.answer import Answer
from lifelog_recall.ask.asked import SAYS_I, Asked, share_held
from lifelog_recall.graph.items import turn_item
from lifelog_recall.graph.statements import commitment_statement, open_commitments
from lifelog_resources.decisions.links import ME

_NEAREST = 3
_PROMISES = any_of(
    r"promis(?:e|es|ed)|owes?|owed|commit(?:ments?|ted)|to-?dos?(?: list)?",
    r"tasks?|action items?|open items?|on my plate|outstanding",
    r"(?:need|have|supposed|meant|agreed?|going) to (?:do|finish|send|get done)",
    r"(?:say|said) (?:i|he|she|they)(?:'d| would)(?: do)?|waiting (?:for|on)|should i do|must i do",
    r"hứa|nợ|cam kết|nhận làm|nhận việc|(?:cần|phải) làm",
    r"việc(?: gì| nào)? (?:cần|phải|còn|chưa)(?: làm| xong| dở)*|còn việc|đang (?:chờ|đợi)",
)
_DUE = any_of("due|deadlines?|(?:đến|tới|hết) hạn|hạn chót|hạn")
_OVERDUE = any_of("overdue|past due|late|behind|(?:quá|trễ) hạn|trễ")
_FILLING = any_of("open|pending|soon|coming|made|make|others?|việc|làm|sắp|mọi người|người|ai đó")
_WAITS = any_of("waiting (?:for|on)|đang (?:chờ|đợi)")
_I_WAIT = any_of("(?:am i|i am|i'm|are we|we're)(?: still)? waiting|(?:tôi|mình|tui|tớ)(?: còn| vẫn)? đang (?:chờ|đợi)")
_SUM_OF_MONEY = any_of("how much|money|bao nhiêu|tiền")
_TO_ME = re.compile(
    lenient(
        r"\b(?:(?:promised?|owes?|owed|to) (?:me|us)|(?:hứa|nợ)(?: gì)?(?: với)? (?:tôi"
        r"|mình|tui|tớ)|am i owed)\b"
    ),
    re.IGNORECASE,
)


def from_commitments(asked: Asked) -> Answer | None:
    is_of_dates = asked.has(_DUE) or asked.has(_OVERDUE)
    if not (asked.has(_PROMISES) or is_of_dates) or asked.has(_SUM_OF_MONEY):
        return None
    subject = asked.rest(_PROMISES, _OVERDUE, _DUE, _FILLING)
    facts = [
        fact for fact in open_commitments(asked.presenter) if _has_parties(asked, fact) and _is_in_time(asked, fact)
    ]
    if subject:
        held = {fact.id: share_held(subject, f"{fact.text} {fact.quote}") for fact in facts}
        facts = [fact for fact in facts if held[fact.id] > 0.5 and held[fact.id] == max(held.values())]
    say, notes = asked.say, asked.presenter.gaps(stated_only=True)
    if facts:
        lead = "" if len(facts) == 1 else say("{} are open:", len(facts))
        return asked.listing(
            "commitments", lead, [commitment_statement(asked.presenter, fact) for fact in facts], notes
        )
    if subject:  # It may have been said in a way that was not taken for a commitment.
        return None
    # A promise that was not found as one may be among their turns.
    nearest = asked.search().turns[:_NEAREST] if asked.people else []
    return Answer(
        answered=False,
        answer=say("No such open commitment is recorded."),
        evidence=[turn_item(asked.presenter, hit.turn) for hit in nearest],
        source="commitments",
        notes=notes,
    )


def _has_parties(asked: Asked, fact: Fact) -> bool:
    presenter, named = asked.presenter, {person.id for person in asked.people}
    who, to = (
        presenter.people.of(node).id if presenter.person_name(node) else "" for node in (fact.subject, fact.object)
    )
    owner_waits = asked.has(_I_WAIT) or (asked.has(_WAITS) and not named and not asked.has(SAYS_I))
    if asked.has(_TO_ME) or owner_waits:
        return who != ME and (who in named if named else to in (ME, ""))
    if asked.has(SAYS_I) or asked.has(
        _WAITS
    ):  # What is promised in a meeting is owed to nobody by name, so its words may name them.
        is_to_them = to in named or any(share_held([person.name], fact.quote) == 1 for person in asked.people)
        return who == ME and (is_to_them or not named)
    return not named or (who == asked.people[0].id if len(asked.names) > 1 else who in named)


def _is_in_time(asked: Asked, fact: Fact) -> bool:
    """Days that are past are those on which it was made. For days to come, it is due then, or overdue by today."""
    today = asked.presenter.today
    if asked.has(_OVERDUE):
        return bool(fact.due and fact.due < today)
    if asked.is_past and (days := asked.past_days):
        day = fact.due if asked.has(_DUE) else day_of(fact.said_at, asked.home.zone)
        return bool(day and days[0] <= day <= days[1])
    if asked.dates.coming:
        return any(
            fact.due and fact.due <= last and (first <= fact.due or first == today)
            for first, last in asked.dates.coming
        )
    return bool(fact.due) or not asked.has(_DUE)
