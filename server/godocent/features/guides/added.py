"""The sources that the user added. Each is one small file, so that two additions cannot clash."""

from __future__ import annotations

import os
import re
from contextlib import suppress

import msgspec

from godocent.base.errors import InvalidInput, NotFound, ParseError, StorageError
from godocent.base.files import text_of, write_atomically
from godocent.base.model.origin import STD
from godocent.base.model.presets import PRESETS
from godocent.sources.git_checkouts import Remote
from godocent.sources.trees import read_file

FORMAT = 1
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")  # No dot, so it is not taken for a module.


class Added(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    location: str  # An absolute folder, or a git URL if there is a ref.
    ref: str | None = None
    subfolder: str = ""
    site: str = ""  # Where the pages are published.

    @property
    def remote(self) -> Remote | None:
        return Remote(self.location, self.ref, self.subfolder) if self.ref else None


class AddedSources:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __contains__(self, name: str) -> bool:
        return bool(NAME.fullmatch(name)) and os.path.isfile(self._path(name))

    def names(self) -> list[str]:
        with suppress(OSError):
            stems = (file[:-5] for file in os.listdir(self._folder) if file.endswith(".json"))
            return sorted(filter(NAME.fullmatch, stems))
        return []

    def get(self, name: str) -> Added:
        path = self._existing(name)
        again = f"Run `godocent guides remove {name}`, and add it again."
        try:
            added = msgspec.json.decode(text_of(read_file(path)), type=Added)
        except msgspec.DecodeError as error:
            raise ParseError(f"{path} is damaged: {error}", again) from None
        if added.format != FORMAT:
            raise ParseError(f"{path} is from a newer godocent", "Upgrade godocent.")
        return added

    def check_free(self, name: str) -> None:
        if not NAME.fullmatch(name):
            hint = "Use up to 64 lower-case letters, digits, - and _."
            raise InvalidInput(f"{name!r} cannot name a source", hint)
        if name in PRESETS or name == STD or name in self:
            raise InvalidInput(f"the name {name!r} is taken", "Choose another, or remove it first.")

    def save(self, name: str, added: Added) -> None:
        try:
            # Only for its owner, since a git URL may hold a token.
            write_atomically(self._path(name), msgspec.json.encode(added) + b"\n", 0o600)
        except OSError as error:
            raise StorageError(f"cannot write {self._path(name)}: {error.strerror}") from None

    def remove(self, name: str) -> None:
        try:
            os.unlink(self._existing(name))
        except OSError as error:
            raise StorageError(f"cannot remove {self._path(name)}: {error.strerror}") from None

    def _existing(self, name: str) -> str:
        if name not in self:
            hint = f"Added sources: {', '.join(self.names()) or 'none'}."
            raise NotFound(f"no source was added as {name!r}", hint)
        return self._path(name)

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, f"{name}.json")
