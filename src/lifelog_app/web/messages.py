"""Messages as the web app shows them. It has a control where the terminal has a command, so it names none."""

import re

_COMMAND = r"`(?:lifelog|uv) [^`]*`|(?<![\w-])--[a-z]{2}|\brun: lifelog .*|\bchmod \d"
_HAS_COMMAND = re.compile(_COMMAND)
_SENTENCE_START = re.compile(r"(?<=\.) (?=[A-Z`])")
# From the clause that has the command up to the next colon or semicolon, or the sentence's end.
_ADVICE = re.compile(rf"[:,;] (?:[^:,;]*, or )?[^:,;]*?(?:{_COMMAND})(?:`[^`]*`|[^:;])*?(?=[:;] |\.?$)")


def without_commands(message: str) -> str:
    """The message, less each clause that tells what to type. A sentence that says nothing else goes whole."""
    if not _HAS_COMMAND.search(message):
        return message
    sentences = (_ADVICE.sub("", sentence) for sentence in _SENTENCE_START.split(message))
    return " ".join(sentence for sentence in sentences if not _HAS_COMMAND.search(sentence))


def all_without_commands(messages: list[str]) -> list[str]:
    return list(filter(None, map(without_commands, messages)))
