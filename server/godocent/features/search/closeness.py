"""How close in meaning a query is to each symbol that has a vector."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from godocent.features.search.lanes import FULL
from godocent.features.search.model import SCALE, Model, unit
from godocent.features.search.packing import PACKAGE_SHIFT

if TYPE_CHECKING:
    from godocent.features.search.candidates import Candidates
    from godocent.features.search.query import Query
    from godocent.features.search.scope import Scope

ECHO = 0.75  # A word's vector echoes its whole sentence, and so much of that is taken out.


class Matrix:
    """The vectors of a scope's symbols, from those stored for each package."""

    def __init__(self, embedder: Model, stored: Mapping[int, bytes]) -> None:
        self.embedder = embedder
        self.packages = sorted(stored)
        self.sizes = [len(stored[package]) // embedder.width for package in self.packages]
        places = zip(self.packages, self.sizes, strict=True)
        self.numbers = np.concatenate(
            [np.arange(size) + (n << PACKAGE_SHIFT) for n, size in places]
        )
        rows = np.frombuffer(b"".join(map(stored.__getitem__, self.packages)), np.int8)
        self.rows = rows.reshape(-1, embedder.width).astype(np.float32)


class Close:
    def __init__(self, matrix: Matrix, query: Query) -> None:
        self._matrix = matrix
        vectors = matrix.embedder.in_context(query.text, [word.written for word in query.words])
        whole, words = vectors[0], vectors[1:]
        self._whole = whole / SCALE
        self._words = unit(words - ECHO * np.outer(words @ whole, whole)) / SCALE

    def nearest(self, scope: Scope, count: int) -> list[int]:
        matrix = self._matrix
        nearness = [scope.nearness.get(number, -np.inf) / 2 for number in matrix.packages]
        scores = np.einsum("ij,j", matrix.rows, self._whole) + np.repeat(nearness, matrix.sizes)
        top = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
        top = top[np.argsort(-scores[top])]
        return [*map(int, matrix.numbers[top[np.isfinite(scores[top])]])]

    def evidence(self, found: Candidates) -> dict[str, list[float]]:
        """Measure each candidate against the whole query, and against the words that it lacks."""
        numbers = self._matrix.numbers
        places = np.searchsorted(numbers, found.numbers).clip(0, len(numbers) - 1)
        rows, is_known = self._matrix.rows[places], numbers[places] == found.numbers
        # A symbol with no vector is taken to be as close as most.
        rows[~is_known] = rows[is_known].mean(axis=0) if is_known.any() else 0
        lacking = 1 - np.array([[*each] for each in found.strengths]).T / FULL
        shares = np.where([word.is_filler for word in found.words], 0, found.shares)
        # With `@`, BLAS would leave its threads spinning after each search.
        by_word = np.einsum("ij,kj", rows, self._words)
        return {
            "meaning": np.einsum("ij,j", rows, self._whole).tolist(),
            "means what it lacks": ((by_word * lacking) @ shares).tolist(),
        }
