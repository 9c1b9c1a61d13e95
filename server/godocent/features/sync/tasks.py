"""Running a sync's steps several at a time, with progress, and noting those that fail."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

from godocent.base.budget import Budget, Progress
from godocent.base.errors import GodocentError, Timeout
from godocent.base.model.sync import SyncFailure

K = TypeVar("K")
T = TypeVar("T")

WORKERS = 6


class Tasks:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.failures: list[SyncFailure] = []
        self._lock = threading.Lock()

    def fail(self, what: str, error: object) -> None:
        with self._lock:
            self.failures.append(SyncFailure(what, str(error)))

    @contextmanager
    def trying(self, what: str) -> Iterator[None]:
        try:
            yield
        except GodocentError as error:
            self.fail(what, error)

    def each(
        self,
        title: str,
        items: Iterable[K],
        work: Callable[[K], T],
        name: Callable[[K], str] = str,
    ) -> Iterator[tuple[K, T]]:
        """Yield the results as they come, so that the caller works while the rest is fetched.

        Once every worker has timed out twice in a row, the remaining items share that error.
        """
        timeouts: list[Timeout] = []

        def attempt(item: K) -> T:
            self.budget.check()
            if len(recent := tuple(timeouts)) >= 2 * WORKERS:
                raise Timeout(f"it was not tried, since {recent[0].cause}", recent[0].hint)
            try:
                result = work(item)
            except Timeout as error:
                timeouts.append(error)
                raise
            timeouts.clear()
            return result

        pool = ThreadPoolExecutor(WORKERS)
        futures = {pool.submit(attempt, item): item for item in items}
        try:
            self.budget.report(Progress(title, 0, len(futures), "modules"))
            for done, future in enumerate(as_completed(futures), 1):
                with self.trying(name(futures[future])):
                    yield futures[future], future.result()
                self.budget.report(Progress(title, done, len(futures), "modules"))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            self.budget.report(Progress(title, finished=True))
