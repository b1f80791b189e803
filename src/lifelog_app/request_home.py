"""The home that a route works on."""

from typing import Annotated

from fastapi import Depends, Request

from lifelog_resources.home import Home


async def _home(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


ServedHome = Annotated[Home, Depends(_home)]
