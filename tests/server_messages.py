"""The sentences that the server writes for the owner, read from its source. A value in one is `{}`."""

import ast
import re
from pathlib import Path

import lifelog_app

SOURCE = Path(lifelog_app.__file__).parents[1]
_NEVER_SHOWN = re.compile(
    r"lifelog_mcp/|/commands/|/demo/|lifelog_app/(cli|child|output|service|setup_steps|startup|supervisor|file_import"
    r"|client_files|cloud_consent|dagster_\w+|server_socket|syncing)\.py|/(evaluation|reviews|backend_comparison|cluster"
    r"|export\w*|migrat\w*|receiver|postgres_migration|request_bodies|items)\.py|/(migrations|understanding|rendering)/"
)
"""Modules that speak only to a terminal, an agent or a device, or that have both languages themselves."""
_CALLS = re.compile(
    r"\w*Error|[Ff]inding|Problem|Remark|Skipped|Failure|add_problem|partition_failure|refuse|Question|Fault"
)
_LISTS = re.compile(r"notes|remarks|warnings|problems|failure|causes?")
_FUNCTIONS = re.compile(r"\w*(notes?|notes_on|findings|problems|gaps|lost|advice|fault|_inexact|_left_behind)")
_CONSTANTS = re.compile(r"_?(BY_\w+|LOST|CHOSEN|NOTHING_IS_CLOSE|BACKUPS|UNFORESEEN|TOO_L\w+|LOCKED|NO_[A-Z]+)")


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _is_message(node, path):
    """Whether the texts inside this node are for the owner."""
    if isinstance(node, ast.Raise):
        return "settings" in path.parts or not re.match(
            r"raise (Value|Type|Key|Assertion|Runtime)Error", ast.unparse(node)
        )
    if isinstance(node, ast.Call):
        is_added = _name(node.func) in ("append", "insert", "__init__") and re.search(
            rf"{_LISTS.pattern}|super", ast.unparse(node.func)
        )
        return is_added or (_CALLS.fullmatch(_name(node.func)) and _name(node.func) != "ValueError")
    if isinstance(node, ast.keyword):
        return _LISTS.fullmatch(node.arg or "")
    if isinstance(node, ast.Assign | ast.AugAssign):
        name = _name(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        return _LISTS.fullmatch(name) or _CONSTANTS.fullmatch(name)
    return isinstance(node, ast.FunctionDef) and (_FUNCTIONS.fullmatch(node.name) or "doctor" in path.parts)


def _texts(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):  # Not a docstring.
        for child in ast.iter_child_nodes(node):
            yield from _texts(child)


def templates():
    """Each with the file that has it. One of fewer than two words is left out."""
    found = {}
    for path in sorted(SOURCE.rglob("*.py")):
        if not _NEVER_SHOWN.search(path.as_posix()):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                for text in _texts(node) if _is_message(node, path) else ():
                    if re.search(r"[A-Za-z]{2}.* .*[a-z]{2}", text) and not text.startswith(("SELECT", "PRAGMA")):
                        found.setdefault(text.strip(), path.relative_to(SOURCE).as_posix())
    return found
