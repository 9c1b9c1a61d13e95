"""The entry point for looking after the cache and the setup."""

from __future__ import annotations

import os
from collections.abc import Sequence

from godocent.base.budget import Budget
from godocent.base.errors import NotFound
from godocent.base.model.cache import CachePart, CacheReport, Checkup, KeptSet, Pruned
from godocent.base.sync_records import KeptSets
from godocent.features.cache import layout, pruning
from godocent.project.loader import Loader
from godocent.project.workspace import Project


class Upkeep:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._settings = loader.settings

    def cache(self) -> CacheReport:
        folder = self._settings.cache_dir
        hits, misses = self._loader.hit_counts()
        items, kept_files = pruning.survey(folder), pruning.KeptFiles(folder)
        sizes = {part: [i.size for i in items if i.part == part] for part in layout.PARTS}
        kept = (KeptSet(r.name, len(r.sources)) for r in kept_files.records.values() if r)
        return CacheReport(
            folder=folder,
            format=layout.FORMAT,
            size=sum(map(sum, sizes.values())),
            limit=self._settings.cache_max_bytes,
            kept_size=sum(item.size for item in items if kept_files.cover(item)),
            parts=tuple(CachePart(part, sum(each), len(each)) for part, each in sizes.items()),
            kept=tuple(sorted(kept, key=lambda each: each.name)),
            hits=hits,
            misses=misses,
            hit_rate=round(hits / (hits + misses), 4) if hits + misses else None,
        )

    def prune(self, *, everything: bool = False) -> Pruned:
        return pruning.prune(self._settings, everything=everything)

    def release(self, names: Sequence[str] | None) -> list[str]:
        """Let pruning take what was synced under some names, or under all. Returns those names.

        A name is a project's folder or a module; with no version it stands for all its versions.
        """
        sets = KeptSets(self._settings.cache_dir)
        known = {path: record.name if record else path for path, record in sets.all().items()}
        chosen = dict(known) if names is None else {}
        for name in names or ():
            meant = {path: each for path, each in known.items() if _means(name, each)}
            if not meant:
                raise NotFound(f"nothing is kept for {name!r}", "`godocent cache` lists what is.")
            chosen |= meant
        for path in chosen:
            sets.release(path)
        return sorted(chosen.values())

    def doctor(self, project: Project, budget: Budget) -> Checkup:
        from godocent.features.cache.doctor import examine

        checks = tuple(examine(self._loader, project, self.cache(), budget))
        return Checkup(all(check.status != "broken" for check in checks), checks)


def _means(given: str, name: str) -> bool:
    if os.path.isabs(name):
        return os.path.realpath(given) == os.path.realpath(name)
    return given in (name, name.partition("@")[0])
