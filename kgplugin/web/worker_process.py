"""The server's end of a worker: start it, talk to it, measure it and kill it."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

import psutil

from kgplugin.web.limits import Stopped
from kgplugin.web.worker import Order

LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


class Worker:
    def __init__(self, where: str) -> None:
        # -P keeps modules in the user's current folder from being imported.
        command = [sys.executable, "-P", "-c", "from kgplugin.web.worker import main; main()"]
        self._process: Any = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._since = monotonic()
        self._resting_size = 0
        self.seconds = 0.0
        self.abandoned: Callable[[], bool] = bool
        self.demoted = False
        self.killed_because: str | None = None
        self.send(where)

    @property
    def age(self) -> float:
        """Seconds since it began its task, or since it came to rest."""
        return monotonic() - self._since

    def begin(self, seconds: float, abandoned: Callable[[], bool]) -> None:
        self._since, self.seconds, self.abandoned = monotonic(), seconds, abandoned

    def rest(self) -> int:
        """Gives the bytes of memory that it is left with."""
        self._since, self._resting_size = monotonic(), self._size()
        return self._resting_size

    def growth(self) -> int:
        return self._size() - self._resting_size

    def send(self, message: str | Order) -> None:
        with suppress(OSError):  # if it has died, `receive` says so
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def receive(self) -> str | bytes | Exception | None:
        try:
            message: str | bytes | Exception | None = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise Stopped(self.killed_because or "this request ended its worker process: make it simpler") from None
        return message

    def alive(self) -> bool:
        return self.killed_because is None and self._process.poll() is None

    def demote(self) -> None:
        """Let other processes go first. This cannot be undone."""
        self.demoted = True
        with suppress(psutil.Error):
            self._process.nice(LOW_PRIORITY)

    def kill(self, because: str) -> None:
        self.killed_because = self.killed_because or because
        with suppress(psutil.Error):
            self._process.kill()

    def close(self) -> None:
        self.kill("the server is stopping")
        with suppress(OSError), self._process:
            pass

    def _size(self) -> int:
        try:
            return int(self._process.memory_info().rss)
        except psutil.Error:
            return 0
