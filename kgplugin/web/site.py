"""The state that the views share: the store, the workers and the rules of access."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from flask import Response, current_app, request

from kgplugin.store import KnowledgeGraph
from kgplugin.web.access import Access
from kgplugin.web.inbox import Inbox
from kgplugin.web.limits import MB, Limits
from kgplugin.web.pool import Pool
from kgplugin.web.worker import Task

HELD_BACK = 1 * MB
"""How much of a body is awaited before the status is sent, so that most failures get a status of their own."""


@dataclass(frozen=True)
class Site:
    kg: KnowledgeGraph
    """For work whose cost is bounded. Anything that a client has written goes to a worker, by `answer` or `write`."""
    url: str
    limits: Limits
    access: Access
    pool: Pool
    inbox: Inbox

    def answer(self, task: Task, seconds: float | None = None) -> Response:
        """Run the task in a worker and stream its reply. It is stopped if the client goes away."""
        gone = request.environ.get("waitress.client_disconnected", bool)
        reply = self.pool.run(task, seconds or self.limits.seconds, gone)
        media_type, start = next(reply), bytearray()
        for piece in reply:
            start += piece
            if len(start) >= HELD_BACK:
                response = Response(_streamed(bytes(start), reply), mimetype=media_type)
                response.call_on_close(reply.close)
                return response
        return Response(bytes(start), mimetype=media_type)

    def write(self, task: Task, seconds: float | None = None) -> Any:
        """Run a task that changes the store, and give the value of its JSON reply."""
        self.access.require_write()
        _, *pieces = self.pool.run(task, seconds or self.limits.seconds)
        self.inbox.wake()
        return json.loads(b"".join(pieces))


def site() -> Site:
    """The site that the current request came to."""
    found: Site = current_app.extensions["kgplugin"]
    return found


def _streamed(start: bytes, rest: Generator[bytes, None, None]) -> Iterator[bytes]:
    with closing(rest):
        yield start
        try:
            yield from rest
        except Exception as error:
            # The status has gone. Spoil the body for a parser, and break the connection off before its last chunk.
            yield f'\n"ERROR: this result is incomplete: {error}\n'.encode()
            raise
