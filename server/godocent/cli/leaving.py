"""How the process ends: each failure as one line and a status, and at once when it is told to."""

from __future__ import annotations

import atexit
import errno
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from godocent.base.errors import GodocentError, InvalidInput, StorageError

INTERRUPTED = 130
READER_LEFT = 141  # What a shell reports for SIGPIPE.


def leave(status: int) -> NoReturn:
    """End with every child process, and wait for no thread. The cache survives a crash."""
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, RuntimeError, ValueError):
            stream.flush()
    os._exit(status)


def leave_on_signals() -> None:
    def terminated(number: int, _: object) -> None:
        atexit._run_exitfuncs()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    def ignored(lost: sys.UnraisableHookArgs) -> None:
        if lost.exc_type is KeyboardInterrupt:  # It met a finalizer, which cannot pass it on.
            leave(INTERRUPTED)
        sys.__unraisablehook__(lost)

    sys.unraisablehook = ignored
    for name in ("SIGTERM", "SIGHUP"):
        with suppress(AttributeError, ValueError):  # On Windows, or off the main thread.
            if signal.getsignal(number := getattr(signal, name)) is signal.SIG_DFL:
                signal.signal(number, terminated)


def fail(error: Exception) -> NoReturn:
    """Report a failure. Status 1 means "not found or findings", so no fault may end with it."""
    from godocent.render.escape import printable

    if isinstance(error, OSError) and error.errno == errno.EPIPE:
        leave(READER_LEFT)
    known = _explained(error)
    with suppress(AttributeError, OSError):
        if known:
            sys.stderr.write(f"{printable(str(known))}\n")
        else:
            sys.excepthook(type(error), error, error.__traceback__)
    if isinstance(error, OSError):
        leave(GodocentError.exit_status)  # An orderly exit would try to flush the output again.
    sys.exit((known or GodocentError).exit_status)


def _explained(error: Exception) -> GodocentError | None:
    if isinstance(error, UnicodeEncodeError):
        near = error.object[max(0, error.start - 60) : error.end + 20]
        return InvalidInput(f"{near!a} is not valid {error.encoding}", "Rename it, or retype it.")
    if isinstance(error, OSError):
        what = f"use {error.filename}" if error.filename else "write the output"
        return StorageError(f"cannot {what}: {error.strerror or error}")
    return error if isinstance(error, GodocentError) else None
