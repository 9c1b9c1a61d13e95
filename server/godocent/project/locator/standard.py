"""The standard library: the installed one, or that of another release."""

from __future__ import annotations

import os
from contextlib import suppress

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.errors import (
    GodocentError,
    InvalidInput,
    NotFound,
    Pending,
    Unavailable,
)
from godocent.base.failures import Failures
from godocent.base.loads import FAILURE_SECONDS
from godocent.base.model.modules import ModuleVersions, VersionInfo
from godocent.base.model.origin import STD, ModuleSource, Origin
from godocent.base.settings import Settings, home_folder, host_platform
from godocent.golang.modules import releases
from godocent.golang.modules.releases import TOOLCHAIN_MODULE
from godocent.golang.modules.sums import Sums
from godocent.project.workspace.project import Project
from godocent.sources.catalog import LATEST, Catalog
from godocent.sources.downloads import Downloads
from godocent.sources.goroot import Goroot

RETRY_WAIT_SECONDS = 0.25


def normalize(version: str) -> str:
    """Turn "1.24.0" or "v1.24.0" into "go1.24.0"; "go1.24" stays open. Raises InvalidInput."""
    text = version.strip().removeprefix("@").lower()
    if text == LATEST:
        return LATEST
    number = text.removeprefix("v").removeprefix("go").replace(".0-rc.", "rc")
    if releases.key(number)[0] != 1 or "-" in number:
        raise InvalidInput(
            f"{version[:100]!r} is not a release of Go", "Give one such as go1.24.0, or latest."
        )
    return f"go{number}" if releases.is_language(number) else releases.name(number)


def installed(goroot: Goroot, *, pinned: bool, notes: tuple[str, ...] = ()) -> ModuleSource:
    if goroot.doubt:
        pinned, notes = False, (f"This release of Go is a guess: {goroot.doubt}.", *notes)
    origin = Origin(module=STD, version=goroot.version, source="goroot", pinned=pinned, notes=notes)
    return ModuleSource(origin, goroot.tree())


def pinned_release(project: Project) -> str | None:
    return project.toolchain or (project.goroot.version if project.goroot else None)


class StandardLibrary:
    def __init__(self, settings: Settings, downloads: Downloads, catalog: Catalog) -> None:
        self._settings = settings
        self._downloads = downloads
        self._catalog = catalog
        self._failures = Failures(FAILURE_SECONDS)

    def of(self, project: Project, budget: Budget) -> ModuleSource:
        """Return the library that builds the project, or else the installed one with a note."""
        notes = (project.go_too_new,) if project.go_too_new else ()
        wanted, goroot = project.toolchain, project.goroot
        if goroot and wanted is None:
            return installed(goroot, pinned=True, notes=notes)
        if wanted and releases.key(wanted) >= releases.key(releases.FIRST_PUBLISHED):
            found = self._try(project, wanted, budget)
            if isinstance(found, ModuleSource):
                origin = replace(found.origin, notes=(*found.origin.notes, *notes))
                return ModuleSource(origin, found.tree)
            if goroot is None:
                raise found
            cause = found.cause
        elif goroot is None:
            try:
                return self.release(project, LATEST, budget)
            except NotFound as error:
                raise Unavailable(
                    f"Go is not installed, and no release can be had: {error.cause}",
                    "Install Go, or set GOROOT.",
                ) from None
        else:
            cause = "no proxy has releases that old"
        note = f"The project builds with {wanted}, but this is the installed {goroot.version}: "
        return installed(goroot, pinned=False, notes=(f"{note}{cause}.",))

    def release(self, project: Project, query: str, budget: Budget | None) -> ModuleSource:
        """Return exactly the release that a normalized query names."""
        name = self.resolve(project, query, budget) if budget else query
        pinned = name == pinned_release(project)
        sdk = os.path.join(
            home_folder(self._settings.env), "sdk", name
        )  # Where golang.org/dl installs.
        for goroot in (project.goroot, Goroot.of(self._settings.go), Goroot.at(sdk)):
            if goroot and goroot.version == name:
                return installed(goroot, pinned=pinned)
        copy = self._downloads.source(TOOLCHAIN_MODULE, module_version(name), Sums(), budget)
        origin = Origin(
            module=STD,
            version=name,
            source=copy.source,
            pinned=pinned,
            verified=copy.verified,
            notes=copy.notes,
        )
        return ModuleSource(origin, copy.tree)

    def versions(self, project: Project, budget: Budget) -> ModuleVersions:
        names, stale = set(self.on_disk()), True
        if project.goroot and project.goroot.version:
            names.add(project.goroot.version)
        try:
            published = self._catalog.published(TOOLCHAIN_MODULE, budget)
            names.update(filter(None, map(releases.from_module_version, published.versions)))
            stale = published.stale
        except GodocentError as error:
            if not names or isinstance(error, Pending):
                raise
        ordered = sorted(names, key=releases.key, reverse=True)
        return ModuleVersions(
            path=STD,
            latest=next(filter(releases.is_stable, ordered), None),
            pinned=pinned_release(project),
            stale=stale,
            versions=tuple(map(VersionInfo, ordered)),
        )

    def on_disk(self) -> list[str]:
        kept = self._downloads.versions(TOOLCHAIN_MODULE)
        names = {releases.from_module_version(v): v for v in kept}
        usable = {name for name in names if name and module_version(name) in kept}
        usable.update(filter(None, [self._settings.go.version]))
        return sorted(usable, key=releases.key, reverse=True)

    def resolve(self, project: Project, query: str, budget: Budget) -> str:
        """Return the release that a normalized query means: for "go1.24", its last patch."""
        if query != LATEST and not releases.is_language(query):
            return query
        known = self.versions(project, budget)
        if query != LATEST:
            series = (
                v.version
                for v in known.versions
                if releases.minor(v.version) == releases.minor(query)
            )
            return next(series, releases.name(query))
        if known.latest is None:
            raise NotFound("the module proxy lists no release of Go")
        return known.latest

    def _try(self, project: Project, wanted: str, budget: Budget) -> ModuleSource | GodocentError:
        """Fetch a release. After one failure, further tries hardly hold a request up."""
        if failure := self._failures.recent(wanted):
            with suppress(GodocentError):
                return self.release(project, wanted, None)
            return failure
        failure = self._failures.last(wanted)
        try:
            wait = budget.within(RETRY_WAIT_SECONDS) if failure else budget
            return self.release(project, wanted, wait)
        except Pending:
            if failure is None:
                raise
        except GodocentError as error:
            failure = error
        self._failures.note(wanted, failure)
        return failure


def module_version(release: str) -> str:
    return releases.module_version(release, *host_platform())
