"""The server, as a client sees it."""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlsplit

import urllib3

from lifelog_clients.folder import ClientError


class AwayError(ClientError):
    """The server cannot take it now. Keep it, and try again."""


class RefusedError(ClientError):
    """The server will never take it. Set it aside."""


@dataclass(frozen=True)
class Server:
    address: str
    token: str = field(repr=False)

    @classmethod
    def from_link(cls, link: str) -> "Server":
        try:
            parts = urlsplit(link.strip().strip("<>\"'"))
            token = parse_qs(parts.fragment)["token"][0]
            if parts.scheme in ("http", "https") and parts.hostname and token.isascii() and token.isprintable():
                return cls(f"{parts.scheme}://{parts.netloc}", token)
        except (ValueError, KeyError):
            pass
        raise ClientError("That is not a pairing link. `lifelog devices add NAME` prints one, ending in #token=…")

    def ask(self, method: str, path: str, expect: str, timeout: float = 20, **request: Any) -> dict[str, Any]:
        """The reply, which holds `expect`: a hotel's sign-in page also answers 200, and has accepted nothing."""
        headers = {"Authorization": f"Bearer {self.token}"}
        try:
            reply = urllib3.request(
                method, self.address + path, headers=headers, timeout=timeout, retries=False, redirect=False, **request
            )
        except urllib3.exceptions.HTTPError:
            raise AwayError(f"The server at {self.address} cannot be reached") from None
        try:
            body = dict(json.loads(reply.data))
        except (ValueError, TypeError):
            body = {}
        if reply.status in (200, 201) and expect in body:
            return body
        if reply.status == 401:
            raise AwayError("The server does not know this token. Pair again.")
        cause = f"The server answered {reply.status}: {body.get('detail', 'it does not look like a lifelog')}"
        raise (RefusedError if reply.status in (400, 413, 422) else AwayError)(cause)
