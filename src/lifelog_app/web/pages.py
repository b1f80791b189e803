"""The app's own files. They hold none of the owner's data, so they need no sign-in."""

import re
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lifelog_app.web.sign_in import is_valid, set_cookie

_STATIC = Path(__file__).with_name("static")
_VIEWS = sorted(path.stem for path in (_STATIC / "views").glob("*.js"))
_PUBLIC = re.compile(rf"/|/sign-in|/app/.+|/(?:{'|'.join(_VIEWS)})(?:/.*)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; media-src 'self' blob:; manifest-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def is_page(scope: Scope) -> bool:
    return scope.get("method") in ("GET", "HEAD") and bool(_PUBLIC.fullmatch(scope["path"]))


async def _shell(_request: Request) -> Response:
    return FileResponse(_STATIC / "index.html")


async def _sign_in(request: Request) -> Response:
    home = request.app.state.home
    valid = is_valid(home, "link", request.query_params.get("key", ""))
    response = RedirectResponse("/" if valid else "/?expired", 303)
    if valid:
        set_cookie(home, request, response)
    return response


def add_pages(app: FastAPI) -> None:
    app.add_route("/sign-in", _sign_in, include_in_schema=False)
    for path in ("/", *(f"/{view}{rest}" for view in _VIEWS for rest in ("", "/{rest:path}"))):
        app.add_route(path, _shell, include_in_schema=False)
    app.mount("/app", StaticFiles(directory=_STATIC))


class StrictHeaders:
    """Adds the security headers to every reply that has not set its own."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def strict(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # The browser's cache would outlive a forgetting.
                caching = "no-cache" if scope["path"].startswith("/app/") else "no-store"
                for name, value in {**_HEADERS, "Cache-Control": caching}.items():
                    headers.setdefault(name, value)
            await send(message)

        await self.app(scope, receive, strict)
