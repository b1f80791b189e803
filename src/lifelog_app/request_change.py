"""What one request decides is one change, which History lists and undoes as a whole."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from lifelog_resources.ledger.changes import one_change


class OneChangePerRequest:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith("/api/"):
            with one_change(in_app="X-Lifelog" in Headers(scope=scope)):
                await self.app(scope, receive, send)
        else:
            await self.app(scope, receive, send)
