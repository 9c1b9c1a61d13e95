"""A search database that starts again, on a new file or in memory, whenever it fails."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from godocent.base.database import index_file

T = TypeVar("T")


class Store:
    def __init__(self, cache_dir: str, file_name: str, schema: str) -> None:
        self.database = index_file(cache_dir, file_name, schema)

    def retrying(self, work: Callable[[], T]) -> T:
        return self.database.retrying(work, "the search index")
