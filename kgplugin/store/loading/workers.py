"""Where documents are built: on one thread, in worker processes, or on a Dask cluster."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from typing import Any, NamedTuple, cast

from kgplugin.errors import InputError, KgpluginError
from kgplugin.store.loading.building import Built, Task, build
from kgplugin.store.loading.reports import Report

AHEAD = 4
"""Documents in hand for each worker. This bounds the memory of a load."""

Finished = tuple[Task, Built] | Report


def attempt(task: Task) -> Built | Report:
    """One bad document must not stop the rest, whatever it does to a reader."""
    try:
        return build(task)
    except Exception as error:
        return Report.of_failure(task.name, error, task.file)


class Workers:
    def __init__(self, jobs: int = 1, scheduler: str | None = None) -> None:
        self._jobs, self._scheduler = max(1, jobs), scheduler

    def batches(self, tasks: Iterable[Task | Report]) -> Iterator[list[Finished]]:
        """In order, each time all that are ready."""
        tasks, running = iter(tasks), deque[_Running]()
        with ExitStack() as stack:
            executor = self._executor(stack)
            running.extend(_start(executor, task) for task in islice(tasks, AHEAD * self._jobs))
            while running:
                batch: list[Finished] = []
                while running and (not batch or running[0].future.done()):
                    head = running.popleft()
                    if head.is_broken():
                        # A dead worker takes the pool with it. Alone in a new one, a document shows if it is to blame.
                        executor = self._executor(stack)
                        if (head := _start(executor, head.task)).is_broken():
                            executor = self._executor(stack)
                        running = deque(
                            _start(executor, started.task) if started.is_broken() else started for started in running
                        )
                    batch.append(head.outcome())
                running.extend(_start(executor, task) for task in islice(tasks, len(batch)))
                yield batch

    def _executor(self, stack: ExitStack) -> Executor:
        executor: Executor
        if self._scheduler:
            client = stack.enter_context(_client(self._scheduler))
            self._jobs = max(self._jobs, sum(client.nthreads().values()))
            return cast(Executor, client.get_executor(pure=False))
        if self._jobs == 1:  # the store writes without the interpreter's lock, so one thread can read meanwhile
            executor = ThreadPoolExecutor(1)
        else:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            executor = ProcessPoolExecutor(self._jobs, get_context("spawn"), initializer=_follow_parent)
        stack.callback(executor.shutdown, cancel_futures=True)
        return executor


class _Running(NamedTuple):
    task: Task | Report
    future: "Future[Built | Report]"

    def is_broken(self) -> bool:
        return isinstance(self.future.exception(), BrokenExecutor)

    def outcome(self) -> Finished:
        if error := self.future.exception():
            cause = " ".join(str(error).split())[:200]
            return Report(self.task.name, "failed", error=f"{self.task.name}: its worker failed: {cause}")
        built = self.future.result()
        return built if isinstance(built, Report) else (cast(Task, self.task), built)


def _start(executor: Executor, task: Task | Report) -> _Running:
    future: Future[Built | Report] = Future()
    if isinstance(task, Report):
        future.set_result(task)
    else:
        try:
            future = executor.submit(attempt, task)
        except BrokenExecutor as error:
            future.set_exception(error)
    return _Running(task, future)


def _follow_parent() -> None:
    """End this worker when the load is killed."""
    import multiprocessing
    import os
    import signal
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise KgpluginError("--scheduler needs Dask: install kgplugin with its extra, [cluster]") from None
    try:
        return Client(address, timeout=30, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"{address}: no Dask scheduler answers there") from None
