"""The phone recorder's files. They are served with no token, so only those on this list are."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

import lifelog_clients
from lifelog_core.errors import NotFoundError

_CLIENTS = Path(lifelog_clients.__file__).parent
_FILES = (
    {"": _CLIENTS / "phone" / "index.html"}
    | {path.name: path for path in (_CLIENTS / "phone").iterdir()}
    | {f"shared/{path.name}": path for path in (_CLIENTS / "shared").iterdir()}
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

router = APIRouter(include_in_schema=False)


@router.get("/phone/{name:path}")
def recorder_file(name: str) -> FileResponse:
    if name not in _FILES:
        raise NotFoundError("The recorder has no such file")
    return FileResponse(_FILES[name], headers=_HEADERS)
