"""Who may read and who may write.

Whoever reaches the port may read, but for another site's page in the user's browser. Such a page gives itself away
by its Origin or Sec-Fetch-Site header or, if it has pointed its own name at this machine, by its Host header.
Writing takes a token, or the cookie that a one-time link gives to our own pages.
"""

import ipaddress
import re
import secrets
import shlex
from collections.abc import Iterable
from time import monotonic
from urllib.parse import urlsplit

from flask import Flask, Response, abort, redirect, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized
from werkzeug.wrappers import Response as BaseResponse

from kgplugin.errors import InputError

LINK_SECONDS = 600
READING_METHODS = ("GET", "HEAD", "OPTIONS")
_THIS_MACHINE = ("127.0.0.1", "::1", "localhost")

PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
DATA_POLICY = "default-src 'none'; frame-ancestors 'none'; sandbox"
"""For all but pages: a browser would run a script that a graph had spelled out in RDF/XML."""
HEADERS = {
    "Cache-Control": "no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
CORS_HEADERS = {
    "Access-Control-Allow-Headers": "Accept, Authorization, Content-Type",
    "Access-Control-Allow-Methods": "GET, HEAD, POST, PUT, DELETE",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Expose-Headers": "Location",
}


def origin_of(url: str) -> str:
    """The origin as a browser writes it."""
    try:
        parts = urlsplit(url)
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        host = parts.netloc.lower().rpartition("@")[2].removesuffix(f":{usual_port}")
    except (KeyError, ValueError):
        host = ""
    if not host:
        raise InputError(f"{url}: not an origin; write it as https://example.org or http://localhost:3000")
    return f"{parts.scheme}://{host}"


def _same(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(), secret.encode()))


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class Access:
    def __init__(self, url: str, token: str | None = None, cors: Iterable[str] = (), store: str = "") -> None:
        self._store = store
        self._token = token
        self._url = url
        self._cors = {origin if origin == "*" else origin_of(origin) for origin in cors}
        self._cookie = f"kgplugin-{urlsplit(url).port or 0}"  # browsers share cookies between ports
        self._session = secrets.token_urlsafe(32)
        self._links: dict[str, float] = {}

    def protect(self, app: Flask) -> None:
        app.before_request(self._check_sender)
        app.after_request(self._add_headers)
        app.add_url_rule("/sign-in", "sign_in", self._sign_in)

    def sign_in_link(self) -> str:
        """A link that signs one browser in for writing, once."""
        code = secrets.token_urlsafe(32)
        self._links[code] = monotonic() + LINK_SECONDS
        return f"{self._url}sign-in?code={code}"

    def may_write(self) -> bool:
        if _same(self._given_token(), self._token):
            return True
        # SameSite does not tell one port of this machine from another, but Origin does.
        from_our_page = self._is_same_origin(request.origin) if request.origin else request.method in READING_METHODS
        return from_our_page and _same(request.cookies.get(self._cookie), self._session)

    def require_write(self) -> None:
        if self.may_write():
            return
        if not self._token:
            abort(403, f"you may only read. To make changes, {self.advice()}. For a program, add --token")
        message = "writing needs the server's token: send it as 'Authorization: Bearer TOKEN'"
        raise Unauthorized(message, www_authenticate=WWWAuthenticate("Bearer", {"realm": "kgplugin"}))

    def advice(self) -> str:
        """How to sign in. Where the store is, only someone at this machine is told."""
        if urlsplit(self._url).hostname not in _THIS_MACHINE or request.remote_addr not in _THIS_MACHINE:
            return "whoever runs this server has to stop it, and start it again with --open"
        store, port = re.sub(r"//[^/]*@", "//", self._store), urlsplit(self._url).port
        command = shlex.join(["kgplugin", "serve", "--open", "--store", store, "--port", str(port)])
        return f"stop this server with Ctrl-C in its terminal, and then run `{command}`"

    def _given_token(self) -> str | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":  # werkzeug would take a token with "=" in it for a list of parameters
            return token.strip()
        return request.authorization.password if request.authorization else None

    def _is_same_origin(self, origin: str) -> bool:
        return origin in (f"{request.scheme}://{request.host}", origin_of(self._url))

    def _is_admitted(self, origin: str | None) -> bool:
        return origin is not None and (origin in self._cors or "*" in self._cors)

    def _check_sender(self) -> None:
        try:
            host = urlsplit(f"//{request.headers.get('Host', 'localhost')}").hostname or ""
        except ValueError:
            host = ""
        if host not in ("localhost", urlsplit(self._url).hostname) and not _is_address(host):
            abort(403, "the Host header does not name this server: give its public address with --url")
        if origin := request.origin:
            foreign = not (self._is_same_origin(origin) or self._is_admitted(origin))
        else:
            followed_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
            foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not followed_link
        if foreign:
            abort(403, "another site's page may not use this server: admit the site with --cors")

    def _add_headers(self, response: Response) -> Response:
        policy = PAGE_POLICY if response.mimetype == "text/html" else DATA_POLICY
        for name, value in (HEADERS | {"Content-Security-Policy": policy}).items():
            response.headers.setdefault(name, value)
        response.vary.update(("Accept", "Origin"))
        if self._is_admitted(request.origin):
            response.headers.update(CORS_HEADERS)
            response.access_control_allow_origin = request.origin
        return response

    def _sign_in(self) -> BaseResponse:
        fresh = self._links.pop(request.args.get("code", ""), 0) > monotonic()
        if not (fresh or self.may_write()):
            abort(403, f"this link has been used or is too old: {self.advice()}")
        response = redirect(self._url, 303)
        secure = self._url.startswith("https:")
        response.set_cookie(self._cookie, self._session, httponly=True, samesite="Strict", secure=secure)
        return response
