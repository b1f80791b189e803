"""Who may speak to the server: only by the owner's own names, and only with a token."""

import contextlib
import hmac
from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

if TYPE_CHECKING:
    from lifelog_resources.home import Home

_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_EXTENSIONS = ("chrome-extension://", "moz-extension://", "safari-web-extension://")
_FOR_DEVICES = frozenset(
    {"POST /chunks", "POST /events", "POST /devices/report", "GET /recorder/day", "GET /mac/today"}
)


def _host_name(address: str) -> str:
    with contextlib.suppress(ValueError):
        return (urlsplit(address if "//" in address else f"//{address}").hostname or "").rstrip(".")
    return ""


async def refuse(scope: Scope, receive: Receive, send: Send, status: int, cause: str) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": 1008})
    else:
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        await JSONResponse({"detail": cause}, status, headers)(scope, receive, send)


class OwnNames:
    """Refuses a foreign Host, which is how a web page reaches loopback by DNS, and a foreign Origin."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str] = (), extensions: bool = False) -> None:
        self.app, self.extensions = app, extensions
        self.listed = {_host_name(host) for host in hosts} - {""}

    def _cause(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if _host_name(host) not in self.listed | _LOOPBACK:
            return "This Host is not one of the server's names. Add it to the setting `hosts`."
        if origin is None or origin.partition("://")[2].lower() == host.lower() or _host_name(origin) in self.listed:
            return None
        if self.extensions and origin.startswith(_EXTENSIONS) and "authorization" in headers:
            return None
        return "Requests from this Origin are refused."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (cause := self._cause(Headers(scope=scope))):
            await refuse(scope, receive, send, 403, cause)
        else:
            await self.app(scope, receive, send)


class TokenRequired:
    """Stands before every route, so that a new one cannot be left open, and no body is read from a stranger."""

    def __init__(self, app: ASGIApp, home: "Home") -> None:
        self.app, self.home = app, home

    @staticmethod
    def _is_public(scope: Scope) -> bool:
        """The phone recorder's files are the same for everyone, and hold no data."""
        recorder = scope.get("method") in ("GET", "HEAD") and f"{scope['path']}/".startswith("/phone/")
        return bool(recorder or scope["path"] == "/health")

    async def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        from lifelog_resources.devices import Devices

        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        sent = token.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        if self._is_public(scope) or hmac.compare_digest(sent, self.home.token.encode()):
            return None
        if not sent or not (device := await run_in_threadpool(self.home.shared(Devices).admit, sent)):
            return 401, "Send the token as `Authorization: Bearer TOKEN`."
        if f"{scope.get('method')} {scope['path']}" not in _FOR_DEVICES:
            return 403, "A device's token can add to the memory, but cannot read or change it."
        scope.setdefault("state", {})["device"] = device
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (refusal := await self._refusal(scope)):
            await refuse(scope, receive, send, *refusal)
        else:
            await self.app(scope, receive, send)
