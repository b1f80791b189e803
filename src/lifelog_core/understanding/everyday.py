"""The commitments, follow-ups and decisions of chats, short talk and prose notes."""

import re
from collections.abc import Iterator
from datetime import date

import numpy as np

from lifelog_core.days import day_of
from lifelog_core.facts import SURE
from lifelog_core.records import OWNER, VOICE_PREFIX
from lifelog_core.sources import kind_named
from lifelog_core.understanding import cues
from lifelog_core.understanding.due_dates import due_in, implied_due_in, named_due_in
from lifelog_core.understanding.everyday_model import (
    ACTS,
    DECISION,
    DONE,
    DROPPED,
    MOVED,
    PROMISE,
    PROPOSAL,
    REACH,
    REQUEST,
    Exchange,
    scores_of,
    wording_odds,
)
from lifelog_core.understanding.features import tokens_of
from lifelog_core.understanding.fitted import Weights, load_weights
from lifelog_core.understanding.languages import is_other_language
from lifelog_core.understanding.meetings import is_talk
from lifelog_core.understanding.passages import passages_of, prose_passages
from lifelog_core.understanding.plain_promises import is_plain_promise
from lifelog_core.understanding.statements import Conversation, Statement
from lifelog_core.understanding.subjects import is_bare
from lifelog_core.words import plain, stop_words, words_of

# Chosen by cross-validation.
_LEAST_PROMISE = 0.35
_LEAST_DECISION = 0.27
_LEAST_FOLLOW_UP = 0.06
"""This only makes it a candidate. `follow_ups` weighs its confidence with how well it fits a commitment."""
_LEAST_REQUEST = 0.15
_ASKED_BY_NAME = 0.6
"""In a group, what is added to the strength of a request that opens with the name of the one who answers."""
_LENIENT_SHARE = 0.5

_LEAST_IN_LONG_NOTE = 0.7
_LONG_NOTE = 12
"""In lines. A longer note is often pasted from elsewhere."""
_SHORT_CHARACTERS = 100
_LANGUAGE_SAMPLE = 40

_REMINDS_SELF = re.compile(r"\b(?:remind me|note to self|nhac (?:toi|minh|tui))\b")
_SETS_REMINDER = re.compile(r"\bremind me to \w|^nhac (?:toi|minh|tui) (?!moi\b|lai\b|voi\b)\w")
_SURE_REMINDER = 0.8
_NAMED_WILL = re.compile(r"^(?:(?:And|So|Then|Còn|Và),? )?(\w+(?: \w+){0,2}?) (?:will|sẽ) ")
_GIVEN_TO = re.compile(
    r"(?:^|[.,!?] |\b(?:và|and|còn|thì|cho) )@?([^\W\d]+)(?=,| ơi\b| will\b| sẽ\b| lo\b| phụ trách\b| to\b|'s job)"
)
_TAKE_ON, _AGREE, _REMIND = (cues.NAMES.index(name) for name in ("take_on", "agree", "remind"))
_ACCEPTING = {cues.NAMES.index(name) for name in ("agree", "take_on", "will", "errand", "person")}


def everyday_statements(
    conversation: Conversation, weights: Weights | None = None, lenient: bool = False
) -> list[Statement]:
    """`weights` stand in for the fitted ones, and `lenient` lowers the thresholds. A note is read without vectors."""
    exchange = exchange_of(conversation)
    sample = [token for passage in exchange.passages[:_LANGUAGE_SAMPLE] for token in passage.tokens]
    if not exchange.passages or is_other_language(sample):
        return []
    return list(_Reader(conversation, exchange, weights or load_weights("everyday")).statements(lenient))


def exchange_of(conversation: Conversation) -> Exchange:
    if kind_named(conversation.episode.kind).editable:
        return Exchange(prose_passages(conversation.turns), "note", None)
    passages = passages_of(conversation.turns)
    vectors = None if conversation.vectors is None else conversation.vectors[[passage.row for passage in passages]]
    return Exchange(passages, "talk" if is_talk(conversation.episode) else "chat", vectors)


class _Reader:
    def __init__(self, conversation: Conversation, exchange: Exchange, weights: Weights) -> None:
        self._zone, self._weights = conversation.zone, weights
        self._passages, self._medium = exchange.passages, exchange.medium
        scores = scores_of(exchange, weights)
        self._alone, self._scores = scores.alone, scores.in_context
        silent = conversation.episode.details.get("addressed") or ()
        self._speakers = list(dict.fromkeys([*(turn.speaker for turn in conversation.turns), *silent]))
        for at, passage in enumerate(self._passages):
            if _REMIND in passage.cues and _SETS_REMINDER.search(plain(passage.text)):
                self._scores[at, PROMISE] = max(self._scores[at, PROMISE], _SURE_REMINDER)
            elif self._medium == "chat" and is_plain_promise(passage, self._day(at)):
                self._scores[at, PROMISE] = max(self._scores[at, PROMISE], SURE)
        if self._medium == "note" and len(self._passages) > _LONG_NOTE:
            self._scores = np.where(self._scores < _LEAST_IN_LONG_NOTE, 0, self._scores)

    def statements(self, lenient: bool) -> Iterator[Statement]:
        share = _LENIENT_SHARE if lenient else 1
        follow_ups = self._scores[:, [DONE, MOVED, DROPPED]]
        for at in np.flatnonzero(follow_ups.sum(axis=1) >= _LEAST_FOLLOW_UP).tolist():
            yield from self._follow_up(at, (DONE, MOVED, DROPPED)[follow_ups[at].argmax()], follow_ups[at].sum())
        yield from map(self._commitment, self._peaks(PROMISE, share * _LEAST_PROMISE))
        yield from map(self._decision, self._peaks(DECISION, share * _LEAST_DECISION))

    def _peaks(self, act: int, least: float) -> list[int]:
        """The places that reach the threshold. Of two close together that say one thing, the likelier."""
        chosen: list[int] = []
        for at in np.flatnonzero(self._scores[:, act] >= least).tolist():
            if act == PROMISE and self._only_follows_acceptance(at, chosen):
                continue
            if not chosen or not self._restates(act, chosen[-1], at):
                chosen.append(at)
            elif self._scores[at, act] > self._scores[chosen[-1], act]:
                chosen[-1] = at
        return chosen

    def _only_follows_acceptance(self, at: int, promises: list[int]) -> bool:
        """Whether the request is already taken on, and nothing in this passage takes it on too."""
        passage = self._passages[at]
        return (
            bool(promises)
            and at - promises[-1] < REACH
            and is_bare(passage.text)
            and _ACCEPTING.isdisjoint(passage.cues)
        )

    def _restates(self, act: int, earlier: int, later: int) -> bool:
        first, second = self._passages[earlier], self._passages[later]
        if later - earlier > 2:
            return False
        if act == DECISION and self._medium != "note":
            return later - earlier == 1 or is_bare(second.text)
        if first.turn.speaker != second.turn.speaker:
            return later - earlier == 1 and is_bare(second.text) and self._alone[earlier, REQUEST] > 0.5
        return is_bare(first.text) or is_bare(second.text)

    def _commitment(self, at: int) -> Statement:
        passage, quote = self._passages[at], self._quote(at, PROMISE)
        request = self._answered(at, REQUEST)
        who, to = self._parties(at, request)
        about = request if request is not None and is_bare(passage.text) else None
        return Statement(
            "commitment",
            passage.turn,
            quote,
            text="" if about is None else self._quote(about, REQUEST),
            about=None if about is None else self._passages[about].turn,
            context="" if request is None else self._quote(request, REQUEST),
            confidence=float(self._scores[at, PROMISE]),
            who=who,
            to=to,
            due=self._due(at, quote, request),
        )

    def _decision(self, at: int) -> Statement:
        passage = self._passages[at]
        proposal = self._answered(at, PROPOSAL, least=0)
        about = proposal if is_bare(passage.text) else None
        return Statement(
            "decision",
            passage.turn,
            self._quote(at, DECISION),
            text="" if about is None else self._quote(about, PROPOSAL),
            about=None if about is None else self._passages[about].turn,
            context="" if proposal is None else self._quote(proposal, PROPOSAL),
            confidence=float(self._scores[at, DECISION]),
            who=OWNER if self._medium == "note" else "",
        )

    def _follow_up(self, at: int, act: int, confidence: float) -> Iterator[Statement]:
        passage = self._passages[at]
        due = due_in(passage.text, self._day(at)) if act == MOVED else None
        if due or act != MOVED:
            before = self._passages[at - 1].text if at and is_bare(passage.text) else ""
            yield Statement(
                "follow_up",
                passage.turn,
                passage.text,
                context=before[:_SHORT_CHARACTERS],
                confidence=min(float(confidence), 1),
                who=OWNER if self._medium == "note" else "",
                due=due,
                predicate=ACTS[act],
            )

    def _quote(self, at: int, act: int) -> str:
        """A short passage whole. Of a longer one the telling sentence, with the one before if it says little."""
        passage = self._passages[at]
        is_short = len(passage.text) <= _SHORT_CHARACTERS and "\n\n" not in passage.text
        if is_short or len(sentences := passage.sentences()) == 1:
            return passage.text
        odds = wording_odds(sentences, self._weights)[:, act]
        best = int(np.argmax(odds - [2 * is_bare(sentence.text) for sentence in sentences]))
        if best and is_bare(sentences[best].text):
            start = passage.text.index(sentences[best - 1].text)
            return passage.text[start : passage.text.index(sentences[best].text, start) + len(sentences[best].text)]
        return sentences[best].text.strip()

    def _answered(self, at: int, act: int, least: float = _LEAST_REQUEST) -> int | None:
        """The place of the request or proposal, by someone else, that this passage most likely answers."""
        speaker = self._passages[at].turn.speaker
        strengths = {
            earlier: max(self._alone[earlier, act], self._scores[earlier, act]) * 0.8 ** (at - earlier - 1)
            for earlier in range(max(at - REACH, 0), at)
            if self._passages[earlier].turn.speaker != speaker or (not speaker and self._medium == "talk")
        }
        names = set() if speaker == OWNER else {word for word in words_of(speaker) if word.istitle()}
        for earlier in strengths:
            if len(self._speakers) > 2 and not names.isdisjoint(words_of(self._passages[earlier].text)[:2]):
                strengths[earlier] += _ASKED_BY_NAME
        best = max(strengths, key=strengths.__getitem__, default=None)
        if best is None or strengths[best] >= least:
            return best
        return best if is_bare(self._passages[at].text) and _AGREE in self._passages[at].cues else None

    def _parties(self, at: int, request: int | None) -> tuple[str, str]:
        """Who owes it, and to whom."""
        passage = self._passages[at]
        speaker = passage.turn.speaker
        if self._medium == "note":
            return OWNER, ""
        if _REMINDS_SELF.search(plain(passage.text)):
            return speaker or OWNER, ""
        if named := self._given_to(at):
            return named, speaker
        if request is not None:
            return speaker, self._passages[request].turn.speaker
        others = [key for key in self._speakers[:3] if key != speaker]
        return speaker, others[0] if len(others) == 1 else ""

    def _given_to(self, at: int) -> str:
        """The person whom a task is given out to, by name, in a meeting."""
        passage = self._passages[at]
        if self._medium != "talk" or _TAKE_ON in passage.cues or {"i", "i'll"} & {*passage.tokens}:
            return ""
        others = (key for key in self._speakers if key not in (passage.turn.speaker, OWNER))
        by_word = {word: key for key in others if not key.startswith(VOICE_PREFIX) for word in words_of(key)}
        for match in _GIVEN_TO.finditer(passage.text):
            if match[1] in by_word:
                return by_word[match[1]]
        absent = _NAMED_WILL.match(passage.text)
        is_name = absent and absent[1].istitle() and absent[1].split()[0].lower() not in stop_words(())
        return absent[1] if absent and is_name and not cues.cues_in(tokens_of(absent[1]), False) else ""

    def _due(self, at: int, quote: str, request: int | None) -> date | None:
        """A day named in the acceptance beats one in the request, or in what was said between them."""
        texts = [quote, self._passages[at].text]
        if request is not None:
            texts += [passage.text for passage in self._passages[request:at]]
            if request and self._passages[request - 1].turn.speaker == self._passages[request].turn.speaker:
                texts.append(self._passages[request - 1].text)
        texts, day = list(dict.fromkeys(texts)), self._day(at)
        found = (find(text, day) for find in (named_due_in, implied_due_in) for text in texts)
        return next(filter(None, found), None)

    def _day(self, at: int) -> date:
        return day_of(self._passages[at].turn.ts, self._zone)
