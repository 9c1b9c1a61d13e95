"""The indexed packages that one question covers, and how near each is to the project."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.features.docs.relations.index import Reading
from godocent.golang.types.packages import Package
from godocent.project.workspace import Project


class Home(NamedTuple):
    number: int
    source: PackageSource
    name: str


class Scope:
    def __init__(
        self, reading: Reading, project: Project, modules: Mapping[str, ModuleSource]
    ) -> None:
        self.homes: dict[int, Home] = {}
        self._direct = {path for path, each in project.requirements.items() if each.direct}
        self._importers: Counter[str] = Counter()
        self._own_imports: set[str] = set()
        for key, module in modules.items():
            for number, head in reading.heads(key).items():
                if head.name:
                    source = PackageSource(head.path, module, head.folder)
                    self.homes[number] = Home(number, source, head.name)
                    self._importers.update(head.imports)
                    self._own_imports.update(head.imports if module.origin.main else ())
        self.by_path = {home.source.import_path: home for home in self.homes.values()}

    def distance(self, home: Home, subject: Package) -> tuple[int, bool, bool, int, str]:
        """Order packages by module, and within a tier by how likely a reader is to know them."""
        origin, path = home.source.module.origin, home.source.import_path
        tiers = (
            origin.main,
            origin.module == subject.origin.module,
            origin.module in self._direct,
            origin.module == STD,
            True,
        )
        is_unused = path not in self._own_imports
        return tiers.index(True), path != subject.path, is_unused, -self._importers[path], path
