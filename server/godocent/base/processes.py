"""Child processes, which end with all that they started: on a timeout, on a cancel, and with us."""

from __future__ import annotations

import atexit
import os
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from godocent.base.budget import POLL_SECONDS, Budget, standing_aside
from godocent.base.errors import Cancelled, Timeout


class Finished(NamedTuple):
    status: int
    output: bytes
    complaint: str  # Standard error.


class _Children:
    """The children of this process. They are in groups of their own, which Ctrl-C misses."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.running: set[subprocess.Popen[bytes]] = set()
        self.leaving = False


_children = _Children()


def run(
    command: Sequence[str],
    seconds: float,
    budget: Budget | None = None,
    *,
    env: Mapping[str, str] | None = None,
    folder: str | None = None,
    data: bytes = b"",
    what: str = "",
) -> Finished:
    """Run a program to its end, with `data` as its input and no terminal to ask on.

    Raises OSError if it cannot start, Timeout (naming `what`) after `seconds`, and Cancelled with
    the budget, whose deadline does not count.
    """
    limit = Budget(seconds)
    with _start(command, env, folder, data) as child, standing_aside():
        try:
            while limit.remaining():
                with suppress(subprocess.TimeoutExpired):
                    output, complaint = child.communicate(timeout=POLL_SECONDS)
                    return Finished(child.returncode, output, complaint.decode(errors="replace"))
                if budget and budget.cancelled:
                    raise Cancelled
            raise Timeout(f"{what or os.path.basename(command[0])} took over {seconds:g} s")
        except BaseException:
            _end(child)
            raise
        finally:
            with _children.lock:
                _children.running.discard(child)


@atexit.register
def _end_all() -> None:
    with _children.lock:
        _children.leaving = True
        for child in _children.running:
            _end(child)


def _start(
    command: Sequence[str], env: Mapping[str, str] | None, folder: str | None, data: bytes
) -> subprocess.Popen[bytes]:
    with _children.lock, _input(data) as stdin:
        if _children.leaving:
            raise Cancelled
        child = subprocess.Popen(
            command,
            env=env,
            cwd=folder,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        _children.running.add(child)
        return child


@contextmanager
def _input(data: bytes) -> Iterator[int]:
    """Use a file: `communicate` stops feeding a pipe once it has timed out."""
    if not data:
        yield subprocess.DEVNULL
        return
    from tempfile import TemporaryFile

    with TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file.fileno()


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(AttributeError, OSError):  # Windows has no groups.
        os.killpg(child.pid, 9)
    child.kill()
