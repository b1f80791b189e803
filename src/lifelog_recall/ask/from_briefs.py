"""Questions that a brief answers: "prepare me for Monday's review", and "who is waiting for me?"."""

from lifelog_core.understanding.details.patterns import any_of
from lifelog_recall.agenda.events import events_to_come, people_at
from lifelog_recall.ask.answer import MOST_EVIDENCE, Answer
from lifelog_recall.ask.asked import Asked, share_held
from lifelog_recall.briefs import DEFAULT_BUDGET, Brief, meeting_brief, person_brief
from lifelog_recall.briefs.morning import morning_brief
from lifelog_recall.briefs.waiting import unanswered
from lifelog_resources.current_episodes import Transcript

_PREPARE = any_of(
    r"(?:prepare|prep|brief|catch) me(?: up)?|^(?:help me )?(?:prepare|prep|brief)",
    r"get (?:me )?ready|(?:morning|daily) brief(?:ing)?",
    r"(?:should i|i need to|need to) (?:know|remember)(?= before| for| today)",
    r"^who is(?= \w+(?: \w+)?\??$)|^tell me about",
    r"^(?:hãy |giúp (?:tôi|mình) )?chuẩn bị(?: giúp| cho)?",
    r"cần (?:biết|nhớ|chuẩn bị) gì(?= trước| cho| khi)|tóm tắt (?:buổi )?sáng|điểm tin|là ai(?=\??$)",
)
_MEETING = any_of(
    "before|next|upcoming|meeting|call|meet|see|seeing|talk|talking",
    "day|trước khi|trước|khi|buổi|họp|gặp|hẹn|sắp tới|tiếp theo",
)
_WAITING = any_of(
    r"wait(?:s|ing)? (?:for|on) (?:me|my (?:reply|answer|response)|an? (?:reply|answer|response)|a word)",
    r"(?:haven't|have not|didn't|not|forgot to|forget to|need to|have to|should"
    r"|must)(?: i)?(?: yet)? (?:repl(?:y|ied)|answer(?:ed)?|respond(?:ed)?|g[eo]t(?:ten)? back)",
    r"unanswered|owe an? (?:reply|answer)|needs? (?:an?|my) (?:reply|answer)",
    r"(?:chưa|quên|cần|phải)(?: được)? (?:trả lời|rep|hồi âm|nhắn lại)",
    r"(?:chờ|đợi)(?: tôi| mình)? (?:trả lời|rep|hồi âm)",
)
_MESSAGES = any_of("messages?|texts?|questions?|chats?|tin nhắn|câu hỏi|tin|mà")


def from_brief(asked: Asked) -> Answer | None:
    if not asked.has(_PREPARE):
        return None
    presenter, subject = asked.presenter, asked.rest(_PREPARE, _MEETING)
    is_of_meeting = subject or asked.has(_MEETING) or asked.dates.coming
    is_of_today = (
        not subject and not asked.people and (asked.dates.coming == ((presenter.today,) * 2,) or not is_of_meeting)
    )
    if is_of_today:
        return _as_answer(morning_brief(presenter, DEFAULT_BUDGET))
    if is_of_meeting and (event := _meeting_meant(asked, subject)):
        return _as_answer(meeting_brief(presenter, event))
    return _as_answer(person_brief(presenter, asked.people[0])) if len(asked.people) == 1 and not subject else None


def _meeting_meant(asked: Asked, subject: list[str]) -> Transcript | None:
    """The soonest of those on the days and with the people named, whose title holds most of the subject."""
    days, people = asked.dates.coming, asked.people
    events = [
        event
        for event in events_to_come(asked.presenter)
        if not days or any(first <= event.day <= last for first, last in days)
    ]
    if subject:
        events = [event for event in events if share_held(subject, event.turns[0].text) >= 0.5]
    events.sort(
        key=lambda event: (-share_held(subject, event.episode.title), not subject and event.episode.details["all_day"])
    )
    with_them = (
        event for event in events if not people or any(person in people for person in people_at(asked.presenter, event))
    )
    return next(with_them, None)


def _as_answer(brief: Brief) -> Answer:
    lines = [f"{section.heading}: {'; '.join(item.text for item in section.items[:2])}" for section in brief.sections]
    answer = "\n".join(lines) or brief.text
    return Answer(
        answered=bool(lines), answer=answer, evidence=brief.items[:MOST_EVIDENCE], source="brief", notes=brief.notes
    )


def from_waiting(asked: Asked) -> Answer | None:
    if not asked.has(_WAITING) or len(asked.rest(_WAITING, _MESSAGES)) > 1:
        return None
    if items := unanswered(asked.presenter):
        return asked.listing("waiting", asked.say("Waiting for your reply") + ":", items)
    nobody = asked.say("No message of the last week waits for your reply.")
    return Answer(answered=False, answer=nobody, evidence=[], source="waiting")
