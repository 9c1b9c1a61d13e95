"""A running tally of what arrives in the cache, so that nobody has to measure it to know.

The first line of the file has the time and the limit of the last pruning. Each further line adds
bytes: a negative number is the room that the pruning left.
"""

from __future__ import annotations

import errno
import os
import time
from contextlib import suppress

from godocent.base.files import write_atomically

MAX_BYTES = 2**15


class SizeTally:
    def __init__(self, cache_dir: str) -> None:
        self._path = os.path.join(cache_dir, "upkeep", "ledger")

    def note(self, size: int) -> None:
        """Count bytes that were written. With no ledger, a pruning is due anyway."""
        with suppress(OSError):
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND)
            with open(descriptor, "wb") as file:
                file.write(b"%d\n" % size)

    def grant(self, room: int) -> None:
        self.note(-room)

    def restart(self, limit: int) -> bool:
        """Begin a new tally. Returns False if nothing in the cache can be changed."""
        try:
            write_atomically(self._path, b"%d %d\n" % (time.time(), limit))
        except OSError as error:
            return error.errno in (errno.ENOSPC, errno.EDQUOT)
        return True

    def room(self, limit: int, lifetime: float) -> int:
        """Return the bytes that may still arrive; -1 if the cache has to be measured again."""
        with suppress(OSError, ValueError), open(self._path, "rb") as file:
            text = file.read(MAX_BYTES)
            started, granted_for, *amounts = map(int, text.split())
            if len(text) < MAX_BYTES and abs(time.time() - started) < lifetime:
                return -sum(amounts) - max(0, granted_for - limit)
        return -1
