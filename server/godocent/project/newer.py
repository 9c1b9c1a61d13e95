"""The one answer to "is there a newer version?". A main or replaced module has none."""

from __future__ import annotations

from contextlib import suppress

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.model.origin import STD, ModuleSource, Origin
from godocent.golang.modules import releases, semver
from godocent.project.build import BuildSources


def is_newer(module: str, version: str, than: str) -> bool:
    if module == STD:
        return releases.key(version) > releases.key(than)
    return semver.key(version) > semver.key(than)


def newer_version(
    build: BuildSources, module: str, version: str | None, budget: Budget | None = None
) -> str | None:
    """Return the module's latest version if it is newer. Raises if that cannot be known."""
    if not _can_move(build, module, version):
        return None
    latest = build.latest(module, budget)
    return latest if version and is_newer(module, latest, version) else None


def newer_on_disk(build: BuildSources, origin: Origin) -> str | None:
    """Return the best later version whose source is here, a release before a pre-release."""
    module, version = origin.module, origin.version
    if not version or origin.replacement:
        return None
    with suppress(GodocentError):
        later = [each for each in build.cached_versions(module) if is_newer(module, each, version)]
        return (
            max(later, key=releases.key, default=None) if module == STD else semver.preferred(later)
        )
    return None


def newer_source(build: BuildSources, origin: Origin, budget: Budget) -> ModuleSource | None:
    """Return a later version to take a hint from: the latest if it comes in time, else one on disk.

    A newer Go is too large to fetch for a hint. No failure is raised.
    """
    module = origin.module
    if module != STD and not origin.replacement:
        with suppress(GodocentError):
            latest = newer_version(build, module, origin.version, budget)
            return build.find_module(module, latest, budget) if latest else None
    with suppress(GodocentError):
        if version := newer_on_disk(build, origin):
            return build.find_module(module, version, budget.disk_only())
    return None


def _can_move(build: BuildSources, module: str, version: str | None) -> bool:
    project = build.project
    return bool(version and not project.main(module) and not project.replacement(module, version))
