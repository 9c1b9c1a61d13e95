"""Shared loads that remember a failure briefly, and running many of them at once."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import TypeVar
from weakref import WeakKeyDictionary

from godocent.base.budget import Budget, Loads
from godocent.base.errors import GodocentError, NetworkError, Pending, Timeout
from godocent.base.failures import Failures

K = TypeVar("K")
T = TypeVar("T")

FAILURE_SECONDS = 3.0
WINDOW = 16


class Attempts(Loads):
    """A request does not repeat a load that failed while it ran; the next request does."""

    def __init__(self, loads: Loads) -> None:
        self._loads = loads
        self._guard = threading.Lock()
        self._began: WeakKeyDictionary[Budget, float] = WeakKeyDictionary()
        self._failures = Failures(FAILURE_SECONDS)

    def run(self, key: Hashable, what: str, work: Callable[[Budget], T], budget: Budget) -> T:
        def noting(inner: Budget) -> T:
            try:
                result = work(inner)
            except GodocentError as error:
                self._failures.note(key, error)
                raise
            self._failures.forget(key)
            return result

        if (failure := self._failures.recent(key, self.begin(budget))) is not None:
            raise failure
        try:
            return self._loads.run(key, what, noting, budget)
        except Pending as pending:
            # Or a caller that never waits would hear "still fetching" for ever.
            raise self._failures.recent(key) or pending from None

    def begin(self, budget: Budget) -> float:
        with self._guard:
            return self._began.setdefault(budget.root, time.monotonic())

    def each(
        self, items: Sequence[K], load: Callable[[K, Budget], T], budget: Budget
    ) -> dict[K, T | GodocentError]:
        """Run `load`, which must keep what it fetches, for several items at a time.

        Once a whole batch has failed on the network, the rest share its error untried.
        """
        self.begin(budget)
        results: dict[K, T | GodocentError] = {}
        outage: GodocentError | None = None
        for start in range(0, len(items), WINDOW):
            batch = items[start : start + WINDOW]
            if outage:
                results |= dict.fromkeys(batch, outage)
                continue
            for item in batch[1:]:
                with suppress(GodocentError):
                    results[item] = load(item, budget.within(0, quiet=True))
            for item in batch:
                try:
                    if item not in results:
                        results[item] = load(item, budget)
                except GodocentError as error:
                    results[item] = error
            failures = [
                r for item in batch if isinstance(r := results[item], NetworkError | Timeout)
            ]
            outage = failures[0] if len(failures) == len(batch) else None
        return results


def within(budget: Budget, seconds: float) -> Budget:
    budget.check()
    return budget.within(seconds)
