"""Calendar events as answers give them, and who is in them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta, timezone

from pydantic import Field

from lifelog_core.days import DAY, now
from lifelog_core.person_names import bare, matches
from lifelog_core.sources.calendar import ALL_DAY, CALENDAR, hours_of
from lifelog_core.words import plain, words_of
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_recall.graph.items import Item, turn_item
from lifelog_recall.graph.naming import people_in
from lifelog_resources.current_episodes import Transcript
from lifelog_resources.decisions.links import ME
from lifelog_resources.decisions.people import Person
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.schedule import Schedule


class AgendaEvent(Item):
    title: str
    started_at: str
    ended_at: str
    all_day: bool
    attendees: list[str] = Field(description="The others who are invited, less those who declined.")
    declined: bool = Field(description="Whether the owner declined it.")

    @property
    def line(self) -> str:
        return f"- {self.text} {self.source}"


def shows_calendar(presenter: FactPresenter) -> bool:
    return presenter.kinds is None or CALENDAR.name in presenter.kinds


def events_during(presenter: FactPresenter, first: date, last: date) -> list[Transcript]:
    """Each with the `day` on which it begins by the owner's clock."""
    stored = presenter.home.shared(Schedule).during(first - DAY, last + DAY) if shows_calendar(presenter) else []
    events = (_on_local_day(presenter, event) for event in stored)
    return [event for event in events if event.day <= last and last_day_of(presenter, event) >= first]


def events_to_come(presenter: FactPresenter) -> list[Transcript]:
    """Those that are not over yet and were not declined, the soonest first."""
    moment, coming = now(), presenter.home.shared(Schedule).coming() if shows_calendar(presenter) else []
    standing = (event for event in coming if not event.episode.details.get("declined"))
    return [_on_local_day(presenter, event) for event in standing if event.episode.ended_at >= moment]


def _clock_of(presenter: FactPresenter, event: Transcript) -> OwnerClock:
    return presenter.names.clock.of_episode(event.episode.kind, event.episode.started_at, event.episode.ended_at)


def _on_local_day(presenter: FactPresenter, event: Transcript) -> Transcript:
    return replace(event, day=_clock_of(presenter, event).local(event.episode.started_at).date())


def last_day_of(presenter: FactPresenter, event: Transcript) -> date:
    """An event that ends at midnight does not touch the day which then begins."""
    return max(event.day, _clock_of(presenter, event).local(event.episode.ended_at - timedelta(seconds=1)).date())


def event_item(presenter: FactPresenter, event: Transcript) -> AgendaEvent:
    say, episode, turn, clock = presenter.say, event.episode, event.turns[0], _clock_of(presenter, event)
    event, start, end = _on_local_day(presenter, event), clock.local(episode.started_at), clock.local(episode.ended_at)
    days, hours = say.days(event.day, last_day_of(presenter, event)), hours_of(start, end)
    if clock.shown_if_away(start):
        hours += f" {timezone(start.utcoffset() or timedelta())}"
    # The turn was written with the hours of the home zone, and in English.
    at_home = hours_of(start.astimezone(presenter.home.zone), end.astimezone(presenter.home.zone))
    reworded = {ALL_DAY: say(ALL_DAY), "declined": say("declined"), at_home: hours}
    told = " · ".join(reworded.get(part, part) for part in turn.text.split(" · "))
    item = turn_item(presenter, turn, text=f"{days}: {told}")
    return AgendaEvent(
        **dict(item.model_copy(update={"said_at": clock.shown(start)})),
        title=episode.title,
        started_at=clock.shown(start),
        ended_at=clock.shown(end),
        all_day=episode.details["all_day"],
        attendees=[name or email for name, email in _invited(presenter, event)],
        declined=bool(episode.details.get("declined")),
    )


def _invited(presenter: FactPresenter, event: Transcript) -> list[tuple[str, str]]:
    """The name and the address of each attendee but the owner."""
    others = ((person["name"], person["email"]) for person in event.episode.details["attendees"] if not person["me"])
    return [pair for pair in others if not any(map(presenter.names.is_owner, filter(None, pair)))]


def people_at(presenter: FactPresenter, event: Transcript) -> list[Person]:
    """The known people who are invited, or whom the title names.

    "Sarah Chen" is also the one person who is known only as "Sarah", since chats and voices seldom have whole names.
    """
    people, found = presenter.people, []
    for name, email in _invited(presenter, event):
        found += [person for person in people.matching(name) if people.is_called(person, name)] if name else []
        found += people.matching(email) if email else []
        given = words_of(name or email.partition("@")[0].replace(".", " "))
        by_part = {
            person.id: person
            for part in given[:1] + given[-1:]
            for person in people.matching(part)
            if people.is_called(person, part)
        }
        found += by_part.values() if len(by_part) == 1 else []
    found += [meant[0] for meant in people_in(people, event.episode.title).values() if len(meant) == 1]
    return list({person.id: person for person in found if person.id != ME}.values())


def meetings_with(presenter: FactPresenter, person: Person) -> Iterator[AgendaEvent]:
    """The coming events that this person is in."""
    words = {plain(word) for name in (bare(person.name), *person.aliases) for word in words_of(bare(name))}
    is_theirs: dict[str, bool] = {}
    for event in events_to_come(presenter) if person.id != ME else ():
        names = " ".join([event.episode.title, *(" ".join(pair) for pair in _invited(presenter, event))])
        if names not in is_theirs:
            is_theirs[names] = not words.isdisjoint(words_of(plain(names))) and person in people_at(presenter, event)
        if is_theirs[names]:
            yield event_item(presenter, event)


def meetings_naming(presenter: FactPresenter, name: str) -> Iterator[AgendaEvent]:
    """The coming events with an attendee of this name, who need not be known from anything else."""
    for event in events_to_come(presenter):
        if any(matches(name, own) for pair in _invited(presenter, event) for own in pair if own):
            yield event_item(presenter, event)
