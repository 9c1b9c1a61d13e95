"""The packages that one project's search covers, and the part of them that a query is kept to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from copy import copy
from typing import NamedTuple

from godocent.base.model.origin import STD, Origin
from godocent.features.search.entries import PackageEntry
from godocent.features.search.index import Snapshot
from godocent.features.search.lanes import FULL
from godocent.golang.types.packages import likely_names

FARTHEST = -0.4  # No package has less nearness.
BEST_PRIOR = 1.1  # What the highest score in `Scope.priors` counts for.

_VERSION = re.compile(r"[/.]v\d[^/]*")
_ANYONES = frozenset({"api", "client", "core", "sdk"})


class Home(NamedTuple):
    """A package, and how the project stands to it."""

    package: PackageEntry
    origin: Origin
    indirect: bool
    imported: bool  # True if the project's own code imports it.

    @property
    def is_low_level(self) -> bool:
        return self.package.name in ("syscall", "unix", "windows")

    @property
    def depth(self) -> int:
        """How many folders below its module's root it is."""
        return self.package.path.count("/") - self.origin.module.count("/")

    @property
    def family(self) -> str:
        """The same for all versions of an API, such as batch/v1 and batch/v1beta1."""
        path = self.package.path
        return _VERSION.sub("", path) if "/v" in path or ".v" in path else path


class Member(NamedTuple):
    """One module of a scope."""

    key: str
    edition: int
    origin: Origin
    indirect: bool


class Scope:
    def __init__(self, snapshot: Snapshot, members: Iterable[Member]) -> None:
        shelves = [(member, snapshot.packages(member.key)) for member in members]
        self.used = {
            used for _, packages in shelves for each in packages.values() for used in each.uses
        }
        self.placed: defaultdict[str, list[int]] = defaultdict(list)  # By each term of their paths.
        self.libraries: defaultdict[str, set[str]] = defaultdict(set)  # Modules, by short name.
        homes = {}
        for member, packages in shelves:
            module = member.origin.module
            # An import makes a module direct, before `go mod tidy` says so.
            indirect = member.indirect and not any(p.path in self.used for p in packages.values())
            for number, package in packages.items():
                if package.size:
                    homes[number] = Home(
                        package, member.origin, indirect, package.path in self.used
                    )
                    for term in package.place.split():
                        self.placed[term].append(number)
            if module != STD and not member.origin.main and not indirect:
                declared = (each.name for each in packages.values() if each.path == module)
                for name in _short_names(module, declared):
                    self.libraries[name.lower()].add(module)
        for home in homes.values():
            if home.origin.module == STD:  # "errors" and "time" are words, whoever else has them.
                self.libraries.pop(home.package.name, None)
        self._cover(homes)

    def of_modules(self, modules: Container[str]) -> Scope:
        part = copy(self)
        part._cover({n: home for n, home in self.homes.items() if home.origin.module in modules})
        return part

    def lanes_of(self, numbers: Iterable[int]) -> list[int]:
        """Leave out the packages that are not in the scope."""
        return [*filter(None, map(self._lanes.get, numbers))]

    def _cover(self, homes: dict[int, Home]) -> None:
        self.homes = homes
        self.size = sum(home.package.size for home in homes.values())
        self.nearness = {number: _nearness(home) for number, home in homes.items()}
        # By lane, in the order of their paths, which settles ties. Lane 0 is no package's.
        self.numbers = [0, *sorted(homes, key=lambda number: homes[number].package.path)]
        self._lanes = {number: lane for lane, number in enumerate(self.numbers)}
        priors = (
            1.5 * (self.nearness[number] - FARTHEST) + 0.3 * homes[number].package.used
            for number in self.numbers[1:]
        )
        self.priors = bytes([0, *(round(FULL * each / BEST_PRIOR) for each in priors)])


def _short_names(module: str, declared: Iterable[str]) -> set[str]:
    """A module such as consul/api goes by the element before its last."""
    names = {*likely_names(module), *declared}
    if _ANYONES.isdisjoint(names):
        return names
    parent = _VERSION.sub("", module).rpartition("/")[0]
    return names - _ANYONES | {re.sub(r"^go\.|\.\w+$", "", likely_names(parent)[0])}


def _nearness(home: Home) -> float:
    """What a package gains or loses in the first round, where a full match is worth 1."""
    package, module = home.package, home.origin.module
    return (
        0.05 * home.imported
        + (0.08 if home.depth < 2 else 0.05) * (module != STD and not home.indirect)
        - 0.15 * home.indirect
        - 0.15 * bool(package.availability)
        - 0.1 * (package.generated and not home.imported)
    )
