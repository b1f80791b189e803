"""Questions on a person's address, birthday, phone, e-mail, employer or allergies."""

import re

from lifelog_core.facts import SURE, Fact
from lifelog_core.records import Turn
from lifelog_core.understanding.details.patterns import any_of
from lifelog_core.understanding.requests import asks_something
from lifelog_recall.ask.answer import Answer
from lifelog_recall.ask.asked import SAYS_I, Asked
from lifelog_recall.ask.from_agenda import from_occasions
from lifelog_recall.ask.from_search import quoted_answer
from lifelog_recall.graph.details import is_detail
from lifelog_recall.graph.items import Item, turn_item, with_text
from lifelog_recall.graph.statements import detail_statement
from lifelog_recall.search.named_people import labels_for
from lifelog_resources.decisions.links import ME
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.graph.succession import detail_key
from lifelog_resources.index.rows import WindowFilter

_ASKS = {
    "email": any_of("e-?mail(?: address)?|địa chỉ (?:e-?)?mail|mail"),
    "phone": any_of(
        "(?:phone|mobile|cell|telephone|contact)(?: phone)?(?: number| no)?",
        "number|số (?:điện thoại|đt|di động|máy)|sđt|điện thoại|số",
    ),
    "works_at": any_of(
        "works?|working|employer|employed|company|firm|làm việc",
        "làm(?= ở| cho| tại| đâu| công ty| cty)|công ty|cty|chỗ làm|nơi làm việc|tại",
    ),
    "birthday": any_of("birthday|b-?day|date of birth|born|sinh nhật|ngày sinh|sinh(?= ngày| năm| vào)|ngày"),
    "allergy": any_of("allerg(?:y|ies|ic)|dị ứng|bị|foods?|món|đồ ăn|thức ăn|thứ"),
    "address": any_of(
        "(?:home |postal )?address|lives?|lived|living|moved?|địa chỉ(?: nhà)?",
        "nhà|sống|chuyển(?: nhà)?(?: đến| tới)?|ở(?= đâu| chỗ nào)|chỗ",
    ),
}
_ENOUGH = {
    "works_at": any_of("where|who|company|employer|đâu|công ty|cty|chỗ làm|nơi"),
    "birthday": any_of("birthday|b-?day|birth|when|sinh"),
    "allergy": any_of("allerg(?:y|ies|ic)|dị ứng"),
    "address": any_of("address|where|địa chỉ|đâu|chỗ nào"),
}
"""Some of the words above are of their kind only beside one of these."""
_LOOKS_LIKE = {
    "email": re.compile(r"\S@\S"),
    "phone": re.compile(r"\d[\d .()-]{6,}\d"),
    "address": any_of(r"address|lives?|living|moved|moving|place|địa chỉ|nhà|sống|ở|trọ"),
    "works_at": any_of("works?|working|job|joined|company|làm|công ty|cty"),
    "birthday": any_of("birthday|b-?day|born|sinh nhật|sinh|sn"),
    "allergy": any_of("allerg(?:y|ies|ic)|dị ứng|intoleran(?:t|ce)"),
}
"""What a turn must have to be quoted for a detail that was not recognised as one."""
_CHANGED = {
    "address": any_of("moved|moving (?:to|house)|new (?:place|flat|apartment)|(?:chuyển|dọn) (?:nhà|trọ)"),
    "works_at": any_of("new job|quit|resigned|changed jobs|nghỉ việc|(?:chuyển|đổi) (?:việc|công ty|cty)"),
    "phone": any_of("new (?:phone )?number|changed my number|số mới|đổi số"),
}
_CHANGE_QUERIES = {
    "address": "moved to a new place, chuyển nhà",
    "works_at": "new job, nghỉ việc, chuyển công ty",
    "phone": "new number, đổi số mới",
}
_FORMER = any_of("old|former|previous|previously|before|used to|use to|cũ|trước đây|trước kia|hồi trước|từng")
_NEW = any_of("new|latest|these days|mới|bây giờ|giờ")


def from_details(asked: Asked) -> Answer | None:
    fitting = (kind for kind, pattern in _ASKS.items() if asked.has(pattern) and asked.has(_ENOUGH.get(kind, pattern)))
    predicate = next((kind for kind in fitting if not asked.rest(_ASKS[kind], _FORMER, _NEW)), None)
    presenter = asked.presenter
    people = asked.people or ([presenter.people.by_id[ME]] if asked.has(SAYS_I) else [])
    if not predicate or not people or asked.dates.spans or asked.dates.coming:
        return None
    nodes = {node for person in people for node in person.nodes}
    stated = presenter.stated.touching(nodes, FactFilter(["fact"], asked.kinds, predicates=[predicate]))
    own = [fact for fact in presenter.standing(stated) if is_detail(fact) and fact.subject in nodes and not fact.ends]
    wanted = [fact for fact in own if bool(fact.held_until) == asked.has(_FORMER)]
    once = {(presenter.person_name(fact.subject), detail_key(fact.value)): fact for fact in wanted}
    facts = sorted(once.values(), key=lambda fact: (fact.confidence < SURE, -fact.said_at.timestamp()))
    if facts:
        items = [detail_statement(presenter, fact) for fact in facts]
        if not asked.has(_FORMER):
            items += _word_of_change(asked, predicate, facts[0])
        return asked.listing("details", "", items, presenter.gaps(stated_only=True))
    if predicate == "birthday" and (in_calendar := from_occasions(asked)):
        return in_calendar

    def can_answer(turn: Turn) -> bool:
        is_theirs = presenter.names.speaker(turn.speaker) in (person.name for person in people)
        is_of_them = is_theirs or not asked.names.keys().isdisjoint(re.findall(r"\w+", turn.text))
        return is_of_them and bool(_LOOKS_LIKE[predicate].search(turn.text)) and not asks_something(turn.text)

    return quoted_answer(asked, can_answer) if asked.people else None


def _word_of_change(asked: Asked, predicate: str, fact: Fact) -> list[Item]:
    """What they said later of moving or the like, without giving the new value."""
    if predicate not in _CHANGED or not (speaker := asked.presenter.person_name(fact.subject)):
        return []
    later = WindowFilter(fact.said_at, speakers=labels_for(speaker, asked.presenter.names), kinds=asked.kinds)
    turns = (hit.turn for hit in asked.search(_CHANGE_QUERIES[predicate], later).turns if hit.turn.ts > fact.said_at)
    told = [turn_item(asked.presenter, turn) for turn in turns if _CHANGED[predicate].search(turn.text)]
    return [with_text(item, asked.say("Since then: {}", item.text)) for item in told[:1]]
