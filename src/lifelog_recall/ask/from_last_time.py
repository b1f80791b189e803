"""Questions of the form "when did I last…?"."""

from collections.abc import Iterator

from lifelog_core.days import now
from lifelog_core.records import Turn
from lifelog_core.sources import kind_named
from lifelog_core.understanding.details.patterns import any_of
from lifelog_core.understanding.requests import asks_something
from lifelog_recall.ask.answer import Answer
from lifelog_recall.ask.asked import Asked
from lifelog_recall.graph.items import turn_item
from lifelog_recall.graph.together import episodes_with
from lifelog_recall.search.excerpts import best_sentence
from lifelog_resources.current_episodes import find_transcript
from lifelog_resources.index.rows import WindowFilter

_LAST = any_of(
    r"when (?:did|have) (?:i|we|\w+(?: \w+)?) last|(?<=when was )the last time",
    r"^(?:the )?last time(?= i| we)|(?<=when was )(?:my|our|the) (?:last|latest|most recent)",
    r"how long (?:has it been |is it )?since(?: i| we)?(?: last)?|how long ago did (?:i|we)(?: last)?",
    r"lần (?:cuối(?: cùng)?|gần (?:đây )?nhất|trước|chót)|gần (?:đây )?nhất|bao lâu rồi",
)
_ASKS_WHEN = any_of(r"when|how long|^(?:the )?last time|(?:khi|lúc|hôm|ngày) nào|bao (?:giờ|lâu)")
_MEETING = any_of("see|saw|seen|meet|met|meeting|gặp mặt|gặp|họp")
_TALKING = any_of(
    "talk|talked|speak|spoke|spoken|chat|chatted|hear|heard|text",
    "texted|message|messaged|write|wrote|contact|conversation|in touch",
    "nói chuyện|trò chuyện|nhắn tin|nhắn|liên lạc",
)
_NOT_DONE = any_of(
    r"will|'ll|going to|gonna|tomorrow|next|plan|planning|want to|need to|should|let's|sẽ|định|sắp|ngày mai|nhớ|hãy",
    "didn't|couldn't|can't|won't|never|skipped|missed|không|ko|chưa",
)
_SHOWN = 3


def from_last_time(asked: Asked) -> Answer | None:
    if not asked.has(_LAST) or not asked.has(_ASKS_WHEN):
        return None
    subject = asked.rest(_LAST, _MEETING, _TALKING)
    if not subject and not asked.people:
        return None
    turns = _on_subject(asked, " ".join([*asked.names, *subject])) if subject else list(_together(asked))
    if not turns:
        return Answer(answered=False, answer=asked.say("The record does not say."), evidence=[], source="last_time")
    say, day = asked.say, asked.presenter.names.clock.local(turns[0].ts).date()
    items = [turn_item(asked.presenter, turn, best_sentence(turn.text, asked.text)) for turn in turns[:_SHOWN]]
    count = (asked.presenter.today - day).days
    ago = say("today") if not count else say("yesterday") if count == 1 else say("{} days ago", count)
    # A turn that tells of something is dated when it was said, which may be after it happened.
    lead = say("It last came up on {} ({}).", say.day(day), ago) if subject else f"{say.day(day)} ({ago})."
    answer = f"{lead} {items[0].text.removeprefix(f'{day} ')}"
    return Answer(answered=True, answer=answer, evidence=items, source="last_time", notes=asked.presenter.gaps())


def _together(asked: Asked) -> Iterator[Turn]:
    """A turn of each of the latest episodes with the people named. To have seen them, a chat is not enough."""
    shared = episodes_with(asked.presenter, asked.people, planned_too=asked.has(_MEETING))
    in_person = [time for time in shared if not kind_named(time.kind).threaded] if asked.has(_MEETING) else shared
    nodes = {node.rpartition("|")[2] for person in asked.people for node in person.nodes}
    past = (find_transcript(asked.home, time.episode_id) for time in (in_person or shared)[: 2 * _SHOWN])
    for transcript in past:
        if transcript and transcript.turns and transcript.episode.started_at <= now():
            yield next((turn for turn in reversed(transcript.turns) if turn.speaker in nodes), transcript.turns[0])


def _on_subject(asked: Asked, subject: str) -> list[Turn]:
    """The newest first. A turn that asks, plans or denies it, or that was only read, counts if there is no other."""
    found = asked.search(subject, WindowFilter(kinds=asked.kinds))
    past = [
        hit for hit in found.turns if (hit.turn.episode_id, hit.turn.n) in found.on_subject and hit.turn.ts <= now()
    ]
    done = [
        hit
        for hit in past
        if not (
            kind_named(hit.window.kind).only_read or _NOT_DONE.search(hit.turn.text) or asks_something(hit.turn.text)
        )
    ]
    return sorted((hit.turn for hit in done or past), key=lambda turn: turn.ts, reverse=True)
