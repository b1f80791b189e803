"""The HTTP server: every module in `routes`, and MCP, behind the guards."""

import importlib
import pkgutil
from importlib.metadata import version
from typing import Any

import sqlalchemy as sa
from fastapi import FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel
from starlette.requests import ClientDisconnect
from starlette.routing import Route

from lifelog_app import routes
from lifelog_app.authentication import TokenRequired
from lifelog_app.request_change import OneChangePerRequest
from lifelog_app.request_home import CurrentSettings, LedgerRequired
from lifelog_app.web.pages import StrictHeaders, add_pages
from lifelog_core.errors import ConflictError, LifelogError, NotFoundError, TooLargeError
from lifelog_core.questions import Question, question_in
from lifelog_ingest.payloads import storable
from lifelog_ingest.request_bodies import BoundedBodies
from lifelog_mcp.http import mcp_endpoint
from lifelog_resources.home import Home

_STATUS = {NotFoundError: 404, ConflictError: 409, TooLargeError: 413}


class Refusal(BaseModel):
    detail: str
    question: Question | None = None


async def _refusal(_request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        status, cause = 422, "; ".join(faults)
    elif isinstance(error, OSError | sa.exc.OperationalError):
        # Devices keep what gets a 5xx, and send it again.
        reason = error.orig if isinstance(error, sa.exc.OperationalError) else error.strerror
        status, cause = 503, f"The home folder cannot be used just now: {reason}"
    else:
        status, cause = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400), str(error)
    refusal = Refusal(detail=storable(cause), question=question_in(error))
    return JSONResponse(refusal.model_dump(exclude_none=True), status)


def create_app(home: Home) -> FastAPI:
    mcp, lifespan = mcp_endpoint(home)
    refusals: dict[int | str, dict[str, Any]] = {
        status: {"model": Refusal, "description": "Refused, with the cause"} for status in ("4XX", 422, 503)
    }
    # FastAPI's own documentation pages load scripts from another host.
    app = FastAPI(
        title="lifelog",
        version=version("lifelog"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        responses=refusals,
        dependencies=[Security(HTTPBearer(auto_error=False))],
    )
    app.state.home = home
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(importlib.import_module(f"{routes.__name__}.{module.name}").router)
    app.router.routes.append(Route("/mcp", mcp))
    add_pages(app)
    for kind in (LifelogError, RequestValidationError, ClientDisconnect, OSError, sa.exc.OperationalError):
        app.add_exception_handler(kind, _refusal)
    app.add_middleware(OneChangePerRequest)
    app.add_middleware(BoundedBodies)
    app.add_middleware(LedgerRequired, home=home)
    app.add_middleware(TokenRequired, home=home)
    app.add_middleware(CurrentSettings, home=home)
    app.add_middleware(StrictHeaders)
    return app
