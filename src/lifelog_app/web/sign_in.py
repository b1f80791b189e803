"""Sign-in links and cookies. Both are signed with the owner's token, so changing it ends them all."""

import hashlib
import hmac
import time

from starlette.requests import HTTPConnection
from starlette.responses import Response

from lifelog_resources.home import Home

WRITE_HEADER = "x-lifelog"
"""No other site can send it without asking first, and this server never agrees."""
_SECONDS = {"link": 7 * 86400, "cookie": 90 * 86400}


def _signed(home: Home, purpose: str, expires: int) -> str:
    signature = hmac.new(home.token.encode(), f"{purpose} {expires}".encode(), hashlib.sha256).hexdigest()
    return f"{expires}.{signature[:40]}"


def new_key(home: Home, purpose: str) -> str:
    return _signed(home, purpose, int(time.time()) + _SECONDS[purpose])


def is_valid(home: Home, purpose: str, key: str) -> bool:
    expires = key.partition(".")[0]
    fresh = key.isascii() and expires.isdecimal() and len(expires) < 12 and int(expires) > time.time()
    return fresh and hmac.compare_digest(key, _signed(home, purpose, int(expires)))


def sign_in_link(home: Home, address: str) -> str:
    return f"{address}/sign-in?key={new_key(home, 'link')}"


def cookie_name(home: Home) -> str:
    """Cookies do not tell ports apart, and a demo may run beside the real home."""
    return "lifelog_" + hashlib.sha256(bytes(home.root)).hexdigest()[:8]


def set_cookie(home: Home, request: HTTPConnection, response: Response) -> None:
    secure = request.url.scheme == "https"
    key, seconds = new_key(home, "cookie"), _SECONDS["cookie"]
    response.set_cookie(cookie_name(home), key, seconds, httponly=True, samesite="strict", secure=secure)


def cookie_status(home: Home, request: HTTPConnection) -> int:
    """200 if the cookie admits this request."""
    if not is_valid(home, "cookie", request.cookies.get(cookie_name(home), "")):
        return 401
    # SameSite counts another port of this host as the same site.
    own_page = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    reads = request.scope.get("method") in ("GET", "HEAD")
    return 200 if own_page and (reads or WRITE_HEADER in request.headers) else 403
