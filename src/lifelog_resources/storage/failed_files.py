"""The inbox's `failed/` folder: input that could not be taken in, each file with its cause beside it."""

import contextlib
from pathlib import Path

from lifelog_core.questions import Question
from lifelog_core.records import Failure
from lifelog_resources.home import Home
from lifelog_resources.storage.atomic_files import replacing, write_text

CAUSE = ".cause.txt"
_QUESTION = "\nQuestion: "


def failed_folder(home: Home) -> Path:
    return home.inbox / "failed"


def cause_file(path: Path) -> Path:
    return path.with_name(path.name + CAUSE)


def free_name(folder: Path, name: str) -> Path:
    """A path in the folder that overwrites nothing, and leaves room in the name for what is written beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    stem, suffix = Path(name).stem.encode(errors="replace")[:200].decode(errors="ignore"), Path(name).suffix[:12]
    path, copy = folder / f"{stem}{suffix}", 1
    while path.exists():
        copy += 1
        path = folder / f"{stem} ({copy}){suffix}"
    return path


def set_aside_file(home: Home, path: Path, cause: str, question: Question | None = None) -> Path:
    kept = free_name(failed_folder(home), path.name)
    write_cause(kept, cause, question)
    return path.rename(kept)


def write_cause(path: Path, cause: str, question: Question | None) -> None:
    write_text(cause_file(path), cause + (_QUESTION + question.model_dump_json() if question else "") + "\n")


def read_cause(path: Path) -> tuple[list[str], Question | None]:
    """All the lines of a file's cause, and what the owner could say to have it read."""
    cause, _, asked = cause_file(path).read_text(encoding="utf-8", errors="replace").partition(_QUESTION)
    with contextlib.suppress(ValueError):
        return cause.splitlines(), Question.model_validate_json(asked)
    return cause.splitlines(), None


def set_aside_text(home: Home, name: str, text: str, cause: str) -> None:
    write_text(cause_file(failed_folder(home) / name), cause + "\n")
    with replacing(failed_folder(home) / name, durable=True) as draft:
        draft.write_text(text, encoding="utf-8")


def set_aside(home: Home) -> dict[Path, Failure]:
    """The files that wait there, each with the first line of its cause."""
    found = {}
    for cause in sorted(failed_folder(home).glob(f"*{CAUSE}")):
        if (path := cause.with_name(cause.name.removesuffix(CAUSE))).exists():
            first_line = cause.read_text(encoding="utf-8", errors="replace").partition("\n")[0]
            found[path] = Failure(str(path.relative_to(home.root)), first_line)
    return found
