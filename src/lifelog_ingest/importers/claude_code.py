"""Claude Code's session files: what was typed, answered and done. What a tool returned is never kept."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lifelog_core.days import parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in, text_in, value_in
from lifelog_core.ids import digest
from lifelog_core.masking import mask
from lifelog_core.records import Event
from lifelog_ingest.export_fields import is_json_with
from lifelog_ingest.importers import Item, Options, Problem, SessionTurn, Skipped, UncountedEvent, lines_of
from lifelog_ingest.payloads import parse_json, storable

FORMAT = "Claude Code"
SOURCE = "claude-code"
_INJECTED = re.compile(r"<(system-reminder|ide_selection|ide_opened_file)>.*?(?:</\1>|\Z)", re.DOTALL)
_NOT_TYPED = (
    "<command-",
    "<local-command-",
    "<bash-",
    "<task-notification",
    "<user-prompt-submit-hook",
    "[Request interrupted",
)
_FROM_PROGRAMS = re.compile(
    r"<(?:channel|teammate-message|agent-message|cross-session-message|scheduled-task|tick|monitor|task_notification"
    r"|background-task|agent-notification|[a-z-]{1,30}-hook|ide_[a-z_]{1,30}|mcp-[a-z-]{1,30})[\s>-]"
    r"|\[(?:[Mm]onitor\b|SYSTEM NOTIFICATION|Image: (?:source|original))"
    r"|(?:Stop|SubagentStop|\w{1,20}ToolUse) hook feedback:|Base directory for this skill:"
    r"|Caveat: The messages below were generated|This session is being continued from a previous conversation"
    r"|Another Claude session sent a message|The user wants to clarify these questions"
)
_COMMAND_PART = re.compile(r"<command-(name|args)>(.*?)(?:</command-\1>|\Z)", re.DOTALL)
_REFUSAL = re.compile(
    r"(?:The user doesn't want to proceed|Permission for this tool use was denied).{0,400}?"
    r"(?:the user said|the following reason for the rejection):(.*)",
    re.DOTALL,
)
_AFTER_REFUSAL = "\n\nNote: The user's next message may contain"
_TELLING_INPUTS = ("description", "command", "file_path", "notebook_path", "pattern", "url", "query")
_LONGEST_TEXT, _LONGEST_ACTION = 100_000, 400


def recognises(path: Path, head: str) -> bool:
    return is_json_with(head, "sessionId|leafUuid|trackedFileBackups")


def read(path: Path, options: Options) -> Iterator[Item]:
    return items_in(lines_of(path), options)


def items_in(lines: Iterable[tuple[int, str]], options: Options) -> Iterator[Item]:
    latest: Event | None = None
    titles: dict[str, str] = {}
    queue = _Queue()
    for number, line in lines:
        try:
            record = parse_json(line) if line.strip() else None
            if (kind := text_in(record, "type")) in ("custom-title", "ai-title"):
                titles[kind] = text_in(record, "customTitle") or text_in(record, "aiTitle")
            elif turns := queue.settled(record, list(_turns(record, options))):
                yield from turns
                latest = next((turn.event for turn in turns[::-1] if _is_lasting(turn)), latest)
            elif record:
                yield Skipped("tool results and bookkeeping")
        except LifelogError as error:
            yield Problem(f"line {number}", str(error)) if line.endswith("\n") else Skipped("still being written")
    if latest and (title := titles.get("custom-title") or titles.get("ai-title")):
        payload = {"session": latest.text("session"), "title": title[:200], "custom": "custom-title" in titles}
        payload["revises"] = latest.uid  # So no later title of a forgotten session is kept.
        yield UncountedEvent(
            Event(f"{SOURCE}:title:{digest(latest.text('session'), title)}", SOURCE, "title", latest.ts, payload)
        )


def _is_lasting(turn: SessionTurn) -> bool:
    """Whether a title may hang on it: it is stored, and was so by every release."""
    return bool(turn.event.text("text") and turn.event.text("cwd")) and not turn.was_passed_over


class _Queue:
    """What is typed during a reply is in no user record. It is in a `remove` record, an attachment, or both."""

    def __init__(self) -> None:
        self._removed: dict[str, SessionTurn] = {}
        self._unpaired: Counter[str] = Counter()

    def settled(self, record: object, turns: list[SessionTurn]) -> list[SessionTurn]:
        """The record's turns. An attachment that repeats a `remove` only tells whether the owner sent that."""
        if turns and _is_removal(record):
            text = _typed(_texts(record))
            self._removed[text] = turns[0]
            self._unpaired[text] += 1
        elif turns and _is_queued(record) and self._unpaired[text := _typed(_texts(record))]:
            self._unpaired[text] -= 1
            removed = self._removed[text].event
            withdrawn = replace(removed, payload=removed.payload | {"text": ""})
            return [] if turns[0].event.text("text") else [SessionTurn(withdrawn)]
        elif text_in(record, "type") == "assistant":
            self._removed.clear()
            self._unpaired.clear()
        return turns


def _turns(record: Any, options: Options) -> Iterator[SessionTurn]:
    if any(value_in(record, flag) for flag in ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")):
        return
    parts = list(_parts(record))
    if not parts and not _typed_indirectly(record):
        return
    ts = parse_time(text_in(record, "timestamp") or text_in(record, "attachment", "timestamp"), options.zone)
    where = {"session": text_in(record, "sessionId"), "cwd": text_in(record, "cwd")}
    if branch := text_in(record, "gitBranch"):
        where["branch"] = branch[:200]
    # A resumed session copies records with their uuids, and may or may not rewrite their session.
    name = text_in(record, "uuid")[:100] or digest(ts.timestamp(), parts)
    marks = {"queued": True} if _is_queued(record) else {}
    for order, (kind, text) in enumerate(parts or [("prompt", "")]):
        if kind == "prompt":
            text = _prompt(record) if parts else _typed_indirectly(record)
        event = Event(f"{SOURCE}:{name}:{order}", SOURCE, kind, ts, {**where, **marks, "text": text[:_LONGEST_TEXT]})
        yield SessionTurn(event, was_passed_over=not parts or _is_queued(record))


def _is_removal(record: object) -> bool:
    return text_in(record, "type") == "queue-operation" and text_in(record, "operation") == "remove"


def _is_queued(record: object) -> bool:
    return text_in(record, "type") == "attachment" and text_in(record, "attachment", "type") == "queued_command"


def _blocks(record: object) -> list[Any]:
    path = ("attachment", "prompt") if _is_queued(record) else ("message", "content")
    content = value_in(record, "content") if _is_removal(record) else value_in(record, *path)
    return content if isinstance(content, list) else [{"type": "text", "text": text_in(content)}]


def _texts(record: object) -> list[str]:
    return [text_in(block, "text") for block in _blocks(record) if text_in(block, "type") == "text"]


def _typed(texts: Iterable[str]) -> str:
    """The texts less the harness's own. The uid of a record with no `uuid` is made from this, so it must not change."""
    typed = (_INJECTED.sub("", text).strip() for text in texts)
    return "\n".join(text for text in typed if text and not text.startswith(_NOT_TYPED))


def _parts(record: object) -> Iterator[tuple[str, str]]:
    """The record's replies and actions, or what stands in the place of a prompt, whoever sent it."""
    kind, blocks = text_in(record, "type"), _blocks(record)
    if kind == "user" or _is_removal(record) or _is_queued(record):
        beside_result = any(text_in(block, "type") == "tool_result" for block in blocks)
        if (prompt := _typed(_texts(record))) and not (beside_result and value_in(record, "toolUseResult")):
            yield "prompt", prompt
    elif kind == "assistant":
        if reply := "\n\n".join(_texts(record)).strip():
            yield "reply", reply
        yield from (("action", _action(block)) for block in blocks if text_in(block, "type") == "tool_use")


def _is_from_program(record: object) -> bool:
    """Newer records say who sent them."""
    told = value_in(record, "attachment") if _is_queued(record) else record
    if origin := text_in(told, "origin", "kind") or text_in(record, "origin", "kind"):
        return origin != "human"
    is_other_mode = text_in(told, "commandMode") not in ("", "prompt")
    return is_other_mode or text_in(told, "promptSource") == "system" or bool(value_in(told, "isMeta"))


def _prompt(record: object) -> str:
    """What the owner typed, or nothing if a program sent it."""
    if _is_from_program(record):
        return ""
    return _typed(text for text in _texts(record) if not _FROM_PROGRAMS.match(_INJECTED.sub("", text).strip()))


def _typed_indirectly(record: object) -> str:
    """What was typed after a slash command, on refusing a tool, or in answer to the agent's questions."""
    if text_in(record, "type") != "user" or _is_from_program(record):
        return ""
    for text in (_INJECTED.sub("", text).strip() for text in _texts(record)):
        command = dict(_COMMAND_PART.findall(text)) if text.startswith("<command-") else {}
        if arguments := command.get("args", "").strip():
            return f"{command.get('name', '').strip()} {arguments}".strip()
    answers = value_in(record, "toolUseResult", "answers")
    if isinstance(answers, dict) and list_in(record, "toolUseResult", "questions"):
        return "\n".join(f"{question} → {text_in(answer)}" for question, answer in answers.items() if text_in(answer))
    failures = (block for block in _blocks(record) if text_in(block, "type") == "tool_result" and block.get("is_error"))
    return "\n".join(dict.fromkeys(filter(None, map(_said_on_refusing, failures))))


def _said_on_refusing(result: object) -> str:
    text = text_in(result, "content") or "\n".join(text_in(part, "text") for part in list_in(result, "content"))
    refusal = _REFUSAL.match(text)
    said = _typed([refusal[1].partition(_AFTER_REFUSAL)[0]]) if refusal else ""
    return "" if _FROM_PROGRAMS.match(said) else said


def _action(use: object) -> str:
    """A tool call as one line.

    A file's new content is left out, and so is what was asked of an MCP server, which may be lifelog itself.
    """
    name = text_in(use, "name")
    told = [] if name.startswith("mcp__") else [text_in(use, "input", key) for key in _TELLING_INPUTS]
    # Masked before it is cut, since half a key would no longer be known as one.
    return mask(storable(f"[{name}] {': '.join(filter(None, told))}"[:_LONGEST_TEXT])).strip()[:_LONGEST_ACTION]
