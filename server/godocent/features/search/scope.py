"""The packages that one project's search covers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from godocent.base.database import as_json
from godocent.base.model.origin import Origin
from godocent.features.search.entries import PackageEntry
from godocent.features.search.index import Snapshot


class Home(NamedTuple):
    """A package, and how the project stands to it."""

    package: PackageEntry
    origin: Origin
    indirect: bool
    imported: bool  # True if the project's own code imports it.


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
        self.homes = {
            number: Home(package, member.origin, member.indirect, package.path in self.used)
            for member, packages in shelves
            for number, package in packages.items()
            if package.size
        }
        self.size = sum(home.package.size for home in self.homes.values())
        self.numbers = as_json(self.homes)
