"""A journal as text. Code computes every number in it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timezone

from lifelog_core.days import DAY
from lifelog_core.journal import Journal, Outline
from lifelog_core.records import Turn
from lifelog_core.source_declarations import JournalSection
from lifelog_core.sources import journal_sections, kind_named
from lifelog_core.time_use.rules import RULE_SET, Rules
from lifelog_core.translations import Phrasebook
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.rendering.journal_lead import JournalLead, leads
from lifelog_resources.rendering.time_use_text import time_sections

_LISTED = 25


class JournalText:
    def __init__(
        self, home: Home, names: Names, escape: Callable[[str], str] = str, language: str | None = None
    ) -> None:
        self._zone, self._names, self._escape = home.zone, names, escape
        self._home = home
        self._say = Phrasebook([language] if language else home.settings.language)

    def render(self, journal: Journal, detail: bool, is_current: bool = True) -> str:
        """Unless it `is_current`, its commitments may have been closed since, and are not called open."""
        say, dated = self._say, journal.period != "day"
        self._journal = journal
        self._clocks = {
            outline.episode_id: self._names.clock.of_episode(outline.kind, outline.started_at, outline.ended_at)
            for outline in journal.outlines
        }
        groups = self._grouped(journal)
        marked = [line for outline in journal.outlines for line in outline.lines if line.marked]
        rules = Rules(self._home.ledger.decisions(RULE_SET) if journal.spent else ())
        lead = JournalLead(journal, self._names, say, self._own, lambda line: self._quote(line, dated))
        prose = journal.prose and say("As a model tells it: {}", self._own(journal.prose))
        sections = {
            "Marked moments": [f"- {self._quote(line, dated)} [{line.episode_id} #{line.n}]" for line in marked],
            "What happened": [prose, *lead.happened(detail)],
            "Decided": list(lead.items(journal.decisions, detail)),
            "Open items" if is_current else "Promised": list(lead.items(journal.open_items, detail)),
            "Overview": [self._overview(groups), self._zones_away()],
            **{section.heading: list(self._listed(section, outlines, dated, detail)) for section, outlines in groups},
            **time_sections(journal, rules, say, self._own, lambda moment: self._clock(moment, dated), detail),
            "People met": list(self._people(journal.outlines)),
        }
        told = ["\n".join([f"## {say(name)}", *filter(None, lines)]) for name, lines in sections.items() if any(lines)]
        return "\n\n".join([f"# {self._title(journal)}", *(told or [say("Nothing is recorded.")])]) + "\n"

    def _title(self, journal: Journal) -> str:
        if journal.period == "week":
            return self._say("Week of {} to {}", journal.first, journal.last)
        if journal.period == "day":
            return self._say.day(journal.first)
        if journal.first.day == 1 and (journal.last + DAY).day == 1:
            return self._say("Month of {}", f"{journal.first:%Y-%m}")
        return self._say("{} to {}", journal.first, journal.last)

    def _own(self, text: str) -> str:
        """The owner's text on one line, so that it cannot pass for a heading."""
        return self._escape(" ".join(self._say.own(text, self._names.speaker).split()))

    def _local(self, moment: datetime, episode_id: str) -> datetime:
        return self._clocks.get(episode_id, self._names.clock).local(moment)

    def _clock(self, moment: datetime, dated: bool = False, episode_id: str = "") -> str:
        """By the owner's clock. If that puts it on another day than the journal's, it has its date."""
        local = self._local(moment, episode_id)
        is_shifted = local.date() != self._journal.first and self._names.clock.shown_if_away(moment)
        return local.strftime("%Y-%m-%d %H:%M" if dated or (is_shifted and self._journal.period == "day") else "%H:%M")

    def _zones_away(self) -> str:
        starts = (self._local(outline.started_at, outline.episode_id) for outline in self._journal.outlines)
        offsets = (
            start.utcoffset() for start in starts if start.utcoffset() != start.astimezone(self._zone).utcoffset()
        )
        zones = ", ".join(dict.fromkeys(str(timezone(offset)) for offset in offsets if offset is not None))
        return zones and self._say("Times away from home are by the clock there: {}.", zones)

    def _quote(self, line: Turn, dated: bool = False) -> str:
        who, clock = (
            self._own(self._say.speaker(self._names.speaker(line.speaker))),
            self._clock(line.ts, dated, line.episode_id),
        )
        return f"{clock} {who + ': ' if who else ''}“{self._escape(line.text)}”"

    @staticmethod
    def _grouped(journal: Journal) -> list[tuple[JournalSection, list[Outline]]]:
        groups: dict[JournalSection, list[Outline]] = {section: [] for section in journal_sections()}
        for outline in journal.outlines:
            kind = kind_named(outline.kind)
            if kind.section and not (journal.highlights and outline.source in kind.highlighted_sources):
                groups[kind.section].append(outline)
        return [(section, outlines) for section, outlines in groups.items() if outlines]

    def _overview(self, groups: list[tuple[JournalSection, list[Outline]]]) -> str:
        parts = []
        for section, outlines in groups:
            part = self._say.count(len(outlines), section.counted_as)
            if section.total == "messages":
                part += f" ({self._say.count(sum(outline.turns for outline in outlines), 'message')})"
            elif section.total == "duration":
                seconds = sum((outline.ended_at - outline.started_at).total_seconds() for outline in outlines)
                part += f" ({self._say.duration(seconds)})"
            parts.append(part)
        return ", ".join(parts) + "." if parts else ""

    def _others(self, outline: Outline) -> list[str]:
        keys = [key for key in outline.speakers if key and not self._names.is_owner(key)]
        return keys if kind_named(outline.kind).taking_part else []

    def _listed(self, section: JournalSection, outlines: list[Outline], dated: bool, detail: bool) -> Iterator[str]:
        if dated and not detail and all(kind_named(outline.kind).threaded for outline in outlines):
            yield from self._threads(outlines)
            return
        say = self._say
        largest = sorted(outlines, key=lambda outline: -sum(outline.speakers.values()))[: None if detail else _LISTED]
        for outline in sorted(largest, key=lambda outline: (outline.started_at, outline.episode_id)):
            others = list(dict.fromkeys(self._own(self._names.speaker(key)) for key in self._others(outline)))
            others = [] if others == [self._own(outline.title)] else others
            about = [
                self._own(outline.title),
                others and say("with {}", ", ".join(others[:6]) + (", …" if len(others) > 6 else "")),
                outline.place and say("at {}", self._own(self._names.place(outline.place))),
                section.counts_turns and say.count(outline.turns, "turn"),
            ]
            span = self._clock(outline.started_at, dated, outline.episode_id)
            end = f"{self._local(outline.ended_at, outline.episode_id):%H:%M}"
            span += "" if span.endswith(end) else f"–{end}"
            yield f"- {span} {'; '.join(part for part in about if part)} [{outline.episode_id}]"
            if leads(outline) and not detail:
                continue
            if outline.summary:
                yield f"  {self._own(outline.summary)}"
            telling = [line for line in outline.lines if not line.marked]
            if kind_named(outline.kind).scheduled and self._clocks[outline.episode_id].shown_if_away(
                outline.started_at
            ):
                telling = [line for line in telling if line.n > 1]  # The first has the home zone's hours in its words.
            shown = telling if detail else [] if outline.summary else telling[: 1 if dated else 2]
            yield from (f"  - {self._quote(line)} #{line.n}" for line in sorted(shown, key=lambda line: line.n))
        if len(outlines) > len(largest):
            yield f"- {say('and {} more', len(outlines) - len(largest))}"

    def _threads(self, outlines: list[Outline]) -> Iterator[str]:
        """One line for each chat, which cites its last day."""
        threads: dict[tuple[str, str], list[Outline]] = defaultdict(list)
        for outline in sorted(outlines, key=lambda outline: outline.started_at):
            threads[outline.source, self._names.speaker(outline.title)].append(outline)
        turns = Counter({thread: sum(day.turns for day in days) for thread, days in threads.items()})
        for thread, count in turns.most_common(_LISTED):
            amounts = f"{self._say.count(len(threads[thread]), 'day')}; {self._say.count(count, 'message')}"
            yield f"- {self._own(thread[1])}; {amounts} [{threads[thread][-1].episode_id}]"
        if len(threads) > _LISTED:
            yield f"- {self._say('and {} more', len(threads) - _LISTED)}"

    def _people(self, outlines: Sequence[Outline]) -> Iterator[str]:
        met: Counter[str] = Counter()
        unnamed = set()
        for outline in outlines:
            shown = {key: self._names.speaker(key) for key in self._others(outline)}
            unknown = {key for key in shown if not self._names.is_named(key)}
            unnamed |= {self._names.voice(key) or key for key in unknown}
            met.update(sorted({name for key, name in shown.items() if key not in unknown}))
        for name, count in met.most_common(_LISTED):
            yield f"- {self._own(name)}: {self._say.count(count, 'episode')}"
        if len(met) > _LISTED:
            yield f"- {self._say('and {} more', len(met) - _LISTED)}"
        if unnamed:
            yield f"- {self._say.count(len(unnamed), 'unnamed voice')}"
