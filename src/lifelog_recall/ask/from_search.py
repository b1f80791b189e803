"""Any other question: the turn that best answers it is quoted."""

from collections.abc import Callable

from lifelog_core.records import Turn
from lifelog_core.sources import kind_named
from lifelog_core.understanding.details.patterns import any_of
from lifelog_core.understanding.requests import asks_something, is_mere_reply
from lifelog_recall.agenda.events import event_item, events_to_come
from lifelog_recall.ask.answer import Answer
from lifelog_recall.ask.asked import Asked
from lifelog_recall.graph.items import Item, turn_item
from lifelog_recall.search.candidate_turns import Candidate
from lifelog_recall.search.excerpts import best_sentence
from lifelog_resources.current_episodes import find_transcript

_EVIDENCE = 10
_NEAREST = 3
_SHORT_QUESTION = 160
_IDENTIFIER = any_of("numbers?|passwords?|pin|codes?|id|số(?! tiền| lượng)|mật khẩu|mã")


def quoted_answer(asked: Asked, can_answer: Callable[[Turn], bool] = lambda _: True) -> Answer:
    found = asked.search()
    fitting = [hit for hit in found.turns[:_EVIDENCE] if can_answer(hit.turn) and _may_answer(asked, hit)]
    if fitting and kind_named(found.turns[0].window.kind).scheduled and fitting[0] is not found.turns[0]:
        # What made the question seem close was another event, such as another flight.
        fitting = [hit for hit in fitting if (hit.turn.episode_id, hit.turn.n) in found.on_subject]
    if not fitting or not found.close or _is_identifier_of_unknown(asked):
        nearest = [_item(asked, hit) for hit in found.turns[:_NEAREST]]
        nothing = asked.say("The record does not say.")
        return Answer(answered=False, answer=nothing, evidence=nearest, source="search", notes=found.notes)
    told = _with_reply(asked, fitting[0])
    others = [_item(asked, hit) for hit in fitting[1:]]
    evidence = list({(item.episode_id, item.turn): item for item in [*told, *others]}.values())[:_EVIDENCE]
    answer = "\n".join(item.text for item in told)
    return Answer(answered=True, answer=answer, evidence=evidence, source="search", notes=found.notes)


def _may_answer(asked: Asked, hit: Candidate) -> bool:
    """An event of the calendar must have the question's names, and an "ok" says nothing by itself."""
    if kind_named(hit.window.kind).scheduled:
        return asked.is_named_in(f"{hit.window.title} {hit.turn.text}")
    return not is_mere_reply(hit.turn.text)


def _is_identifier_of_unknown(asked: Asked) -> bool:
    """Whether it asks for the number or code of something that the record never speaks of.

    To the embedding model, a phone number is a fair answer to a question for a passport's.
    """
    thing = " ".join(asked.rest(_IDENTIFIER)) if asked.has(_IDENTIFIER) else ""
    return bool(thing) and not asked.search(thing).close


def _item(asked: Asked, hit: Candidate) -> Item:
    is_event = kind_named(hit.window.kind).scheduled and hit.turn.n == 1
    if is_event and (event := find_transcript(asked.home, hit.turn.episode_id)) and event.turns:
        # Search cannot tell the occurrences of a series apart, and the coming one is meant.
        is_any_day = not asked.is_past and not asked.dates.coming
        coming = (own for own in events_to_come(asked.presenter) if own.episode.title == event.episode.title)
        return event_item(asked.presenter, next(coming, event) if is_any_day else event)
    return turn_item(asked.presenter, hit.turn, best_sentence(hit.turn.text, asked.text))


def _with_reply(asked: Asked, hit: Candidate) -> list[Item]:
    """A turn that only asks is quoted with what another said next."""
    items = [_item(asked, hit)]
    if len(hit.turn.text) <= _SHORT_QUESTION and asks_something(hit.turn.text):
        transcript = find_transcript(asked.home, hit.turn.episode_id)
        later = transcript.turns[hit.turn.n : hit.turn.n + 3] if transcript else []
        if reply := next((turn for turn in later if turn.speaker != hit.turn.speaker), None):
            items.append(turn_item(asked.presenter, reply, best_sentence(reply.text, asked.text)))
    return items
