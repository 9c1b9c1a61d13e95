"""How long a request may wait, and loads that are shared between requests."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol, TypeVar

from godocent.base.errors import Cancelled, NotFetched, Pending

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

    is_disk_only = False

    def __init__(self, seconds: float | None = None, progress: Reporter | None = None) -> None:
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._progress = progress
        self._parent: Budget | None = None
        self._cancelled = False

    @property
    def cancelled(self) -> bool:
        return self._cancelled or (self._parent is not None and self._parent.cancelled)

    @property
    def root(self) -> Budget:
        """The budget of the whole request."""
        return self._parent.root if self._parent else self

    def cancel(self) -> None:
        self._cancelled = True

    def check(self) -> None:
        """Raise Cancelled if nobody wants the answer any more. Call it in long loops."""
        if self._cancelled:
            raise Cancelled
        if self._parent:
            self._parent.check()

    def within(self, seconds: float, *, quiet: bool = False) -> Budget:
        """Return a child for what is worth only a short wait. It ends when this budget does."""
        left = self.remaining()
        wait = seconds if left is None else min(left, seconds)
        child = Budget(wait, None if quiet else self._progress)
        child._parent, child.is_disk_only = self, self.is_disk_only
        return child

    def no_wait(self) -> Budget:
        """Return a child that starts loads, and raises Pending instead of waiting for them."""
        return self.within(0)

    def disk_only(self) -> Budget:
        """Return a child that starts no load: what is not on disk raises NotFetched."""
        child = self.within(0)
        child.is_disk_only = True
        return child

    def remaining(self) -> float | None:
        """Seconds left to wait, or None without a deadline."""
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    def report(self, progress: Progress) -> None:
        if self._progress:
            self._progress(progress)


class Turn(Protocol):
    """A claim on the processor, which makes other work wait."""

    def take(self) -> None: ...

    def give_up(self) -> None: ...


_turn: ContextVar[Turn | None] = ContextVar("turn", default=None)


def set_turn(turn: Turn | None) -> None:
    """Say which turn this thread has, so that `standing_aside` can give it up."""
    _turn.set(turn)


@contextmanager
def standing_aside() -> Iterator[None]:
    """Hold up nobody while this thread only waits."""
    turn = _turn.get()
    if turn:
        set_turn(None)
        turn.give_up()
    try:
        yield
    finally:
        if turn:
            turn.take()
            set_turn(turn)


class Requests:
    """Counts the requests being answered, so that background work can stand aside for them."""

    def __init__(self) -> None:
        self._active = 0
        self._changed = threading.Condition()

    def __enter__(self) -> None:
        self.take()
        set_turn(self)

    def __exit__(self, *_: object) -> None:
        set_turn(None)
        self.give_up()

    def take(self) -> None:
        with self._changed:
            self._active += 1

    def give_up(self) -> None:
        with self._changed:
            self._active -= 1
            self._changed.notify_all()

    def standing_aside(self) -> AbstractContextManager[None]:
        return standing_aside()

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


def wait_for(event: threading.Event, budget: Budget) -> bool:
    """Wait, holding up nobody, and tell whether the event came before the budget ended."""
    with standing_aside() if budget.remaining() != 0 else nullcontext():
        while True:
            left = budget.remaining()
            if event.wait(POLL_SECONDS if left is None else min(left, POLL_SECONDS)):
                return True
            budget.check()
            if budget.remaining() == 0:
                return False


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
        if budget.is_disk_only:
            raise NotFetched(what)
        load = self._join(key, work, budget)
        if not wait_for(load.ended, budget):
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
            elif all(budget.root is not each.root for each in load.watchers):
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
