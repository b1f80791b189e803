"""MCP over streamable HTTP."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from lifelog_mcp.access import Access
from lifelog_mcp.server import build_server
from lifelog_resources.home import Home


def mcp_endpoint(home: Home) -> tuple[ASGIApp, Callable[..., AbstractAsyncContextManager[None]]]:
    """An app that answers at any path, and the lifespan it needs. The caller checks the token, Host and Origin."""
    server = build_server(Access(lambda: home))
    unguarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(json_response=True, stateless_http=True, transport_security=unguarded)
    sessions = server.session_manager
    return sessions.asgi_app, lambda *_: sessions.run()
