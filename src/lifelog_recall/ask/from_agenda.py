"""Questions on what is to come: "what is on Monday?", "when is my dentist?", "whose birthday is next?"."""

from collections.abc import Sequence
from datetime import date, datetime

from lifelog_core.days import DAY, now, start_of
from lifelog_core.sources.calendar import CALENDAR
from lifelog_core.understanding.details.patterns import any_of
from lifelog_recall.agenda import MOST_DAYS, agenda_days, has_calendar
from lifelog_recall.agenda.events import AgendaEvent, event_item, events_to_come, meetings_with, shows_calendar
from lifelog_recall.ask.answer import Answer
from lifelog_recall.ask.asked import Asked, share_held
from lifelog_recall.briefs.morning import occasions_ahead
from lifelog_recall.graph.items import Item
from lifelog_recall.quotes import one_line
from lifelog_resources.current_episodes import Transcript
from lifelog_resources.index.rows import WindowFilter
from lifelog_resources.schedule import cancelled_between

_PLANS = any_of(
    r"agenda|schedule|scheduled|calendar|diary|plans?|planned|free|busy|available",
    r"happening|going on|meetings?|appointments?|events?|calls?|booked|many|day",
    r"see|seeing|meet|first|đầu tiên|morning|lunch ?time|afternoon|evening|tonight|ahead|next|upcoming|coming|soon",
    r"lịch(?: trình| hẹn| họp| làm việc)?|kế hoạch|rảnh|bận|họp|hẹn|sự kiện|buổi|gặp",
    r"việc|làm|phải|đi|sáng|trưa|chiều|tối|sắp tới|sắp đến|sắp|tiếp theo|kế tiếp|tới|lần",
)
_NEXT = any_of("next|upcoming|coming up|soon|sắp tới|sắp đến|sắp|tiếp theo|kế tiếp")
_WHOLE_AGENDA = any_of("agenda|schedule|calendar|coming up|upcoming|lịch|sắp tới")
_ASKS_OF_EVENT = any_of(
    r"when|what time|what day|which day|what date|where is|where's",
    r"who is (?:in|at|coming|invited)|do i have|is there|how (?:long|many days) (?:until|till)",
    r"(?:khi|lúc|hôm|ngày) nào|bao giờ|mấy giờ|thứ mấy|ngày mấy|ở đâu|có (?:lịch|hẹn)|còn (?:bao lâu|mấy ngày) nữa",
)
_OF_EVENT = any_of("starts?|begins?|take place|go|going|leave|due|invited|bắt đầu|diễn ra|lúc|đến|có ai")
_OCCASIONS = any_of(
    "birthdays?|b-?day|anniversar(?:y|ies)|wedding(?= anniversary)|sinh nhật|k(?:ỷ|ỉ) niệm(?: ngày)?(?: cưới)?|giỗ"
)
_BIRTHDAY = any_of("birthday|b-?day|sinh nhật")
_ANNIVERSARY = any_of("anniversary|anniversaries|kỷ niệm|kỉ niệm|cưới|giỗ")
_CANCELLED = any_of("cancell?ed|called off|(?:bị )?(?:huỷ|hủy)")
_STILL_ON = any_of("still (?:on|happening)|(?:còn|vẫn) (?:diễn ra|tổ chức)")
_FIRST = any_of("first|đầu tiên")
_HOURS = {
    any_of("morning|sáng"): range(12),
    any_of("lunch ?time|trưa"): range(11, 14),
    any_of("afternoon|chiều"): range(12, 18),
    any_of("evening|tonight|tối(?= (?:nay|mai|thứ))|buổi tối"): range(17, 24),
}
_SOON = 31 * DAY
_CANCELLED_TOLD = 5


def from_agenda(asked: Asked) -> Answer | None:
    is_of_cancelling = asked.has(_CANCELLED) or asked.has(_STILL_ON)
    if asked.is_past and not is_of_cancelling:
        return None
    if asked.has(_OCCASIONS) and not asked.rest(_OCCASIONS, _PLANS, _ASKS_OF_EVENT):
        return from_occasions(asked)
    if subject := asked.rest(_CANCELLED, _STILL_ON, _ASKS_OF_EVENT, _PLANS, _OF_EVENT):
        if is_of_cancelling or asked.has(_ASKS_OF_EVENT) or asked.has(_NEXT) or asked.has(_WHOLE_AGENDA):
            return _events(asked, _events_about(asked, subject), _cancelled(asked, subject))
        return None
    if is_of_cancelling:
        return _events(asked, [], _cancelled(asked, []))
    if asked.people:
        meetings = [item for person in asked.people for item in meetings_with(asked.presenter, person)]
        return _events(asked, sorted(meetings, key=lambda item: item.said_at)) if asked.has(_PLANS) else None
    if asked.dates.coming or asked.has(_WHOLE_AGENDA):
        return _days(asked)
    if asked.has(_NEXT):
        timed = [event for event in events_to_come(asked.presenter) if event.episode.started_at >= now()]
        return _events(asked, [event_item(asked.presenter, event) for event in timed[:1]])
    return None


def _days(asked: Asked) -> Answer:
    presenter, say = asked.presenter, asked.say
    spans = asked.dates.coming or [(presenter.today, presenter.today + 6 * DAY)]
    first = spans[0][0]
    last = min(spans[-1][1], first + (MOST_DAYS - 1) * DAY)
    _, statements, notes = agenda_days(presenter, first, last)
    meant = (day for day in statements if any(start <= day <= end for start, end in spans))
    whole_days = list({item.id: item for day in meant for item in statements[day]}.values())
    if items := _at_hours_asked(asked, whole_days):
        return asked.listing("agenda", "", items, notes)
    nothing = f"{say.days(first, last)}: {say('Nothing is planned then.' if whole_days else 'Nothing is planned.')}"
    return Answer(answered=has_calendar(presenter), answer=nothing, evidence=[], source="agenda", notes=notes)


def _at_hours_asked(asked: Asked, items: list[Item]) -> list[Item]:
    """For "the afternoon" or "my first meeting", only the events that fit."""
    hours = {hour for part, own in _HOURS.items() if asked.has(part) for hour in own}
    events = [item for item in items if isinstance(item, AgendaEvent) and not item.declined]
    if not hours and not asked.has(_FIRST):
        return items
    fitting: list[Item] = [event for event in events if not hours or not hours.isdisjoint(_hours_of(event))]
    timed: list[Item] = [event for event in events if event in fitting and not event.all_day]
    return timed[:1] if asked.has(_FIRST) else fitting


def _hours_of(event: AgendaEvent) -> range:
    start, end = datetime.fromisoformat(event.started_at), datetime.fromisoformat(event.ended_at)
    if end.date() != start.date():
        return range(0 if end - start >= DAY else start.hour, 24)
    return range(start.hour, max(end.hour + bool(end.minute), start.hour + 1))


def _cancelled(asked: Asked, subject: list[str]) -> list[tuple[date, str]]:
    """The cancelled events with the subject in their title, on the days that were named or within a month."""
    today = asked.presenter.today
    first, last = asked.dates.coming[0] if asked.dates.coming else (today, today + _SOON)
    found = cancelled_between(asked.home, first, min(last, first + MOST_DAYS * DAY))
    fitting = [(day, title) for day, title in found if not subject or share_held(subject, title) > 0.5]
    return fitting if shows_calendar(asked.presenter) else []


def _events(asked: Asked, items: Sequence[Item], cancelled: Sequence[tuple[date, str]] = ()) -> Answer | None:
    """The soonest on the days that were named, with the next two as evidence. One that is off is said to be."""
    say, days = asked.say, [(str(first), str(last)) for first, last in asked.dates.coming]
    on_days = [item for item in items if not days or any(first <= item.said_at[:10] <= last for first, last in days)]
    sooner = [(day, title) for day, title in cancelled if not on_days or str(day) < on_days[0].said_at[:10]]
    lines = [say("Cancelled: {}", f"{say.day(day)}: {one_line(title)}") for day, title in sooner[:_CANCELLED_TOLD]]
    if items and not on_days and not lines:
        lines.append(say("The calendar has none then."))
    if standing := list(on_days or items)[:3]:
        lines.append(say("Next: {}", standing[0].text) if lines else standing[0].text)
    return Answer(answered=True, answer="\n".join(lines), evidence=standing, source="agenda") if lines else None


def _events_about(asked: Asked, subject: list[str]) -> list[Item]:
    """The coming events that hold most of the subject's words, or else mean the same, as in another language."""
    presenter = asked.presenter
    events = [event for event in events_to_come(presenter) if asked.is_named_in(event.turns[0].text)]
    words = [*subject, *asked.names]
    held = {text: share_held(words, text) for text in {event.turns[0].text for event in events}}
    best = max(held.values(), default=0)
    fitting: list[Transcript] = [event for event in events if best > 0.5 and held[event.turns[0].text] == best]
    if not fitting and events and shows_calendar(presenter):
        where = WindowFilter(start=start_of(presenter.today, asked.home.zone), kinds=[CALENDAR.name])
        found = asked.search(" ".join(words), where)
        titles = [hit.window.title for hit in found.turns if (hit.turn.episode_id, hit.turn.n) in found.on_subject]
        fitting = [event for event in events if event.episode.title in titles[:1]]
    return [event_item(presenter, event) for event in fitting[:MOST_DAYS]]


def from_occasions(asked: Asked) -> Answer | None:
    presenter, spans = asked.presenter, asked.dates.coming
    is_of_one = asked.people or asked.has(_ASKS_OF_EVENT)
    first, last = spans[0] if spans else (presenter.today, presenter.today + (MOST_DAYS * DAY if is_of_one else _SOON))
    is_anniversary = asked.has(_ANNIVERSARY)
    items = [
        item
        for day, item in occasions_ahead(presenter, min(last, presenter.today + MOST_DAYS * DAY))
        if day >= first
        and (not _BIRTHDAY.search(item.text) if is_anniversary else _BIRTHDAY.search(item.text))
        and (
            not asked.people
            or any(
                share_held([name], item.text) == 1 for name in (*asked.names, *(person.name for person in asked.people))
            )
        )
    ]
    return asked.listing("agenda", "", items) if items else None
