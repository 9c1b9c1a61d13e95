"""How long a request may wait, and loads that are shared between requests."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any, NamedTuple, TypeVar

from godocent.base.errors import Cancelled, Pending

T = TypeVar("T")

POLL_SECONDS = 0.05
YIELD_SECONDS = 0.25


class Progress(NamedTuple):
    """One step of slow work. The last report for a title has `finished` set."""

    title: str
    done: int = 0
    total: int | None = None
    unit: str = "bytes"
    finished: bool = False


Reporter = Callable[[Progress], None]


class Budget:
    """A deadline for waiting on loads, a cancel flag, and where progress goes.

    The deadline limits waiting only: work that needs no load runs until it is cancelled.
    """

    def __init__(self, seconds: float | None = None, progress: Reporter | None = None) -> None:
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._progress = progress
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def check(self) -> None:
        """Raise Cancelled if nobody wants the answer any more. Call it in long loops."""
        if self.cancelled:
            raise Cancelled

    def remaining(self) -> float | None:
        """Seconds left to wait, or None without a deadline."""
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    def report(self, progress: Progress) -> None:
        if self._progress:
            self._progress(progress)


class Requests:
    """Counts the requests being answered, so that background work can stand aside for them."""

    def __init__(self) -> None:
        self._active = 0
        self._changed = threading.Condition()
        self._thread = threading.local()

    def __enter__(self) -> None:
        self._thread.is_request = True
        with self._changed:
            self._active += 1

    def __exit__(self, *_: object) -> None:
        self._thread.is_request = False
        with self._changed:
            self._active -= 1
            self._changed.notify_all()

    @contextmanager
    def standing_aside(self) -> Iterator[None]:
        """Do not count this thread's request while it waits for background work."""
        with ExitStack() as stack:
            if getattr(self._thread, "is_request", False):
                self.__exit__()
                stack.callback(self.__enter__)
            yield

    def wait_for_lull(self) -> None:
        """Wait briefly only: the request may itself be waiting for the background work."""
        if self._active:
            with self._changed:
                self._changed.wait_for(lambda: not self._active, YIELD_SECONDS)


class BackgroundBudget(Budget):
    """For work that nobody waits for: each `check` lets requests go first."""

    def __init__(self, requests: Requests, progress: Reporter | None = None) -> None:
        super().__init__(progress=progress)
        self._requests = requests

    def check(self) -> None:
        self._requests.wait_for_lull()
        super().check()


class _Load:
    def __init__(self) -> None:
        self.ended = threading.Event()
        self.result: Any = None
        self.error: BaseException | None = None
        self.watchers: list[Budget] = []

    def report(self, progress: Progress) -> None:
        for watcher in tuple(self.watchers):
            watcher.report(progress)


class Loads:
    """Runs each slow load once, however many requests want it. A load outlives its requests."""

    def __init__(self, workers: int = 48) -> None:
        self._lock = threading.Lock()
        self._running: dict[Hashable, _Load] = {}
        self._slots = threading.Semaphore(workers)
        self._inside = threading.local()

    def run(self, key: Hashable, what: str, work: Callable[[Budget], T], budget: Budget) -> T:
        """Return the result of `work`, which gets a budget of its own with no deadline.

        Raises Pending(what) if the caller's budget ends first. Results are not remembered.
        """
        budget.check()
        load = self._join(key, work, budget)
        while True:
            left = budget.remaining()
            if load.ended.wait(POLL_SECONDS if left is None else min(left, POLL_SECONDS)):
                break
            budget.check()
            if budget.remaining() == 0:
                raise Pending(what)
        if load.error:
            raise load.error
        result: T = load.result
        return result

    def _join(self, key: Hashable, work: Callable[[Budget], Any], budget: Budget) -> _Load:
        with self._lock:
            load = self._running.get(key)
            if load is None:
                load = self._running[key] = _Load()
                load.watchers.append(budget)
                nested = getattr(self._inside, "load", False)
                arguments = (key, load, work, nested)
                threading.Thread(target=self._execute, args=arguments, daemon=True).start()
            elif budget not in load.watchers:
                load.watchers.append(budget)
            return load

    def _execute(
        self, key: Hashable, load: _Load, work: Callable[[Budget], Any], nested: bool
    ) -> None:
        self._inside.load = True
        try:
            # A load that another load waits for must not queue behind it.
            with nullcontext() if nested else self._slots:
                load.result = work(Budget(progress=load.report))
        except BaseException as error:
            load.error = error
        finally:
            with self._lock:
                del self._running[key]
            load.ended.set()
