"""Questions on a person's address, birthday, phone, e-mail, employer or allergies."""

import re

from lifelog_core.facts import SURE
from lifelog_core.records import Turn
from lifelog_core.understanding.details.patterns import any_of
from lifelog_recall.ask.answer import Answer
from lifelog_recall.ask.asked import SAYS_I, Asked, share_held
from lifelog_recall.ask.from_search import quoted_answer
from lifelog_recall.graph.details import is_detail
from lifelog_recall.graph.statements import detail_statement
from lifelog_resources.decisions.links import ME
from lifelog_resources.graph.reader import FactFilter
from lifelog_resources.graph.succession import detail_key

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
    "birthday": any_of("birthday|b-?day|born|sinh nhật|sinh|sn"),
    "allergy": any_of("allerg(?:y|ies|ic)|dị ứng|intoleran(?:t|ce)"),
}
"""What a turn must have to be quoted for a detail that was not recognised as one."""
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
        return asked.listing(
            "details", "", [detail_statement(presenter, fact) for fact in facts], presenter.gaps(stated_only=True)
        )

    def can_answer(turn: Turn) -> bool:
        is_theirs = presenter.names.speaker(turn.speaker) in (person.name for person in people)
        is_of_them = is_theirs or any(share_held([name], turn.text) == 1 for name in asked.names)
        return is_of_them and (predicate not in _LOOKS_LIKE or bool(_LOOKS_LIKE[predicate].search(turn.text)))

    return quoted_answer(asked, can_answer) if asked.people and predicate != "birthday" else None
