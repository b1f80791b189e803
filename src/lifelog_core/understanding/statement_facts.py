"""Statements as facts of the graph."""

import base64
from collections import Counter
from collections.abc import Iterable

import numpy as np

from lifelog_core.facts import BUILT_IN, DETAILS, DONE, Fact, digest, evidence, inert, node_id, person_node, searchable
from lifelog_core.journal import mention
from lifelog_core.records import OWNER, Episode
from lifelog_core.sources import kind_named
from lifelog_core.translations import EachLanguage
from lifelog_core.understanding.statements import Conversation, Statement

_say = EachLanguage()
_LONGEST_TEXT = 400
_PREDICATES = {kind: predicate for predicate, kind in DETAILS.items()}
_DETAIL_NODES = {"address": "place", "employer": "organisation"}
_FOLLOW_UPS = {"done": "Done: {}", "dropped": "Called off: {}", "moved": "Moved: {}"}


def facts_of(conversation: Conversation, statements: Iterable[Statement], found_by: str = BUILT_IN) -> list[Fact]:
    """A statement whose quote is not in its turn is left out."""
    maker = _FactMaker(conversation, found_by)
    quoted = (statement for statement in statements if statement.quote and statement.quote in statement.turn.text)
    return list({fact.id: fact for fact in map(maker.fact, quoted)}.values())


def thread_key(episode: Episode) -> str:
    return f"{episode.source}|{episode.details.get('thread', '')}" if kind_named(episode.kind).threaded else ""


class _FactMaker:
    def __init__(self, conversation: Conversation, found_by: str) -> None:
        self._episode, self._vectors, self._found_by = conversation.episode, conversation.vectors, found_by
        self._speakers = {turn.speaker for turn in conversation.turns}
        self._rows = {turn.n: row for row, turn in enumerate(conversation.turns)}
        self._in_turn: Counter[tuple[int, str]] = Counter()

    def fact(self, statement: Statement) -> Fact:
        turn, is_detail = statement.turn, statement.kind == "detail"
        who = statement.who or turn.speaker
        text = "" if is_detail else " ".join((statement.text or statement.quote).split())[:_LONGEST_TEXT]
        is_ticked = statement.kind == "commitment" and statement.predicate == DONE
        fact_id, likeness = self._identity(statement)
        return Fact(
            id=fact_id,
            kind="fact" if is_detail else statement.kind,
            subject=self._person(who),
            object=self._object(statement),
            predicate=_PREDICATES[statement.predicate] if is_detail else "" if is_ticked else statement.predicate,
            value=statement.value or (self._project if not statement.to else ""),
            sentence=_sentence(statement, who, text),
            held_from=turn.ts,
            # A follow-up is an event, and so never among the facts that hold.
            held_until=turn.ts if is_ticked or statement.kind == "follow_up" else None,
            due=statement.due,
            likeness=likeness,
            words=searchable(text, statement.quote, statement.predicate if is_detail else statement.context),
            found_by=self._found_by,
            text=text,
            confidence=round(statement.confidence, 2),
            thread=thread_key(self._episode),
            meaning="" if is_detail else self._meaning(statement),
            status=DONE if is_ticked else "",
            **evidence(self._episode, turn, statement.quote),
        )

    def _identity(self, statement: Statement) -> tuple[str, str]:
        """The id, and the digests by which the owner's decisions find it again once a model words it otherwise."""
        turn, kind = statement.turn, statement.kind
        item = turn.uid or turn.chunk_id
        by_words = digest(item, kind, searchable(statement.value or statement.quote))
        if kind == "detail" or kind_named(self._episode.kind).editable:  # All of a note's turns have one uid.
            return by_words, by_words
        ordinal = self._in_turn[turn.n, kind]
        self._in_turn[turn.n, kind] += 1
        if turn.start is None:
            return digest(item, kind, ordinal), by_words
        # Two starts under a second apart share one of these two-second spans.
        spans = (digest(item, kind, ordinal, shift, (turn.start + shift) // 2) for shift in (0, 1))
        return digest(item, kind, ordinal, round(turn.start, 1)), " ".join([by_words, *spans])

    @property
    def _project(self) -> str:
        return str(self._episode.details.get("project") or "")

    def _person(self, who: str) -> str:
        if not who:
            return node_id("episode", self._episode.id)
        if who in self._speakers or who == OWNER:
            return person_node(who, self._episode)
        return node_id("person", who.replace(":", " "))  # With no colon, a name cannot pass for a voice's key.

    def _object(self, statement: Statement) -> str:
        if statement.kind == "detail" and statement.predicate in _DETAIL_NODES:
            return node_id(_DETAIL_NODES[statement.predicate], statement.value.replace(":", " "))
        if self._project and not statement.to and statement.kind != "detail":
            return node_id("project", self._project)
        return self._person(statement.to)

    def _meaning(self, statement: Statement) -> str:
        if self._vectors is None:
            return ""
        vector = self._vectors[self._rows[(statement.about or statement.turn).n]]
        return base64.b64encode(np.packbits(vector > 0).tobytes()).decode()


def _sentence(statement: Statement, who: str, text: str) -> str:
    text = inert(text)
    name = mention(who) if who else "?"
    if statement.kind == "detail":
        return _say(f"{{}}, {statement.predicate}: {{}}", name, inert(statement.value))
    if statement.kind == "decision":
        return _say("Decided: {}", text)
    if statement.kind == "preference":
        return text
    if statement.kind == "follow_up":
        return _say(_FOLLOW_UPS[statement.predicate], text)
    if statement.about:  # `text` is then another's request, which must not pass for the promise.
        text = f"{inert(' '.join(statement.quote.split())[:_LONGEST_TEXT])} (“{text}”)"
    if statement.to:
        return _say("{} promised {}: {}", name, mention(statement.to), text)
    return _say("{} took on: {}", name, text) if who else text
