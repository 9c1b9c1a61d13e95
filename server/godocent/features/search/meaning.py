"""Search by meaning: each symbol's vector, and how close a query is to each."""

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
from godocent.features.search.scope import Home, Scope
from godocent.sources.trees import file_stamp

if TYPE_CHECKING:
    from numpy import float32, int64
    from numpy.typing import NDArray

log = logging.getLogger(__name__)

AFTER_INDEXING = 100  # A priority in the pool.
MAX_PACKAGE_SYMBOLS = 30_000
STEP = 256  # Symbols, between two looks at the budget.
SCALE = 127 / 0.4  # A vector is stored as bytes, and its numbers are seldom larger than 0.3.


class Close(NamedTuple):
    """How near in meaning a query is to the symbols of a scope."""

    nearest: list[int]
    of: Callable[[list[int]], list[float]]


Closeness = Callable[[str, Scope, int], Close]


class _Matrix(NamedTuple):
    model: str
    packages: frozenset[int]
    numbers: NDArray[int64]  # Ascending.
    rows: NDArray[float32]
    missing: frozenset[int]  # The packages that should have vectors too.


class Meanings:
    def __init__(self, cache_dir: str, index: SymbolIndex, pool: Pool) -> None:
        self._folder = model.folder_in(cache_dir)
        self._index = index
        self._pool = pool
        self._lock = threading.Lock()
        self._loaded: tuple[str, model.Model | None] = "", None
        self._matrices: WeakKeyDictionary[Scope, _Matrix] = WeakKeyDictionary()

    def is_behind(self, scope: Scope) -> bool:
        """Tell whether vectors were missing at the last call of `closeness`."""
        matrix = self._matrices.get(scope) if self._model() else None
        return bool(matrix and matrix.missing)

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
        matrix = self._matrices.get(scope)
        is_old = matrix is None or matrix.model != embedder.name
        if matrix is None or is_old or snapshot.embedded(matrix.missing, matrix.model):
            matrix = self._matrices[scope] = _matrix(snapshot, scope, embedder)
        return partial(_close, embedder, matrix) if matrix.packages else None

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
            data += (rows * SCALE).round().clip(-127, 127).astype("int8").tobytes()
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
    return f"{home.package.name} {name}: {said}"


def _matrix(snapshot: Snapshot, scope: Scope, embedder: model.Model) -> _Matrix:
    import numpy as np

    stored = sorted(snapshot.vectors(scope.homes, embedder.name).items())
    numbers = [
        np.arange(len(data) // embedder.width) + (package << PACKAGE_SHIFT)
        for package, data in stored
    ]
    rows = np.frombuffer(b"".join(data for _, data in stored), np.int8).reshape(-1, embedder.width)
    joined = np.concatenate([np.zeros(0, np.int64), *numbers])
    packages = frozenset(dict(stored))
    missing = frozenset(_worth_it(scope)) - packages
    return _Matrix(embedder.name, packages, joined, rows.astype(np.float32), missing)


def _close(embedder: model.Model, matrix: _Matrix, text: str, scope: Scope, count: int) -> Close:
    import numpy as np

    cosines = np.einsum("ij,j", matrix.rows, embedder.vectors([text])[0] / SCALE)
    nearness = {number: scope.nearness.get(number, -np.inf) for number in sorted(matrix.packages)}
    starts = np.searchsorted(matrix.numbers, [number << PACKAGE_SHIFT for number in nearness])
    scores = cosines + np.repeat([*nearness.values()], np.diff(starts, append=len(cosines))) / 2
    top = np.argpartition(-scores, min(count, len(scores) - 1))[:count]

    def of(numbers: list[int]) -> list[float]:
        """A symbol with no vector is taken to be as close as most."""
        places = np.searchsorted(matrix.numbers, numbers).clip(0, len(cosines) - 1)
        is_known = matrix.numbers[places] == numbers
        usual = np.median(cosines[places][is_known]) if is_known.any() else 0
        return [*map(float, np.where(is_known, cosines[places], usual))]

    return Close([int(matrix.numbers[at]) for at in top if np.isfinite(scores[at])], of)
