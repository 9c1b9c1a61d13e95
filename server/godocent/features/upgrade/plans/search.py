"""Finds the highest versions that build together. It knows nothing of Go."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import combinations, product
from math import prod

Choice = dict[str, str]  # A version for each module that moves.
# Returns a choice that builds, with whatever else it takes, or None.
Settle = Callable[[Choice], Choice | None]

MAX_SCANNED = 6  # Versions of one module that are each tried; older ones are bisected.
MAX_COMBINATIONS = 64
MAX_PAIRS = 15


def highest(
    later: Mapping[str, Sequence[str]], settle: Settle, blame: Callable[[Choice], Collection[str]]
) -> Choice:
    """`later` has each module's versions, oldest first. `blame` names those that break a choice."""
    search = _Search(later, settle)
    latest = {module: versions[-1] for module, versions in later.items()}
    # From the top, so that modules that can only move together stay together.
    while latest and not search.adopt(latest) and (blamed := latest.keys() & blame(latest)):
        latest = {module: version for module, version in latest.items() if module not in blamed}
    while search.raise_one() or search.raise_several():
        pass
    return search.chosen


class _Search:
    def __init__(self, later: Mapping[str, Sequence[str]], settle: Settle) -> None:
        self.chosen: Choice = {}
        self._later = later
        self._settle = settle

    def adopt(self, more: Choice) -> bool:
        settled = self._settle(self.chosen | more)
        self.chosen = settled or self.chosen
        return settled is not None

    def raise_one(self) -> bool:
        before = self.chosen
        for module in self._later:
            self._raise(module, self._above(module))
        return self.chosen != before

    def raise_several(self) -> bool:
        held = {module: above for module in self._later if (above := self._above(module))}
        if prod(len(above) + 1 for above in held.values()) <= MAX_COMBINATIONS:
            options = [[(m, v) for v in (*above[::-1], "")] for m, above in held.items()]
            choices = [{m: v for m, v in each if v} for each in product(*options)]
        else:
            pairs = list(combinations(held, 2))[:MAX_PAIRS]
            choices = [{module: held[module][-1] for module in pair} for pair in pairs]
        return any(self.adopt(each) for each in choices if len(each) > 1)

    def _above(self, module: str) -> Sequence[str]:
        versions, now = self._later[module], self.chosen.get(module)
        return versions[versions.index(now) + 1 :] if now in versions else () if now else versions

    def _raise(self, module: str, above: Sequence[str]) -> None:
        """A later version may mend what an earlier one broke, so the newest are tried first."""
        scanned = MAX_SCANNED if len(above) <= MAX_SCANNED else MAX_SCANNED // 3
        if any(self.adopt({module: each}) for each in above[::-1][:scanned]):
            return
        older = above[:-scanned]
        if at := bisect_left(
            older, True, key=lambda v: not self._settle(self.chosen | {module: v})
        ):
            self.adopt({module: older[at - 1]})
