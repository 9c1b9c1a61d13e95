"""Writing files so that a crash leaves the old content or the new, never a part."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

PARTIAL_SUFFIX = ".partial"


@contextmanager
def replacing(path: str, mode: int = 0o644) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` if the block ends without an error.

    The file can be read back, and opened again by its `name`, before it is published.
    """
    os.makedirs(os.path.dirname(path), exist_ok=True)
    partial = f"{path}.{os.urandom(6).hex()}{PARTIAL_SUFFIX}"
    try:
        with open(partial, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        os.replace(partial, path)
    finally:
        with suppress(OSError):
            os.unlink(partial)


def write_atomically(path: str, data: bytes, mode: int = 0o644) -> None:
    with replacing(path, mode) as file:
        file.write(data)


def remove_folder(folder: str) -> None:
    """Remove as much as can be removed."""
    import shutil

    if os.name == "nt":  # Git's objects are read-only, which there forbids deleting them.
        for parent, _, files in os.walk(folder):
            for name in files:
                with suppress(OSError):
                    os.chmod(os.path.join(parent, name), 0o600)
    shutil.rmtree(folder, ignore_errors=True)


def text_of(data: bytes) -> str:
    """Decode a text file, dropping a byte order mark."""
    return data.decode("utf-8-sig", "replace")
