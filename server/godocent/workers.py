"""Runs the synchronous core for the asynchronous servers."""

from __future__ import annotations

import asyncio
import gc
import json
import logging
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from godocent.base.budget import Budget, Requests

T = TypeVar("T")

# Started on demand. A request that waits for a download holds one, so there must be many.
MAX_WORKERS = 200
# Python's default lets a background thread hold up a request for 5 ms at each switch.
SWITCH_SECONDS = 0.001
# A request that worked this long leaves packages behind, in cycles, that should not pile up.
HEAVY_SECONDS = 0.01
# A collection holds up the answer, so it waits until there are this many more memory blocks.
PILE_BLOCKS = 10_000


class Workers:
    """Threads for requests. They are daemons, so a stuck request never keeps the process alive."""

    def __init__(self, requests: Requests) -> None:
        self._requests = requests
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._threads = 0
        self._unfinished = 0
        self._kept_blocks = 0  # After the last collection.

    async def run(self, work: Callable[[Budget], T], budget: Budget) -> T:
        """Await `work`. Cancelling the caller cancels the budget, which stops the work."""
        try:
            return await self.start(work, budget)
        except asyncio.CancelledError:
            budget.cancel()
            raise

    def start(self, work: Callable[[Budget], T], budget: Budget) -> asyncio.Future[T]:
        loop = asyncio.get_running_loop()
        future: asyncio.Future[T] = loop.create_future()

        def settle(outcome: Callable[[Any], None], value: object) -> None:
            self._unfinished -= 1
            if not future.done():
                outcome(value)

        def job() -> None:
            outcome: tuple[Callable[[Any], None], object]
            began = time.thread_time()
            try:
                with self._requests:
                    budget.check()
                    outcome = future.set_result, work(budget)
            except Exception as error:
                outcome = future.set_exception, error
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(settle, *outcome)
            if time.thread_time() - began > HEAVY_SECONDS:
                self._collect_if_piled_up()

        self._unfinished += 1
        if self._threads < min(self._unfinished, MAX_WORKERS):
            self._threads += 1
            threading.Thread(target=self._serve, daemon=True).start()
        self._jobs.put(job)
        return future

    def _collect_if_piled_up(self) -> None:
        blocks = sys.getallocatedblocks()
        if blocks > self._kept_blocks + PILE_BLOCKS:
            gc.collect()
            self._kept_blocks = sys.getallocatedblocks()
        else:
            self._kept_blocks = min(self._kept_blocks, blocks)

    def _serve(self) -> None:
        while True:
            self._jobs.get()()


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info:
            entry["error"] = self.formatException(record.exc_info)
        return json.dumps(entry)


def prepare_process(log_level: str) -> None:
    """Set a server's process up: JSON logs on stderr, and a runtime tuned for short requests."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    # Libraries log whole messages and URLs below this level, and those may hold credentials.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("godocent").setLevel(log_level.upper())
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()  # Collections then skip everything that the imports made.
    gc.enable()
