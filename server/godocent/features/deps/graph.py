"""The module graph, what the proxy and the vulnerability database say of it, and why."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from godocent.base.budget import Progress
from godocent.base.errors import Cancelled, GodocentError, NetworkError, NotFound, Timeout
from godocent.base.model.check import Dependencies, Dependency, Need
from godocent.base.model.modules import BuildList, BuildModule, Edge
from godocent.base.model.origin import STD
from godocent.features.check.run import vuln_report
from godocent.features.check.selection import project_folders
from godocent.features.check.vulnerabilities import published_as
from godocent.features.docs import lookup, targets
from godocent.golang.modules import paths, semver
from godocent.golang.syntax.outline import read_header
from godocent.project.loader import TEST_SUFFIX, Session
from godocent.project.locator.standard import pinned_release
from godocent.project.names import is_short, modules_named
from godocent.sources.vulndb import VulnDb

PARALLEL = 8
SLOW_FAILURE_SECONDS = 0.5


def dependencies(session: Session, vulndb: VulnDb, wanted: str | None) -> Dependencies:
    project = session.project
    if not project.mains:
        raise NotFound(f"there is no go.mod in or above {project.root}", "Name a Go project.")
    listed = session.build_list()
    mains = tuple(each.path for each in listed.modules if each.main)
    modules = [each for each in listed.modules if not each.main]
    edges, arrivals = _graph(listed)
    need = None
    if wanted and wanted not in mains:
        need = _need(session, listed, edges, arrivals, _module_named(session, modules, wanted))
        by_path = {each.path: each for each in modules}
        modules = [by_path[edge.requires] for edge in need.chain] or [by_path[need.module]]
        edges = list(dict.fromkeys([*need.chain, *need.required_by]))
    release = pinned_release(project)
    return Dependencies(
        mains=mains,
        go=release,
        go_vulns=vuln_report(vulndb, STD, release or "", session.budget),
        modules=Lookups(session, vulndb).all(modules),
        edges=tuple(edges),
        parents={path: edge.module for path, edge in arrivals.items()},
        need=need,
        problems=listed.problems,
    )


class Lookups:
    def __init__(self, session: Session, vulndb: VulnDb) -> None:
        self._session = session
        self._vulndb = vulndb
        self._slow_failures: list[str] = []  # Since the last success.

    def all(self, modules: Sequence[BuildModule]) -> tuple[Dependency, ...]:
        from concurrent.futures import ThreadPoolExecutor

        budget, found = self._session.budget, []
        step = Progress("Looking up dependencies", 0, len(modules), "modules")
        pool = ThreadPoolExecutor(PARALLEL)
        try:
            for each in pool.map(self.one, modules):
                found.append(each)
                budget.report(step._replace(done=len(found)))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            budget.report(step._replace(done=len(found), finished=True))
        return tuple(found)

    def one(self, module: BuildModule) -> Dependency:
        budget = self._session.budget
        budget.check()
        path, version = published_as(module.path, module.version, module.replacement)
        known = Dependency(module=module, vulns=vuln_report(self._vulndb, path, version, budget))
        if module.replacement and not version:
            return replace(known, unchecked="it is replaced by a folder")
        if len(failures := self._slow_failures) >= PARALLEL:  # Spare the rest the same wait.
            return replace(known, unchecked=failures[-1])
        began, listed, failure = time.monotonic(), None, None
        try:
            listed = self._session.versions(module.path, budget)
            failure = "the module proxy could not be asked" if listed.stale else None
        except Cancelled:
            raise
        except (NetworkError, Timeout) as error:
            failure = error.cause
        except GodocentError as error:
            return replace(known, unchecked=error.cause)
        if failure is None:
            self._slow_failures = []
        elif time.monotonic() - began > SLOW_FAILURE_SECONDS:
            self._slow_failures.append(failure)
        if listed is None:
            return replace(known, unchecked=failure)
        outdated = semver.key(listed.latest or "") > semver.key(module.version or "")
        reasons = {each.version: each.retracted for each in listed.versions}
        return replace(
            known,
            # An old list can show that there is a newer version, but not that there is none.
            latest=listed.latest if outdated or not failure else None,
            outdated=outdated,
            unchecked=failure,
            retracted=reasons.get(version) if path == module.path else None,
            deprecated=listed.deprecated,
            newer_major=listed.newer_major,
        )


def _graph(listed: BuildList) -> tuple[list[Edge], dict[str, Edge]]:
    """Return the requirements that matter, and the last one of each module's shortest chain.

    An "indirect" line of go.mod, or a version that lost, explains only what nothing else does.
    """
    modules = {each.path: each for each in listed.modules}
    edges = [e for e in listed.edges if e.module in modules and e.requires in modules]
    current = [edge for edge in edges if edge.version == modules[edge.module].version]
    telling = [e for e in current if not modules[e.module].main or modules[e.requires].direct]
    mains = [each.path for each in listed.modules if each.main]
    arrivals: dict[str, Edge] = {}
    for tier in (telling, current, edges):
        _extend(arrivals, mains, tier)
    return list(dict.fromkeys([*current, *arrivals.values()])), arrivals


def _extend(arrivals: dict[str, Edge], mains: list[str], edges: Iterable[Edge]) -> None:
    leaving: dict[str, list[Edge]] = {}
    for edge in edges:
        leaving.setdefault(edge.module, []).append(edge)
    waiting = deque([*mains, *arrivals])
    while waiting:
        for edge in leaving.get(waiting.popleft(), ()):
            if edge.requires not in arrivals and edge.requires not in mains:
                arrivals[edge.requires] = edge
                waiting.append(edge.requires)


def _module_named(session: Session, modules: Sequence[BuildModule], text: str) -> str:
    """Take a module's path, one of its packages, or a short name such as "chi"."""
    path = targets.target_from(text, "", None).package
    paths.check_import_path(path)
    known = [each.path for each in modules]
    for prefix in paths.prefixes(path):
        if prefix in known:
            return prefix
        if paths.split_major(prefix)[1]:
            break
    named = modules_named(session, path, known) if is_short(path) else []
    if len(named := [each for each in named if each in known]) == 1:
        return named[0]
    near = named or lookup.nearest(path, known, 3, cutoff=0.8)
    hint = f"Did you mean {', '.join(near)}?" if near else "Leave it out to list all modules."
    raise NotFound(f"the project does not depend on a module {path}", hint)


def _need(
    session: Session, listed: BuildList, edges: list[Edge], arrivals: dict[str, Edge], module: str
) -> Need:
    chain: list[Edge] = []
    while edge := arrivals.get(chain[0].module if chain else module):
        chain.insert(0, edge)
    return Need(
        module=module,
        chain=tuple(chain),
        required_by=tuple(edge for edge in edges if edge.requires == module),
        imported_by=_importers(session, {each.path for each in listed.modules}, module),
    )


def _importers(session: Session, modules: set[str], module: str) -> tuple[str, ...]:
    def provides(path: str) -> bool:
        return next((each for each in paths.prefixes(path) if each in modules), None) == module

    importers = []
    for folder in project_folders(session):
        source = session.find_file(os.path.join(folder.path, "_.go"))
        users = []
        for name in folder.names:
            with suppress(NotFound):
                text = session.read(source, name)
                if module.encode() in text and any(
                    provides(spec.path) for spec in read_header(text).imports
                ):
                    users.append(name)
        if users:
            only_tests = all(name.endswith(TEST_SUFFIX) for name in users)
            importers.append(source.import_path + " (test)" * only_tests)
    return tuple(importers)
