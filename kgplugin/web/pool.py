"""Run tasks in worker processes, and kill those that pass a limit.

pyoxigraph cannot interrupt a query, and some queries overflow its stack, so none runs in the server's own process.
A few workers serve all the quick tasks, in order of arrival. A task that runs long stops counting among those few, so
another worker starts; and in a crowd it gives up its share of the processor. Runaway queries thus hold nobody up.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from typing import Any

from kgplugin.web.limits import MB, Limits, Stopped
from kgplugin.web.worker import Order, Task
from kgplugin.web.worker_process import Worker

AT_ONCE = max(2, os.cpu_count() or 1)
"""How many quick tasks run side by side."""
BLOATED = 400 * MB
"""A worker that is left this large by a task is not used again."""

# In seconds:
TICK = 0.05  # between looks at the workers
QUICK = 0.25  # after which a task makes room for another worker
SLOW = 2  # after which it gives way in a crowd
IDLE = 60  # after which a spare worker ends
PATIENCE = 60  # that a task waits for a worker

Turn = tuple[Future[Worker], float, Callable[[], bool]]


class Pool:
    def __init__(self, where: str, limits: Limits) -> None:
        self._where, self._limits = where, limits
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._waiting: deque[Turn] = deque()
        self._starting = False
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="limits", daemon=True).start()

    def run(self, task: Task, seconds: float, abandoned: Callable[[], bool] = bool) -> Generator[Any, None, None]:
        """The media type of the task's reply, and then its body in pieces. Closing the generator ends the task."""
        worker = self._take(seconds, abandoned)
        ended = False
        try:
            worker.send(Order(task, seconds))
            size = 0
            while isinstance(message := worker.receive(), str | bytes):
                size += len(message)
                if size > self._limits.result:
                    raise Stopped(f"the result is larger than {self._limits.result // MB} MB: ask for it in parts")
                yield message
            ended = True
            if message:
                raise message
        finally:
            self._give_back(worker, is_reusable=ended)

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for worker in self._busy:
                worker.kill("the server is stopping")
            while self._idle:
                self._idle.pop().close()
            while self._waiting:
                self._waiting.pop()[0].set_exception(Stopped("the server is stopping"))

    def _take(self, seconds: float, abandoned: Callable[[], bool]) -> Worker:
        given: Future[Worker] = Future()
        with self._lock:
            if self._closed.is_set():
                raise Stopped("the server is stopping")
            self._waiting.append(turn := (given, seconds, abandoned))
            self._assign_workers()
        if wait([given], PATIENCE).not_done:
            with self._lock:
                if not given.done():
                    self._waiting.remove(turn)
                    raise Stopped("the server is busy: try again later")
        return given.result()

    def _give_back(self, worker: Worker, is_reusable: bool) -> None:
        with self._lock:
            self._busy.discard(worker)
            if is_reusable and not (worker.demoted or self._closed.is_set()) and worker.rest() < BLOATED:
                self._idle.append(worker)
                self._assign_workers()
                return
        worker.close()

    def _assign_workers(self) -> None:
        """Give idle workers to those who wait, and start another if need be: one at a time, since each takes a core."""
        while self._waiting and self._idle:
            if (worker := self._idle.pop()).alive():
                given, seconds, abandoned = self._waiting.popleft()
                worker.begin(seconds, abandoned)
                self._busy.add(worker)
                given.set_result(worker)
            else:
                worker.close()
        wanted = self._waiting or not (self._idle or self._busy)
        room = sum(worker.age < QUICK for worker in self._busy) < AT_ONCE and len(self._busy) < self._limits.workers
        if wanted and room and not (self._starting or self._closed.is_set()):
            self._starting = True
            threading.Thread(target=self._add_worker, name="start", daemon=True).start()

    def _add_worker(self) -> None:
        try:
            worker = Worker(self._where)
            self._give_back(worker, is_reusable=worker.receive() is None)
        except (OSError, Stopped):
            self._closed.wait(SLOW)  # the machine may be out of memory or of processes
        finally:
            self._starting = False

    def _watch(self) -> None:
        while not self._closed.wait(TICK):
            with self._lock:
                self._enforce_limits()
                self._assign_workers()
                if len(self._idle) > 1 and self._idle[0].age > IDLE:
                    self._idle.pop(0).close()

    def _enforce_limits(self) -> None:
        for worker in self._busy:
            if worker.age > worker.seconds:
                worker.kill(f"stopped at the time limit of {worker.seconds:g} s: ask for less, or raise --timeout")
            elif worker.abandoned():
                worker.kill("the client has gone")
            elif worker.age > SLOW and len(self._busy) > AT_ONCE and not worker.demoted:
                worker.demote()
        growth = {worker: worker.growth() for worker in self._busy if not worker.killed_because}
        if sum(growth.values()) > (memory := self._limits.memory):
            largest = max(growth, key=growth.__getitem__)
            largest.kill(f"stopped at the memory limit of {memory // MB} MB: ask for less, or raise --memory")
