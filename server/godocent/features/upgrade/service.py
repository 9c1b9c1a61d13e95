"""The upgrade preview: what changes in a module, and what that means for the project."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping, Sequence

from cachetools import LRUCache
from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.english import first_few
from godocent.base.errors import GodocentError, InvalidInput, Pending
from godocent.base.model.changes import ApiChanges, Change, ChangelogEntry, Preview
from godocent.base.model.origin import STD, ModuleSource, Origin
from godocent.base.model.verdicts import Outcome, Plan
from godocent.features.docs.evidence.passages import upgrade_guide
from godocent.features.upgrade import changelog
from godocent.features.upgrade.builds import go_mod_of, version_key
from godocent.features.upgrade.findings import is_public
from godocent.features.upgrade.impact import ProjectScan
from godocent.features.upgrade.packages import ModuleComparison
from godocent.features.upgrade.plans import since, updates
from godocent.features.upgrade.verdict.lines import impact_of
from godocent.features.upgrade.verdict.trial import Trial
from godocent.features.upgrade.verdict.upgrading import judged
from godocent.features.upgrade.version_pair import choose, required_module
from godocent.golang.modules import releases
from godocent.project.loader import Loader, Session
from godocent.project.scan import project_packages, stamp_of
from godocent.project.workspace import Project
from godocent.sources.vulndb import VulnDb

_KINDS = ("removed", "changed", "deprecated", "added", "doc")
_NAMED_MISSING = 3
MAX_KNOWN = 256
_NAME_ONE = "Give the folder of a Go module as the project."


class Upgrades:
    def __init__(self, loader: Loader, vulndb: VulnDb | None = None) -> None:
        self._loader = loader
        self._vulndb = vulndb
        self._known: LRUCache[tuple[str, str, str], tuple[str, Outcome]] = LRUCache(MAX_KNOWN)
        self._lock = threading.Lock()

    def preview(
        self,
        project: Project,
        module: str,
        from_version: str | None,
        to_version: str | None,
        budget: Budget,
    ) -> Preview:
        """Compare two versions of a module; by default the pinned one and the latest.

        Raises Pending if the budget ends during a download, also that of a dependency.
        """
        session = self._loader.session(project, budget)
        old, new = choose(session, module, from_version, to_version)
        api, missing = self._changes(session, old, new)
        trial = self._trial(session, old.origin, new.origin)
        outcome = replace(trial.outcome, get=()) if old.tree == new.tree else trial.outcome
        errors = {(f.file, f.line) for f in outcome.broken_lines} if outcome.was_checked else None
        scan = ProjectScan(self._loader, project, budget, old, new, api, errors)
        if not project.main(old.origin.module):
            scan.run()
        _raise_if_pending(scan.missing)
        if outcome.verdict == "safe" and scan.unresolved:
            first = scan.unresolved[0]
            reason = f"{first.file}:{first.line} has a changed name on a value of unknown type."
            outcome = replace(outcome, verdict="unknown", reason=reason)
        impact = sorted(
            impact_of(trial, scan.impact),
            key=lambda at: (not at.breaking, at.file, at.line, at.symbol),
        )
        met = {each.cause or each.symbol for each in impact}
        affected = frozenset(each.symbol for each in api.changes if each.symbol in met)

        def rank(change: Change) -> tuple[object, ...]:
            is_met = change.symbol in affected and change.kind != "doc"
            kind = _KINDS.index(change.kind)
            return not is_met, not change.breaking, kind, not is_public(change), change.symbol

        lines = go_mod_of(old).go or "", go_mod_of(new).go or ""
        is_raised = lines[1] and releases.key(lines[1]) > releases.key(lines[0] or None)
        return Preview(
            old=old.origin,
            new=new.origin,
            root=project.root,
            outcome=outcome,
            guide=_guide(new) if old.origin.module != new.origin.module else "",
            impact=tuple(impact),
            unresolved=tuple(scan.unresolved),
            changes=tuple(sorted(api.changes, key=rank)),
            affected=affected,
            go_line=lines if is_raised and old.origin.source != "vendor" else None,
            changelog=_changelog(old, new),
            notes=tuple(dict.fromkeys(_notes(project, old, new, missing))),
        )

    def judge(self, project: Project, module: str, version: str, budget: Budget) -> Outcome:
        """Say what `go get module@version` does to the build, without comparing the API."""
        session = self._loader.session(project, budget)
        old = Origin(module=module, version=session.pinned(module), source="download", pinned=True)
        return self._trial(session, old, replace(old, version=version)).outcome

    def known(self, project: Project, module: str, version: str) -> Outcome | None:
        """Return what `judge` or `preview` found, if the project is still as it was then."""
        with self._lock:
            stamp, outcome = self._known.get((project.key, module, version), ("", None))
        is_current = outcome and stamp == _stamp(self._loader.session(project, Budget()))
        return outcome if is_current else None

    def plan(
        self, project: Project, budget: Budget, modules: Sequence[str] = (), base: str | None = None
    ) -> Plan:
        """Find the highest versions that build together, or judge the changes since `base`."""
        if not project.mains:
            raise InvalidInput(f"there is no go.mod in {project.root} or above it", _NAME_ONE)
        session = self._loader.session(project, budget)
        named = [required_module(session, each) for each in modules]
        if base is not None:
            return since.plan(session, self._vulndb, named, base)
        return updates.plan(session, self._vulndb, named)

    def _trial(self, session: Session, old: Origin, new: Origin) -> Trial:
        if old.module == STD:
            reason = "A change of Go itself is not judged: only its API was compared."
        elif not session.project.mains or not old.pinned or not new.version:
            pinned = session.project.requirements.get(old.module)
            has = f"has {pinned.version}" if pinned else f"does not use {old.module}"
            reason = f"This project {has}: it is not at FROM, so its build was not checked."
        else:
            stamp, trial = _stamp(session), judged(session, old.module, new.module, new.version)
            with self._lock:
                self._known[session.project.key, new.module, new.version] = stamp, trial.outcome
            return trial
        return Trial(Outcome(verdict="unknown", reason=reason))

    def _changes(
        self, session: Session, old: ModuleSource, new: ModuleSource
    ) -> tuple[ApiChanges, dict[str, GodocentError]]:
        project, budget = session.project, session.budget
        if old.tree == new.tree:
            return ApiChanges(), {}
        # Folders that can change may stand in for the module, or for one of its dependencies.
        is_lasting = old.tree.key and new.tree.key and not _may_read_folders(project, old, new)
        key = f"changes {old.origin.module} {old.tree.key} {new.origin.module} {new.tree.key}"
        stamp = _surroundings(project)
        if is_lasting and (known := session.recall(key, stamp, ApiChanges)):
            return known, {}
        comparison = ModuleComparison(self._loader, project, budget, old, new)
        api = comparison.run()
        _raise_if_pending(comparison.missing)
        if is_lasting and not comparison.missing:
            session.remember(key, stamp, api)
        return api, comparison.missing


def _guide(module: ModuleSource) -> str:
    name = upgrade_guide(module.tree)
    return module.tree.extract(name) if name else ""


def _stamp(session: Session) -> str:
    return "".join(stamp_of(session, folder) for folder in project_packages(session))


def _raise_if_pending(missing: Mapping[str, GodocentError]) -> None:
    for error in missing.values():
        if isinstance(error, Pending):
            raise error


def _may_read_folders(project: Project, *modules: ModuleSource) -> bool:
    folders = {*project.replace_folders.values(), *(main.path for main in project.mains)}
    return any(entry.path in folders for each in modules for entry in go_mod_of(each).requires)


def _surroundings(project: Project) -> str:
    """Return all that a comparison depends on beside the two versions."""
    from hashlib import sha256

    context = project.context
    facts = (
        (context.goos, context.goarch, context.cgo, sorted(context.tags), context.go_minor),
        project.toolchain or (project.goroot and project.goroot.version),
        sorted((path, each.version) for path, each in project.requirements.items()),
        sorted((node, str(target)) for node, target in project.replacements.items()),
    )
    return sha256(ascii(facts).encode()).hexdigest()[:32]


def _changelog(old: ModuleSource, new: ModuleSource) -> tuple[ChangelogEntry, ...]:
    if old.origin.module == STD or not (old.origin.version and new.origin.version):
        return ()
    low, high = sorted((old, new), key=lambda each: version_key("", each.origin.version))
    versions = low.origin.version or "", high.origin.version or ""
    return tuple(changelog.entries_between(high.tree, *versions))


def _notes(
    project: Project, old: ModuleSource, new: ModuleSource, missing: Mapping[str, GodocentError]
) -> Iterator[str]:
    before, after, go_mod = old.origin, new.origin, go_mod_of(new)
    yield from before.notes + after.notes
    if before.module != after.module:
        yield f"The module's path changes: every import of {before.module} becomes {after.module}."
    versions = (version_key(before.module, each.version) for each in (before, after))
    if old.tree == new.tree:
        yield f"Both sides are {after.version}, so there is nothing to compare."
    elif before.version and next(versions) > next(versions):
        yield f"This is a downgrade: {after.version} is older than {before.version}."
    if before.replacement:
        yield f"The old side is {before.replacement}, which a replace directive puts in its place."
    if before.source == "vendor":
        yield "Only the vendored packages were compared."
    if go_mod.deprecated:
        yield f"The module is deprecated: {go_mod.deprecated}"
    if project.go_version and releases.key(go_mod.go) > releases.key(project.go_version):
        yield f"This project's go line would rise from {project.go_version} to {go_mod.go}."
    if missing:
        named = first_few(list(missing), _NAMED_MISSING)
        cause = next(iter(missing.values())).cause
        yield f"Types of {named} are compared as written: {cause}."
