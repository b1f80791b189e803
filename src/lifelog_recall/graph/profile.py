"""The portrait, as it is read."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

from pydantic import BaseModel

from lifelog_core.errors import LifelogError
from lifelog_core.facts import SECTIONS, Trait
from lifelog_core.sources import kind_named
from lifelog_recall.graph.fact_views import FactPresenter, noted
from lifelog_recall.quotes import one_line
from lifelog_resources.graph.database import GraphLostError
from lifelog_resources.graph.stated_traits import stated_traits
from lifelog_resources.graph.tables import PORTRAIT
from lifelog_resources.home import Home
from lifelog_resources.storage.stamps import ALL_TIME


class PortraitEntry(BaseModel):
    id: str
    text: str
    episodes: list[str]
    since: date | None
    until: date | None

    @property
    def line(self) -> str:
        held = f"{self.since}" if self.since == self.until else f"{self.since} – {self.until or ''}".strip()
        return one_line(f"- {self.text} ({held}) [{', '.join(self.episodes)}; entry {self.id}]")


class Section(BaseModel):
    name: str
    title: str
    entries: list[PortraitEntry]


class Portrait(BaseModel):
    sections: list[Section]
    notes: list[str]

    @property
    def text(self) -> str:
        told = [
            "\n".join([f"## {section.title}", *(entry.line for entry in section.entries)])
            for section in self.sections
            if section.entries
        ]
        return noted(told or ["Nothing is known yet."], self.notes)


def profile(
    home: Home, section: str | None = None, kinds: Collection[str] | None = None, language: str | None = None
) -> Portrait:
    wanted = (section or "").lower().split()[:1]
    if wanted and wanted[0] not in SECTIONS:
        raise LifelogError(f"The sections are: {', '.join(SECTIONS)}")
    if kinds is not None:
        return Portrait(sections=[], notes=["The portrait draws on every kind of episode, and this server is limited."])
    presenter = FactPresenter(home, language=language)
    sections = {
        name: Section(name=name, title=presenter.say(SECTIONS[name]), entries=[]) for name in wanted or SECTIONS
    }
    for trait in _traits(presenter):
        if trait.section in sections and trait.id not in presenter.rejected:
            text, cited = presenter.text(trait.text), list(trait.episodes)
            entry = PortraitEntry(id=trait.id, text=text, episodes=cited, since=trait.since, until=trait.until)
            sections[trait.section].entries.append(entry)
    return Portrait(sections=list(sections.values()), notes=presenter.gaps())


def _traits(presenter: FactPresenter) -> list[Trait]:
    """The stored entries, after those of the notes that are newer than the graph."""
    home = presenter.home
    stored = home.days.read(PORTRAIT, ALL_TIME)
    try:
        changed, gone = presenter.stated.since_last_build()
        stored_ids = {trait.id for trait in stored}
        facts = [fact for fact in changed if kind_named(fact.episode_kind).editable or fact.id in stored_ids]
        newer = list(stated_traits(facts, presenter.people, home.zone)) if facts else []
        outdated = gone | {trait.id for trait in newer}
        return _with_current_ends(presenter, [*newer, *(trait for trait in stored if trait.id not in outdated)])
    except GraphLostError:
        return stored


def _with_current_ends(presenter: FactPresenter, traits: list[Trait]) -> list[Trait]:
    """An entry that a rejected fact had ended holds again, before the portrait is made anew."""
    if not presenter.rejected:
        return traits
    ended = presenter.standing(presenter.stated.by_id({trait.id for trait in traits if trait.until}))
    ends = {fact.id: fact.held_until and fact.held_until.astimezone(presenter.home.zone).date() for fact in ended}
    return [replace(trait, until=ends.get(trait.id, trait.until)) for trait in traits]
