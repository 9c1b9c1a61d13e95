"""A module's versions, their times, and its later major versions."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.loads import Attempts
from godocent.base.model.modules import ModuleVersions, VersionInfo
from godocent.base.model.origin import STD
from godocent.golang.modules import paths, semver
from godocent.golang.modules.releases import TOOLCHAIN_MODULE
from godocent.project.locator import standard
from godocent.project.workspace import Project
from godocent.sources.catalog import LATEST, Catalog
from godocent.sources.downloads import Downloads, Info

# Authors skip major versions, so this many are tried past the highest known one.
MAJOR_GAP = 2
MAX_MAJOR_ROUNDS = 50
MAJOR_WAIT_SECONDS = 5.0


class History:
    def __init__(self, downloads: Downloads, catalog: Catalog, attempts: Attempts) -> None:
        self._downloads = downloads
        self._catalog = catalog
        self._attempts = attempts

    def versions(
        self, project: Project, module: str, pinned: str | None, budget: Budget
    ) -> ModuleVersions:
        listed = self.published(project, module, pinned, budget)
        highest = semver.major(listed.versions[0].version)
        return replace(listed, newer_major=self._newer_major(module, highest, budget))

    def published(
        self, project: Project, module: str, pinned: str | None, budget: Budget
    ) -> ModuleVersions:
        latest, published, notices = self._catalog.choose(
            module, LATEST, project.sums, project.excluded, budget
        )
        listed = semver.newest_first(filter(None, (*published.versions, latest, pinned)))
        return ModuleVersions(
            path=module,
            latest=latest,
            pinned=pinned,
            deprecated=notices.deprecated,
            stale=published.stale,
            versions=tuple(VersionInfo(v, notices.retraction(v)) for v in listed),
        )

    def times(self, module: str, versions: Iterable[str], budget: Budget) -> dict[str, str]:
        def info(version: str, wait: Budget) -> Info:
            if module == STD:
                return self._downloads.info(
                    TOOLCHAIN_MODULE, standard.module_version(version), wait
                )
            return self._downloads.info(module, version, wait)

        known = {version: semver.pseudo_time(version) for version in versions}
        unknown = [
            v for v, time in known.items() if not time and (module == STD or semver.is_canonical(v))
        ]
        for version, found in self._attempts.each(unknown, info, budget).items():
            if not isinstance(found, GodocentError):
                known[version] = found.time
        return {version: time for version, time in known.items() if time}

    def _newer_major(self, module: str, highest: int, budget: Budget) -> str | None:
        newest, wait = None, budget.within(MAJOR_WAIT_SECONDS)
        own = paths.split_major(module)[1] or 1
        # A module may have gone from v2+incompatible to /v2, or on to /v3.
        first, last = max(own + 1, highest), max(own, highest) + MAJOR_GAP
        for _ in range(MAX_MAJOR_ROUNDS):
            majors = {paths.with_major(module, n): n for n in range(first, last + 1)}
            results = self._attempts.each(list(majors), self._catalog.exists, wait)
            found = [path for path in majors if results[path] is True]
            if not found:
                break
            newest = found[-1]
            first, last = last + 1, majors[newest] + MAJOR_GAP
        return newest
