"""Progress bars on standard error."""

from __future__ import annotations

import threading

from rich.console import Console
from rich.filesize import decimal
from rich.progress import BarColumn, TaskID, TextColumn
from rich.progress import Progress as Display

from godocent.base.budget import Progress
from godocent.render.escape import printable


class ProgressBars:
    def __init__(self) -> None:
        self._display = Display(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[amount]}", markup=False),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._tasks: dict[str, TaskID] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def report(self, progress: Progress) -> None:
        with self._lock:
            if self._stopped:
                return
            self._display.start()
            if progress.title not in self._tasks:
                self._tasks[progress.title] = self._display.add_task(
                    printable(progress.title), amount=""
                )
            task, amount = self._tasks[progress.title], _amount(progress)
            self._display.update(task, total=progress.total, completed=progress.done, amount=amount)
            if progress.finished:
                self._display.remove_task(self._tasks.pop(progress.title))

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._display.stop()


def _amount(progress: Progress) -> str:
    numbers = [progress.done, *([progress.total] if progress.total else [])]
    if progress.unit == "bytes":
        return " of ".join(map(decimal, numbers))
    return f"{' of '.join(map(str, numbers))} {progress.unit}"
