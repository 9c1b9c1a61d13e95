"""Keeps requests to a service within its rate limit."""

from __future__ import annotations

import threading
import time

from godocent.base.budget import POLL_SECONDS, Budget
from godocent.base.errors import NetworkError

MAX_PAUSE_SECONDS = 3600.0


class Pace:
    """Lets `burst` requests go at once, and then `per_second` of them."""

    def __init__(self, service: str, per_second: float, burst: int) -> None:
        self._service = service
        self._interval = 1 / per_second
        self._credit = (burst - 1) * self._interval
        self._lock = threading.Lock()
        self._booked_until = 0.0
        self._paused_until = 0.0

    def pause(self, seconds: float) -> None:
        """Obey a Retry-After that outlasted the request which met it."""
        self._paused_until = time.monotonic() + min(seconds, MAX_PAUSE_SECONDS)

    def wait(self, budget: Budget) -> None:
        """Wait for a turn. Raises NetworkError during a pause, or if the budget is too short."""
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._booked_until - self._credit, self._paused_until)
            left = budget.remaining()
            if self._paused_until > now or (left is not None and turn - now > left):
                raise NetworkError(
                    f"the rate limit of {self._service} is reached",
                    f"Ask again in {int(turn - now) + 1} s.",
                )
            self._booked_until = max(now, self._booked_until) + self._interval
        while (rest := turn - time.monotonic()) > 0:
            time.sleep(min(rest, POLL_SECONDS))
            budget.check()
