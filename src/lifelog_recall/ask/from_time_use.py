"""Questions on where the hours went: "how long did I spend coding last week?"."""

from datetime import date

from lifelog_core.days import DAY, now
from lifelog_core.understanding.details.patterns import any_of
from lifelog_core.words import plain, words_of
from lifelog_recall.agenda.events import event_item, events_during
from lifelog_recall.ask.answer import Answer
from lifelog_recall.ask.asked import SAYS_I, Asked
from lifelog_recall.time_use.answers import Totals
from lifelog_recall.time_use.report import report_between
from lifelog_resources.index.terms import plain_terms

_HOW_LONG = any_of(
    r"how (?:long|much time|many (?:hours|minutes))|(?:screen|computer) time",
    r"time use|where (?:did|does|has) (?:all )?(?:my|the) time (?:go|gone)",
    r"(?:spend|spent) (?:the )?(?:most(?: of)? )?(?:my )?time",
    r"(?:apps?|sites?|websites?|programs?) (?:did|do|have) i used?",
    r"bao (?:nhiêu (?:thời gian|giờ|tiếng|phút)|lâu)|mấy tiếng",
    r"thời gian (?:dùng|sử dụng|ngồi)|(?:dành|dùng) thời gian|(?:ứng dụng|app|trang web) nào",
)
_USING = any_of(
    r"spend|spent|use|used|using|work|worked|working|watch|watched|watching|waste|wasted|total|most|much|far|computer|laptop|screen|mac",
    r"dành|dùng|sử dụng|mất|tốn|làm việc|làm|ngồi|máy tính|máy",
    r"màn hình|tổng cộng|tổng|để|trên|việc|nhiều nhất|lướt|hết",
)
_IN_ENGLISH = {
    any_of("lập trình|viết code|viết mã|programming"): "coding",
    any_of("thiết kế"): "design",
    any_of("đọc"): "reading",
    any_of("họp"): "meetings",
    any_of("nhắn tin|trò chuyện|nói chuyện"): "talking chat messaging",
}
"""Categories are the owner's own words, and mostly English ones."""
_MEETINGS = any_of("meetings?|họp")
_LISTED = 3


def from_time_use(asked: Asked) -> Answer | None:
    is_own = asked.has(SAYS_I) or asked.has(_USING) or asked.dates.spans
    if asked.kinds is not None or not asked.has(_HOW_LONG) or not is_own or asked.people:
        return None
    say, today, subject = asked.say, asked.presenter.today, " ".join(asked.rest(_HOW_LONG, _USING))
    first, last = asked.past_days or (today - 6 * DAY, today)
    if not subject and not asked.has(_USING) and not asked.dates.spans and "time" not in asked.text:
        return None
    report, days = report_between(asked.home, first, last), say.days(first, last)
    if subject and (spent := _spent_on(report, subject)):
        answer = f"{days}: " + ", ".join(f"{name} {say.duration(seconds)}" for name, seconds in spent.items()) + "."
    elif _MEETINGS.fullmatch(subject):
        return _in_meetings(asked, first, last)
    elif subject:
        return None
    elif report.total_seconds:
        parts = [
            ", ".join(f"{name} {say.duration(seconds)}" for name, seconds in list(totals.items())[:_LISTED])
            for totals in (report.categories, report.apps, report.sites)
            if totals
        ]
        answer = f"{days}: {say('{} in all: {}', say.duration(report.total_seconds), '; '.join(parts))}."
    else:
        nothing = say("No time at the computer is recorded for {}.", days)
        return Answer(answered=False, answer=nothing, evidence=[], source="time_use", notes=report.notes)
    return Answer(answered=True, answer=answer, evidence=[], source="time_use", notes=report.notes)


def _in_meetings(asked: Asked, first: date, last: date) -> Answer | None:
    """By the calendar: its past events to which others were invited."""
    past = [event for event in events_during(asked.presenter, first, last) if event.episode.ended_at <= now()]
    items = [(event.episode, event_item(asked.presenter, event)) for event in past]
    meetings = [(episode, item) for episode, item in items if item.attendees and not item.all_day]
    seconds = sum((episode.ended_at - episode.started_at).total_seconds() for episode, _ in meetings)
    total = asked.say("In the calendar's meetings: {}", asked.say.duration(round(seconds)))
    lead = f"{asked.say.days(first, last)}. {total}."
    return asked.listing("time_use", lead, [item for _, item in meetings]) if meetings else None


def _spent_on(totals: Totals, subject: str) -> dict[str, int]:
    """The categories that the subject names, or else its apps, sites or folders."""
    for phrase, english in _IN_ENGLISH.items():
        subject += f" {english}" if phrase.search(subject) else ""
    typed, terms = set(words_of(plain(subject))), set(plain_terms(subject)) - {"com"}
    groups = totals.categories, totals.apps, totals.sites, totals.folders
    whole = [{name: seconds for name, seconds in group.items() if plain(name) in typed} for group in groups]
    partly = [
        {name: seconds for name, seconds in group.items() if terms.intersection(plain_terms(name))} for group in groups
    ]
    # "Code" is an app if it has its capital, and else what one does.
    ordered = whole + partly if not subject.islower() else partly
    return dict(list(next(filter(None, ordered), {}).items())[:_LISTED])
