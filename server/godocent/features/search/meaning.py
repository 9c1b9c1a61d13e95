"""Search by meaning: making each symbol's vector, and keeping those of a scope at hand."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from godocent.base.budget import Budget, Progress
from godocent.base.english import humps
from godocent.base.errors import InvalidInput
from godocent.base.model.origin import STD
from godocent.base.pool import Pool
from godocent.features.search import model
from godocent.features.search.entries import Entry
from godocent.features.search.index import Snapshot, SymbolIndex
from godocent.features.search.packing import PACKAGE_SHIFT
from godocent.features.search.purposes import purposes_of
from godocent.features.search.query import Query
from godocent.features.search.scope import Home, Scope
from godocent.sources.trees import file_stamp

if TYPE_CHECKING:
    from godocent.features.search.closeness import Close, Matrix

log = logging.getLogger(__name__)

AFTER_INDEXING = 100  # A priority in the pool.
MAX_PACKAGE_SYMBOLS = 30_000
STEP = 256  # Symbols, between two looks at the budget.

Closeness = Callable[[Query], "Close"]


class _Vectors(NamedTuple):
    model: str
    matrix: Matrix | None  # None before any symbol has a vector.
    missing: frozenset[int]  # The packages that should have vectors too.


class Meanings:
    def __init__(self, cache_dir: str, index: SymbolIndex, pool: Pool) -> None:
        self._folder = model.folder_in(cache_dir)
        self._index = index
        self._pool = pool
        self._lock = threading.Lock()
        self._loaded: tuple[str, model.Model | None] = "", None
        self._vectors: WeakKeyDictionary[Scope, _Vectors] = WeakKeyDictionary()

    def is_behind(self, scope: Scope) -> bool:
        """Tell whether vectors were missing at the last call of `closeness`."""
        known = self._vectors.get(scope) if self._model() else None
        return bool(known and known.missing)

    def catch_up(self, scope: Scope, budget: Budget) -> None:
        if (embedder := self._model()) is None:
            return
        with self._index.reading() as snapshot:
            done = snapshot.embedded(scope.homes, embedder.name)
        work = partial(self._embed, embedder, scope, budget)
        missing = [number for number in _worth_it(scope) if number not in done]
        jobs = [self._pool.submit(AFTER_INDEXING, partial(work, number)) for number in missing]
        try:
            for count, job in enumerate(jobs):
                budget.report(Progress("Reading for meaning", count, len(jobs), "packages"))
                job.result()
        finally:
            budget.report(Progress("Reading for meaning", finished=True))

    def closeness(self, snapshot: Snapshot, scope: Scope) -> Closeness | None:
        """Return None without a model, and before any symbol has a vector."""
        if (embedder := self._model()) is None:
            return None
        from godocent.features.search.closeness import Close, Matrix  # It needs the extra.

        known, name = self._vectors.get(scope), embedder.name
        if known is None or known.model != name or snapshot.embedded(known.missing, name):
            stored = snapshot.vectors(scope.homes, name)
            matrix = Matrix(embedder, stored) if stored else None
            missing = frozenset(_worth_it(scope)).difference(stored)
            known = self._vectors[scope] = _Vectors(name, matrix, missing)
        return partial(Close, known.matrix) if known.matrix else None

    def _embed(
        self, embedder: model.Model, scope: Scope, budget: Budget, number: int, _: object
    ) -> None:
        home, first, data = scope.homes[number], number << PACKAGE_SHIFT, b""
        for start in range(0, home.package.size, STEP):
            budget.check()
            numbers = range(first + start, first + min(start + STEP, home.package.size))
            with self._index.reading() as snapshot:
                if number not in snapshot.present([number]):
                    return  # An edit or pruning has removed it.
                entries = snapshot.entries(numbers)
            rows = embedder.vectors([_text(entries[each], home) for each in numbers])
            data += (rows * model.SCALE).round().clip(-127, 127).astype("int8").tobytes()
        self._index.store_vectors(number, embedder.name, data)

    def _model(self) -> model.Model | None:
        weights = os.path.join(self._folder, model.WEIGHTS)
        if not os.path.exists(weights):
            return None
        with self._lock:
            if (stamp := file_stamp(weights)) != self._loaded[0]:
                self._loaded = stamp, None
                try:
                    if model.is_installed():
                        tokenizer = os.path.join(self._folder, model.TOKENIZER)
                        self._loaded = stamp, model.Model(weights, tokenizer)
                except InvalidInput as error:
                    log.warning("search goes by words alone: %s", error.cause)
            return self._loaded[1]


def _worth_it(scope: Scope) -> list[int]:
    """List the packages to embed: of direct dependencies first, and none that is seldom meant."""
    homes = scope.homes

    def is_likely(home: Home) -> bool:
        package = home.package
        is_far = home.indirect or package.generated or package.availability or home.is_low_level
        return (home.imported or not is_far) and package.size <= MAX_PACKAGE_SYMBOLS

    likely = (number for number, home in homes.items() if is_likely(home))
    return sorted(likely, key=lambda n: (homes[n].origin.module == STD, not homes[n].imported))


def _text(entry: Entry, home: Home) -> str:
    name = " ".join(hump for part in entry.name.split(".") for hump in humps(part))
    said = entry.synopsis.removeprefix(entry.name.rpartition(".")[2])
    purposes = purposes_of(home.origin, home.package.path, entry.name)
    return f"{home.package.name} {name}: {said} {purposes}"
