"""The files that a project was made from, and whether they have changed since."""

from __future__ import annotations

import os
from collections.abc import Mapping

from godocent.base.errors import InvalidInput, NotFound
from godocent.golang.modules import gomod
from godocent.sources.trees import file_stamp, read_file


class Inputs:
    """Reads files, unsaved buffers first, and keeps what it takes to notice an edit."""

    def __init__(self, buffers: Mapping[str, bytes | None]) -> None:
        """A buffer of None stands for a file that does not exist."""
        self.contents: dict[str, bytes | None] = {}
        self.problems: list[str] = []
        self._buffers = buffers
        self._stamps: dict[str, str | bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        if path not in self.contents:
            stamp = self._stamps[path] = self._stamp(path)
            self.contents[path] = self._from_disk(path) if isinstance(stamp, str) else stamp
        return self.contents[path]

    def are_current(self) -> bool:
        return all(self._stamp(path) == stamp for path, stamp in self._stamps.items())

    def _stamp(self, path: str) -> str | bytes | None:
        try:
            return self._buffers[path]
        except KeyError:
            return file_stamp(path)

    def _from_disk(self, path: str) -> bytes | None:
        try:
            return read_file(path, gomod.MAX_BYTES)
        except (NotFound, InvalidInput) as error:
            if os.path.exists(path):
                self.problems.append(f"{error.cause}.")
            return None
