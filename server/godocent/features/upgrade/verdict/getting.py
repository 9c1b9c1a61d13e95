"""The build that `go get` makes: which versions it selects, and what it refuses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from godocent.base.budget import Budget
from godocent.base.errors import Cancelled, GodocentError, NotFound, Pending
from godocent.base.model.modules import BuildList
from godocent.features.upgrade.reach.folders import Folders
from godocent.features.upgrade.reach.graph import Graph
from godocent.golang.modules import paths, releases, semver
from godocent.project.loader import Session

MAX_ROUNDS = 10
# Before this release, a go line above the toolchain was no error.
STRICT_GO_LINES = "1.21"


class Build(NamedTuple):
    session: Session
    versions: dict[str, str]  # Without the main modules.
    holes: tuple[str, ...]  # The go.mod files that could not be read, as sentences.


class Refusal(NamedTuple):
    module: str
    reason: str
    is_certain: bool = True


def build_of(session: Session) -> Build:
    listed = session.build_list()
    versions = {each.path: each.version for each in listed.modules if each.version}
    holes = tuple(each for each in listed.problems if each not in session.project.problems)
    return Build(session, versions, holes)


def at_least(session: Session, floors: Mapping[str, str]) -> Build:
    """Require these versions, and whatever higher ones they need of each other."""
    for _ in range(MAX_ROUNDS):
        moved = session.with_versions(floors)
        if (needed := _needed(moved.build_list(), floors)) == floors:
            break
        floors = needed
    return build_of(moved)


def compiled(build: Build, start: Session, folders: Folders, old: Graph) -> tuple[Build, Graph]:
    """Walk a build's packages. A module that newly provides one is written into go.mod, where its
    own requirements count too.
    """
    for _ in range(MAX_ROUNDS):
        graph = Graph(build.session, folders)
        graph.add_project()
        project = build.session.project
        listed = project.requirements.keys() | project.overrides.keys()
        added = {
            module: build.versions[module]
            for module in graph.file_counts().keys() - listed
            if module in build.versions
        }
        added |= _latest_providers(graph, graph.errors.keys() - old.errors.keys(), build)
        if not added:
            break
        before, build = build, at_least(start, {**project.overrides, **added})
        if (
            before.versions.items() <= build.versions.items()
            and added.keys() <= before.versions.keys()
        ):
            return before, graph
    return build, graph


def _latest_providers(graph: Graph, missing: set[str], build: Build) -> dict[str, str]:
    """For an import that no module of the build could have, go get takes the latest that does."""
    found = {}
    for path in sorted(missing):
        if not path.endswith(".go") and build.versions.keys().isdisjoint(paths.prefixes(path)):
            with suppress(NotFound):
                origin = graph.session.find_package(path).module.origin
                if origin.version and origin.source != "pkgsite":
                    found[origin.module] = _under_its_path(
                        graph.session, origin.module, origin.version
                    )
    return found


def _under_its_path(session: Session, module: str, latest: str) -> str:
    """Of a module that has moved, go get takes the last release before the move."""
    listed = (each.version for each in session.published(module).versions)
    for version in (latest, *filter(semver.is_release, listed)):
        if session.go_mod_at(module, version).module in ("", None, module):
            return version
    return latest


def fetch(build: Build, modules: list[str]) -> None:
    session = build.session
    side_by_side(session, modules, lambda module, budget: session.find_module(module, None, budget))


def side_by_side(
    session: Session, modules: list[str], load: Callable[[str, Budget], object]
) -> None:
    """Start all loads, then wait for them. Whoever needs one that failed meets its error again."""
    for budget in (session.budget.no_wait(), session.budget):
        for module in modules:
            try:
                load(module, budget)
            except Cancelled:
                raise
            except GodocentError as error:
                if isinstance(error, Pending) and budget is session.budget:
                    raise


def refusal(old: Build, new: Build) -> Refusal | None:
    """Say why the go command would not accept a build's go.mod files."""
    session, project = old.session, old.session.project
    release = project.toolchain or (project.goroot and project.goroot.version) or None
    for module, version in new.versions.items():
        is_listed = module in project.requirements or module in new.session.project.overrides
        if old.versions.get(module) == version or project.replacement(module, version):
            continue
        with suppress(GodocentError):  # A go.mod that counts and is missing is a hole already.
            wait = None if is_listed else session.budget.disk_only()
            go_mod = session.go_mod_at(module, version, wait)
            if is_listed and go_mod.module and go_mod.module != module:
                reason = f"{module}@{version} declares its path as {go_mod.module}"
                return Refusal(module, f"{reason}, so go get refuses it under the old one.")
            needed = releases.key(go_mod.go)
            if (
                release
                and needed > releases.key(release)
                and needed >= releases.key(STRICT_GO_LINES)
            ):
                reason = f"{module}@{version} needs go {go_mod.go}, and the project has {release}"
                setting = session.settings.go.toolchain
                if releases.select(setting, release, go_mod.go, None) == release:
                    return Refusal(module, f"{reason} with GOTOOLCHAIN={setting}.")
                return Refusal(module, f"{reason}, so another Go would build it.", False)
    return None


def _needed(listed: BuildList, floors: Mapping[str, str]) -> dict[str, str]:
    needed = dict(floors)
    for edge in listed.edges:
        floor = needed.get(edge.requires)
        if floor and semver.key(edge.required_version) > semver.key(floor):
            needed[edge.requires] = edge.required_version
    return needed
