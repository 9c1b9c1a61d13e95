"""Queues of work that nobody waits for."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from godocent.base.budget import set_turn
from godocent.base.errors import Cancelled, GodocentError


class Queue:
    """Runs jobs in order, one at a time. A job that waits for a load lets the next one start.

    The process finishes a queue that is not `daemon` before it exits.
    """

    def __init__(self, name: str, *, daemon: bool = True) -> None:
        self._name = name
        self._daemon = daemon
        self._changed = threading.Condition()
        self._jobs: deque[Callable[[], object]] = deque()
        self._threads = 0
        self._working = 0  # The threads that are not waiting for a load.

    def add(self, chore: Callable[[], object]) -> None:
        with self._changed:
            self._jobs.append(chore)
            self._start_if_idle()

    def finish(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._threads)

    def take(self) -> None:
        with self._changed:
            self._working += 1

    def give_up(self) -> None:
        with self._changed:
            self._working -= 1
            self._start_if_idle()

    def _start_if_idle(self) -> None:
        if self._jobs and not self._working:
            with suppress(RuntimeError):  # The interpreter is shutting down.
                threading.Thread(target=self._serve, name=self._name, daemon=self._daemon).start()
                self._threads += 1
                self._working += 1

    def _serve(self) -> None:
        set_turn(self)
        while job := self._next():
            try:
                job()
            except Cancelled:
                pass
            except Exception as error:
                self._log(error)

    def _next(self) -> Callable[[], object] | None:
        with self._changed:
            if self._jobs and self._working == 1:
                return self._jobs.popleft()
            self._threads -= 1
            self._working -= 1
            self._changed.notify_all()
            return None

    def _log(self, error: Exception) -> None:
        import logging

        if isinstance(error, GodocentError | OSError):
            logging.getLogger(__name__).debug("%s: %s", self._name, error)
        else:
            logging.getLogger(__name__).error("%s failed", self._name, exc_info=error)
