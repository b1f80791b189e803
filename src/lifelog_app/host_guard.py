"""A server answers only to the owner's own names."""

import contextlib
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_EXTENSIONS = ("chrome-extension://", "moz-extension://", "safari-web-extension://")


def host_name(address: str) -> str:
    with contextlib.suppress(ValueError):
        return (urlsplit(address if "//" in address else f"//{address}").hostname or "").rstrip(".")
    return ""


async def refuse(scope: Scope, receive: Receive, send: Send, status: int, cause: str) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": 1008})
    else:
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        await JSONResponse({"detail": cause}, status, headers)(scope, receive, send)


class HostGuard:
    """Refuses a foreign Host, which is how a web page reaches loopback by DNS, and a foreign Origin."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str] = (), extensions: bool = False) -> None:
        self.app, self.extensions = app, extensions
        self.listed = {host_name(host) for host in hosts} - {""}

    def _cause(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if host_name(host) not in self.listed | LOOPBACK:
            return "This Host is not one of the server's names. Add it to the setting `hosts`."
        if origin is None or origin.partition("://")[2].lower() == host.lower() or host_name(origin) in self.listed:
            return None
        if self.extensions and origin.startswith(_EXTENSIONS) and "authorization" in headers:
            return None
        return "Requests from this Origin are refused."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (cause := self._cause(Headers(scope=scope))):
            await refuse(scope, receive, send, 403, cause)
        else:
            await self.app(scope, receive, send)
