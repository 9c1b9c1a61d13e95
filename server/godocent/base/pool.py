"""Worker processes, for work that would keep one core, and Python's lock, busy for minutes."""

from __future__ import annotations

import gc
import heapq
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from godocent.base.errors import Cancelled

T = TypeVar("T")

MAX_WORKERS = 8
IDLE_SECONDS = 2.0
NICENESS = 5


class Run(Protocol):
    """Calls a top-level function. It, its arguments and its result must be picklable."""

    def __call__(self, function: Callable[..., T], /, *arguments: object) -> T: ...


def run_here(function: Callable[..., T], /, *arguments: object) -> T:
    return function(*arguments)


class Pool:
    """Runs jobs on one thread for each core, the lowest priority first.

    A job gets a `Run` that calls into its thread's own process. Both end when there is no work.
    """

    def __init__(self, size: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        self._size = size or min(cores or 1, MAX_WORKERS)
        self._changed = threading.Condition()
        self._jobs: list[tuple[int, int, Callable[[Run], Any], Future[Any]]] = []
        self._order = count()
        self._workers: set[_Worker] = set()

    @property
    def has_processes(self) -> bool:
        with self._changed:
            return any(worker.process for worker in self._workers)

    def submit(self, priority: int, job: Callable[[Run], T]) -> Future[T]:
        future: Future[T] = Future()
        with self._changed:
            heapq.heappush(self._jobs, (priority, next(self._order), job, future))
            self._changed.notify()
            if len(self._workers) < self._size:
                self._workers.add(worker := _Worker())
                threading.Thread(target=self._serve, args=[worker], daemon=True).start()
        return future

    def close(self) -> None:
        """End the processes at once. Jobs that have not finished fail with Cancelled."""
        with self._changed:
            jobs, workers = self._jobs, self._workers
            self._jobs, self._workers = [], set()
            self._changed.notify_all()
        for *_, future in jobs:
            if future.set_running_or_notify_cancel():
                future.set_exception(Cancelled())
        for worker in workers:
            worker.close()

    def _serve(self, worker: _Worker) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs, IDLE_SECONDS)
                if not self._jobs or worker not in self._workers:
                    self._workers.discard(worker)
                    break
                *_, job, future = heapq.heappop(self._jobs)
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job(worker.run))
                except Exception as error:
                    future.set_exception(error)
        worker.close()


class _Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._closed = False

    def run(self, function: Callable[..., T], /, *arguments: object) -> T:
        """What fails in the process is done again here, where its error can be seen or mended."""
        try:
            if not self._closed:
                process = self.process = self.process or _start()
                assert process.stdin and process.stdout
                pickle.dump(pickle.dumps((function, arguments)), process.stdin)
                process.stdin.flush()
                result: T = pickle.load(process.stdout)
                return result
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._end()
        if self._closed:
            raise Cancelled
        return function(*arguments)

    def close(self) -> None:
        self._closed = True
        self._end()

    def _end(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _work; _work()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _work() -> None:
    """Be a worker. Its input closes when its parent ends in any way, and then it ends too."""
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    with suppress(AttributeError, OSError):
        os.nice(NICENESS)
    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            function, arguments = pickle.loads(calls.get())
            gc.freeze()  # What a job makes is collected once, after it.
            gc.disable()
            pickle.dump(function(*arguments), sys.stdout.buffer)
            sys.stdout.buffer.flush()
            gc.collect()
    finally:
        os._exit(1)
