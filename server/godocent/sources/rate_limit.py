"""Keeps requests to a service within its rate limit."""

from __future__ import annotations

import threading
import time

from godocent.base.budget import Budget, wait_for
from godocent.base.errors import NetworkError

MAX_PAUSE_SECONDS = 3600.0
# With no Retry-After, each refusal in a row doubles the pause. A block can last 15 minutes.
FIRST_BACKOFF_SECONDS = 30.0
MAX_BACKOFF_SECONDS = 900.0


class Pace:
    """Lets `burst` requests go at once, and then `per_second` of them."""

    def __init__(self, service: str, per_second: float, burst: int) -> None:
        self._service = service
        self._interval = 1 / per_second
        self._credit = (burst - 1) * self._interval
        self._lock = threading.Lock()
        self._booked_until = 0.0
        self._paused_until = 0.0
        self._backoff = FIRST_BACKOFF_SECONDS

    def pause(self, seconds: float) -> None:
        """Obey a Retry-After that outlasted the request which met it."""
        self._paused_until = time.monotonic() + min(seconds, MAX_PAUSE_SECONDS)

    def back_off(self) -> None:
        """Pause after a refusal that does not say for how long."""
        with self._lock:
            if self._paused_until <= time.monotonic():  # Else it was sent before this pause.
                self.pause(self._backoff)
                self._backoff = min(2 * self._backoff, MAX_BACKOFF_SECONDS)

    def note_success(self) -> None:
        self._backoff = FIRST_BACKOFF_SECONDS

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
        if turn > now:
            wait_for(threading.Event(), budget.within(turn - now))
