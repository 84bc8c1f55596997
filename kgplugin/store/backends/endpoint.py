"""HTTP to a SPARQL server: where its services are, credentials, time-outs and retries."""

import gc
import os
import re
import time
from functools import cached_property
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit

import requests
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth

from kgplugin.errors import InputError
from kgplugin.store.errors import Refused, StoreError

CONNECT_SECONDS = 10
SECONDS = 600
RETRIES = 3
TRANSIENT = (429, 502, 503, 504)
FIRST_PAUSE, LONGEST_PAUSE = 0.3, 60
_WRONG_URL = (400, 404, 405, 415)
_SMALL = 50_000


class _Credentials(AuthBase):
    """A bearer token, or a name and password in the scheme that the server asks for."""

    def __init__(self, user: str | None, password: str, token: str | None) -> None:
        self.user, self.password, self.token = user, password, token
        self.scheme: AuthBase | None = None

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.token:
            request.headers["Authorization"] = f"Bearer {self.token}"
        return self.scheme(request) if self.scheme else request

    @property
    def is_unchallenged(self) -> bool:
        """Whether there is a password, and the server has yet to say how it wants it."""
        return self.user is not None and not (self.scheme or self.token)

    def answer_challenge(self, challenge: str) -> bool:
        """Adopt the scheme of a 401 answer. False if that would change nothing."""
        if self.scheme or self.token or self.user is None:
            return False
        if "digest" in challenge.lower():
            self.scheme = HTTPDigestAuth(self.user, self.password)
        else:
            self.scheme = HTTPBasicAuth(self.user.encode(), self.password.encode())
        return True


class Endpoint:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            _ = parts.port  # a password with a slash in it would pass for one, and be shown in messages
        except ValueError:
            raise InputError("the store's URL cannot be read: check its host, port and password") from None
        self.url = parts._replace(netloc=parts.netloc.rpartition("@")[2], path=parts.path.rstrip("/")).geturl()
        """Without credentials, so fit for messages."""
        self._credentials = _Credentials(
            unquote(parts.username) if parts.username else os.environ.get("KGPLUGIN_USER"),
            unquote(parts.password) if parts.password else os.environ.get("KGPLUGIN_PASSWORD", ""),
            os.environ.get("KGPLUGIN_TOKEN"),
        )
        try:
            self._seconds = float(os.environ.get("KGPLUGIN_TIMEOUT", SECONDS))
        except ValueError:
            raise InputError("KGPLUGIN_TIMEOUT must be a number of seconds") from None
        self._session = requests.Session()

    def close(self) -> None:
        self._session.close()

    @cached_property
    def query_url(self) -> str:
        return self.url if urlsplit(self.url).path else f"{self.url}/sparql"

    @cached_property
    def _description(self) -> requests.Response:
        return self._exchange("GET", self.query_url, True, headers={"Accept": "text/turtle"})

    @property
    def product(self) -> str:
        """The server's name for itself, in small letters: "virtuoso", "oxigraph"."""
        return self._description.headers.get("Server", "").partition("/")[0].lower()

    @property
    def has_union(self) -> bool:
        return b"UnionDefaultGraph" in self._description.content

    def post_update(self, text: str, repeatable: bool = True) -> None:
        def body(update: str) -> bytes:  # Virtuoso otherwise commits row by row
            return (urlencode({"update": update, "log-enable": 1}) if is_form else update).encode()

        is_form = self.product == "virtuoso"
        headers = {"Content-Type": "application/x-www-form-urlencoded" if is_form else "application/sparql-update"}
        self._post(self._update_urls, body(text), body("INSERT DATA {}"), headers=headers, repeatable=repeatable)

    def post_graph(self, graph: str, turtle: bytes, probe: bytes) -> None:
        """Add to a graph, by the Graph Store Protocol. The probe is a small part of the Turtle."""
        headers = {"Content-Type": "text/turtle"}
        self._post(self._graph_store_urls, turtle, probe, headers=headers, params={"graph": graph})

    @cached_property
    def _update_urls(self) -> list[str]:
        """Fuseki takes no update at `/sparql`, and other servers take one nowhere else."""
        same = [] if self.query_url.endswith("/query") else [self.query_url]
        return self._urls("KGPLUGIN_UPDATE_URL", "", [*same, self._beside("update")])

    @cached_property
    def _graph_store_urls(self) -> list[str]:
        """Oxigraph's is `/store`, and Fuseki's `/data`."""
        return self._urls("KGPLUGIN_GRAPH_STORE_URL", "-graph-crud", [self._beside("store"), self._beside("data")])

    def _urls(self, variable: str, on_virtuoso: str, elsewhere: list[str]) -> list[str]:
        if given := os.environ.get(variable):
            return [given]
        if self.product == "virtuoso":
            return [self.query_url.removesuffix("-auth") + on_virtuoso + "-auth" * bool(self._credentials.user)]
        return list(dict.fromkeys(elsewhere))

    def _beside(self, service: str) -> str:
        return re.sub(r"/(query|sparql)$", f"/{service}", self.query_url)

    def _post(self, urls: list[str], data: bytes, probe: bytes, **request: Any) -> None:
        """A harmless probe goes first, to find which URL takes it, or because a long request may meet a challenge.

        A server hangs up on a long request that it does not want, unread. `urls` keeps the one that was found.
        """
        if len(urls) > 1 or (len(data) > _SMALL and self._credentials.is_unchallenged):
            for url in list(urls):
                try:
                    self.send("POST", url, data=probe, **request | {"repeatable": True})
                    urls[:] = [url]
                    break
                except Refused as error:
                    if error.status not in _WRONG_URL:
                        raise
        self.send("POST", urls[0], data=data, **request)

    def send(self, method: str, url: str, *, repeatable: bool = True, **request: Any) -> requests.Response:
        """A request that may have been carried out is sent again only if it is `repeatable`."""
        response = self._exchange(method, url, repeatable, **request)
        if response.status_code in (401, 403):
            hint = "set KGPLUGIN_USER and KGPLUGIN_PASSWORD, or KGPLUGIN_TOKEN"
            raise Refused(f"{self.url}: not allowed (HTTP {response.status_code}): {hint}", response.status_code)
        if response.status_code >= 300:
            said = " ".join(re.sub(r"(?s)<!DOCTYPE.*|<html.*|SPARQL query:.*", "", response.text[:2000]).split())
            said = f"it has moved to {response.headers['Location']}" if response.is_redirect else said[:300]
            raise Refused(f"{self.url}: HTTP {response.status_code}: {said or response.reason}", response.status_code)
        return response

    def _exchange(self, method: str, url: str, repeatable: bool, **request: Any) -> requests.Response:
        request |= {"auth": self._credentials, "timeout": (CONNECT_SECONDS, self._seconds), "allow_redirects": False}
        outcome = self._attempt(method, url, request)
        for retry in range(RETRIES * repeatable):
            if not isinstance(outcome, str) and outcome.status_code not in TRANSIENT:
                break
            asked = "" if isinstance(outcome, str) else outcome.headers.get("Retry-After", "")
            time.sleep(min(LONGEST_PAUSE, int(asked) if asked.isdecimal() else FIRST_PAUSE * 2**retry))
            outcome = self._attempt(method, url, request)
        if isinstance(outcome, str):
            raise StoreError(f"{self.url}: {outcome}: check that the server is running")
        return outcome

    def _attempt(self, method: str, url: str, request: dict[str, Any]) -> requests.Response | str:
        """The response, or why there is none."""
        try:
            response = self._session.request(method, url, **request)
            challenge = response.headers.get("WWW-Authenticate", "")
            if response.status_code == 401 and self._credentials.answer_challenge(challenge):
                return self._session.request(method, url, **request)
            return response
        except requests.RequestException as error:
            cause = "no answer in time" if "timed out" in str(error) else "the connection failed"
        # The error is left in a cycle that holds the callers' frames, and would later hold their answers. Any thread
        # might then collect those, and pyoxigraph lets only the one that made an answer free it.
        gc.collect()
        return cause
