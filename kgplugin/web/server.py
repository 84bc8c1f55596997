"""The application on waitress, with its workers and its inbox."""

import errno
import ipaddress
import logging
import socket
import threading
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from waitress.server import create_server
from waitress.wasyncore import close_all

from kgplugin.errors import InputError
from kgplugin.store import KnowledgeGraph
from kgplugin.web.access import Access, origin_of
from kgplugin.web.app import create_app
from kgplugin.web.inbox import Inbox
from kgplugin.web.limits import Limits, Stopped
from kgplugin.web.pool import Pool
from kgplugin.web.site import Site

CONNECTIONS = 200
SPARE_THREADS = 16
"""Beyond one for each worker, so that pages and jobs still answer when every worker is busy."""


class Server:
    """Listens from the moment that it is made, and answers after `start`. Port 0 takes any free port."""

    def __init__(
        self,
        where: str,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        url: str | None = None,
        token: str | None = None,
        cors: Iterable[str] = (),
        limits: Limits = Limits(),  # noqa: B008
    ) -> None:
        with ExitStack() as stack:
            self._socket = stack.enter_context(_listen(host, port))
            url = origin_of(url) + urlsplit(url).path.rstrip("/") + "/" if url else _local_url(host, self._socket)
            access = Access(url, token, cors, where if "://" in where else str(Path(where).resolve()))
            kg = stack.enter_context(KnowledgeGraph(where))
            self.site = Site(kg, url, limits, access, Pool(where, limits), Inbox(kg, where, limits))
            self.app = create_app(self.site)
            stack.callback(self.app.extensions["workbench"].finish)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def on_loopback(self) -> bool:
        return ipaddress.ip_address(self._socket.getsockname()[0]).is_loopback

    def start(self) -> None:
        """Answer requests, on other threads, until the `with` block ends."""
        limits = self.site.limits
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        logging.getLogger("waitress").addFilter(_is_worth_logging)
        connections: dict[Any, Any] = {}
        waitress: Any = create_server(
            self.app,
            map=connections,
            sockets=[self._socket],
            ident="kgplugin",
            threads=limits.workers + SPARE_THREADS,
            max_request_body_size=limits.upload,
            outbuf_high_watermark=2 * limits.result,  # a slow client's result waits on disk, and holds no worker
            channel_request_lookahead=1,  # without it, waitress cannot see that a client has gone
            connection_limit=CONNECTIONS,
            asyncore_use_poll=True,
        )
        loop = threading.Thread(target=waitress.run, name="http", daemon=True)

        def stop() -> None:
            self.site.inbox.close()
            self.site.pool.close()  # first, or waitress would wait for the running queries
            waitress.task_dispatcher.shutdown()
            waitress.trigger.pull_trigger(partial(close_all, connections))
            loop.join()

        self._stack.callback(stop)
        self.site.pool.start()
        self.site.inbox.start()
        loop.start()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        advice = "choose another --port or --host"
        if error.errno == errno.EADDRINUSE:
            advice = f"stop the server that is running there, or {advice}"
        raise InputError(f"cannot listen on {host}, port {port}: {cause}; {advice}") from error


def _local_url(host: str, listening: socket.socket) -> str:
    address, port = listening.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A result broken off at a limit is no fault of the server's, and its client has been told."""
    return not (record.exc_info and isinstance(record.exc_info[1], Stopped))
