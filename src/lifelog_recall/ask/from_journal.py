"""Questions on the past as a whole: a period's journal, what was decided, and how a matter went."""

from lifelog_core.days import DAY, start_of
from lifelog_core.facts import SURE
from lifelog_core.records import Turn
from lifelog_core.sources import kind_named
from lifelog_core.understanding.details.patterns import any_of
from lifelog_core.understanding.requests import is_mere_reply
from lifelog_recall.agenda.events import event_item
from lifelog_recall.ask.answer import MOST_EVIDENCE, Answer
from lifelog_recall.ask.asked import Asked, share_held
from lifelog_recall.graph.items import Item, turn_item, with_text
from lifelog_recall.graph.statements import decision_statement
from lifelog_recall.graph.timeline import timeline
from lifelog_recall.graph.together import episodes_with
from lifelog_recall.search import NOTHING_IS_CLOSE
from lifelog_recall.search.excerpts import best_sentence
from lifelog_recall.summary import LONGEST, journal_between
from lifelog_resources.current_episodes import find_transcript
from lifelog_resources.graph.reader import FactFilter

_HAPPENED = any_of(
    r"happen|happened|going on|went on|go|summar(?:y|ise|ize)|sum up|recap|review",
    r"journal|overview|highlights|day|week|month|work on|worked on|work|done|far",
    r"meet|met|see|saw|talk|talked|speak|spoke|discuss|discussed|chat|chatted|say|said|meetings?|calendar|agenda",
    r"làm|chuyện|xảy ra|diễn ra|tóm tắt|tổng kết|nhật ký|nhật kí|việc|gặp|nói|bàn|trao đổi|họp|lịch|lại|ngày|như",
)
_MEETINGS = any_of("meetings?|calendar|agenda|họp|lịch")
_DECIDED = any_of(r"decid(?:e|ed)|decisions?|agreed?(?= on| about)|settled?(?= on)|quyết định|chốt|thống nhất")
_FILLING = any_of("made|make|final|finally|end|regarding|cuối cùng|chuyện|vụ|việc|chúng|bọn|cả nhà|làm")
_COURSE = any_of(
    r"how (?:did|has|have)(?=.*\b(?:change|evolve|develop|progress|go)\w*\b)",
    r"changed?|evolved?|developed|develop|progress(?:ed)?|over time|history|timeline",
    r"happened (?:with|to)|became of|story (?:of|with)",
    r"(?:latest|status|news|updates?) (?:on|of|with)|where are we (?:on|with)",
    r"diễn biến|thay đổi|tiến triển|lịch sử|dòng thời gian|đến đâu rồi|tới đâu rồi|sao rồi|thế nào rồi|tình hình",
)
_ASKS_FOR_COURSE = any_of(
    r"^how (?:did|has|have)(?=.*\b(?:change|evolve|develop|progress)\w*\b)|over time",
    r"^(?:what is |what's |show me |give me )?(?:the |a )?(?:history|timeline) of",
    r"^what (?:has )?(?:happened (?:with|to)|became of)",
    r"(?:latest|status|news|updates?) (?:on|of|with)|where are we (?:on|with)",
    r"diễn biến|(?:thay đổi|tiến triển) (?:như )?(?:thế nào|ra sao)",
    r"dòng thời gian|(?:đến|tới) đâu rồi|sao rồi|thế nào rồi|^tình hình",
)
_OF_COURSE = any_of("go|going|plans?|kế hoạch|như|chuyện|vụ|việc")
_TURNS = 8


def from_journal(asked: Asked) -> Answer | None:
    days = asked.past_days
    if not days or days[1] - days[0] >= LONGEST or asked.rest(_HAPPENED):
        return None
    journal, notes = journal_between(asked.presenter, *days)
    shared = {time.episode_id for time in episodes_with(asked.presenter, asked.people, planned_too=True)}
    outlines = [
        outline
        for outline in journal.outlines
        if kind_named(outline.kind).section and (outline.episode_id in shared or not asked.people)
    ]
    if asked.has(_MEETINGS):
        outlines = [outline for outline in outlines if _is_meeting(outline.kind)]
    if asked.people and not outlines:
        return None
    presenter = asked.presenter
    items: list[Item] = []
    for outline in sorted(outlines, key=lambda outline: (not kind_named(outline.kind).taking_part, -outline.weight))[
        :MOST_EVIDENCE
    ]:
        found = find_transcript(asked.home, outline.episode_id)
        turns = {turn.n: turn for turn in found.turns} if found else {}
        if found and turns and kind_named(outline.kind).scheduled:
            items.append(event_item(presenter, found))
        elif turn := turns.get(outline.lines[0].n if outline.lines else 1):
            item = turn_item(presenter, turn, best_sentence(turn.text, outline.lines[0].text if outline.lines else ""))
            said, title = item.text.partition(" ")[2], presenter.text(outline.title)
            items.append(
                with_text(
                    item,
                    f"{item.said_at[:10]} {said}"
                    if title in (item.said_by, "") or said.startswith(f"“{title}")
                    else f"{item.said_at[:10]} {title}. {said}",
                )
            )
    say = asked.say
    if not items:
        nothing = f"{say.days(*days)}: {say('Nothing is recorded.')}"
        return Answer(answered=False, answer=nothing, evidence=[], source="journal", notes=notes)
    met = dict.fromkeys(
        presenter.names.speaker(key)
        for outline in outlines
        if kind_named(outline.kind).taking_part
        for key in outline.speakers
        if presenter.names.is_named(key) and not presenter.names.is_owner(key)
    )
    lead = f"{say.days(*days)}: {say.count(len(outlines), 'episode')}" + (
        f", {say('with {}', ', '.join(list(met)[:8]))}" if met else ""
    )
    return asked.listing("journal", f"{lead}.", items, notes)


def _is_meeting(kind: str) -> bool:
    return kind_named(kind).scheduled or kind_named(kind).taking_part == "spoke"


def from_decisions(asked: Asked) -> Answer | None:
    """Those that hold now, the newest first. A decision that was replaced gives way to the one that replaced it."""
    if not asked.has(_DECIDED):
        return None
    presenter, zone, subject = asked.presenter, asked.home.zone, asked.rest(_DECIDED, _FILLING)
    start, end = (start_of(days[0], zone), start_of(days[1] + DAY, zone)) if (days := asked.past_days) else (None, None)
    made = presenter.standing(presenter.stated.all(FactFilter(["decision"], asked.kinds, start, end)))
    shared = {time.episode_id for time in episodes_with(presenter, asked.people)}
    by_id, standing = {fact.id: fact for fact in made}, {}
    for fact in reversed(made):
        if (not subject or share_held(subject, f"{fact.text} {fact.quote}") > 0.5) and (
            not asked.people or fact.episode_id in shared
        ):
            while fact.replaced_by in by_id:
                fact = by_id.pop(fact.replaced_by)
            standing[fact.id] = fact
    facts = sorted(standing.values(), key=lambda fact: (bool(fact.replaced_by), fact.confidence < SURE))
    items = [decision_statement(presenter, fact) for fact in facts]
    return asked.listing("decisions", "", items, presenter.gaps(stated_only=True)) if items else None


def from_timeline(asked: Asked) -> Answer | None:
    if not asked.has(_ASKS_FOR_COURSE) or not (subject := asked.rest(_COURSE, _OF_COURSE)):
        return None
    first, last = asked.past_days or (None, None)
    found = timeline(asked.home, " ".join(subject), first, last, _TURNS, asked.kinds)
    items: list[Item] = []
    for passage in (entry.passage for entry in found.moments if entry.passage):
        transcript = find_transcript(asked.home, passage.episode_id)
        shown = {turn.n for turn in passage.turns}
        turns: list[Turn] = [turn for turn in transcript.turns if turn.n in shown] if transcript else []
        items += [turn_item(asked.presenter, turn, best_sentence(turn.text, asked.text)) for turn in turns]
    items = [item for item in items if not is_mere_reply(item.quote)]
    if not items or NOTHING_IS_CLOSE in found.notes:
        return None
    items, say = items[-MOST_EVIDENCE:], asked.say
    on_subject = [item for item in items if share_held(subject, item.quote) > 0.5] or items
    lines = [
        say("Latest: {}", on_subject[-1].text),
        *([say("First: {}", on_subject[0].text)] if len(on_subject) > 1 else []),
    ]
    if items[-1] is not on_subject[-1]:
        lines.insert(1, say("Since then: {}", items[-1].text))
    return Answer(answered=True, answer="\n".join(lines), evidence=items, source="timeline", notes=found.notes)
