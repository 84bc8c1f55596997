"""A process that runs tasks on a store for the server, and that the server can kill.

Both ends write pickles. The server sends where the store is, and the worker None when it is ready. Then, for each
`Order`, the worker sends the reply's media type, its body in pieces, and None. An error in place of any of these ends
the reply.
"""

import faulthandler
import json
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedWriter, RawIOBase
from typing import IO, Any

from kgplugin.errors import KgpluginError
from kgplugin.store import TripleStore

PIECE = 2**16
GRACE = 5
"""Seconds past its limit after which a worker ends itself, in case the server has died."""
_XML_CHARACTERS = bytes(code if code >= 0x20 or code in b"\t\n\r" else 0x20 for code in range(256))
"""XML has no way to write the other control characters, such as the form feed between two pages."""


@dataclass(frozen=True)
class Reply:
    media_type: str
    write: Callable[[IO[bytes]], object]

    @classmethod
    def json(cls, value: object, media_type: str = "application/json") -> "Reply":
        return cls(media_type, lambda body: body.write(json.dumps(value, ensure_ascii=False).encode()))


Task = Callable[[TripleStore], Reply]
"""It must survive pickling: a function of a module, or a `partial` of one."""


@dataclass(frozen=True)
class Order:
    task: Task
    seconds: float


class Channel(RawIOBase):
    """The pipe to the server, as a file. Each write is sent as a piece of the reply's body."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self.is_xml = pipe, False

    def send(self, message: str | bytes | Exception | None) -> None:
        pickle.dump(message, self._pipe)
        self._pipe.flush()

    def writable(self) -> bool:
        return True

    def write(self, piece: Any) -> int:
        self.send(bytes(piece).translate(_XML_CHARACTERS if self.is_xml else None))
        return len(piece)


def _run_task(task: Task, store: TripleStore, channel: Channel) -> None:
    body = BufferedWriter(channel, PIECE)
    outcome: Exception | None = None
    try:
        reply = task(store)
        channel.send(reply.media_type)
        channel.is_xml = reply.media_type.endswith("+xml")
        reply.write(body)
    except KgpluginError as error:
        outcome = error
    except Exception as error:
        outcome = RuntimeError(f"{type(error).__name__}: {error}")
    body.detach()
    channel.send(outcome)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the server ends its workers
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as pipe, open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(2, 1)  # whatever a library prints must not reach the pipe
        channel, store = Channel(pipe), TripleStore(pickle.load(sys.stdin.buffer))
        channel.send(None)
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            order = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(order.seconds + GRACE, exit=True, file=nowhere)
            _run_task(order.task, store, channel)
            faulthandler.cancel_dump_traceback_later()
