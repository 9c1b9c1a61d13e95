"""The upgrade preview: what changes in a module, and what that means for the project."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, Pending
from godocent.base.model.changes import ApiChanges, Change, ChangelogEntry, Preview
from godocent.base.model.origin import STD, ModuleSource
from godocent.base.model.verdicts import Outcome, Plan
from godocent.features.upgrade import changelog
from godocent.features.upgrade.builds import go_mod_of, version_key
from godocent.features.upgrade.findings import is_public
from godocent.features.upgrade.impact import ProjectScan
from godocent.features.upgrade.packages import ModuleComparison
from godocent.features.upgrade.version_pair import choose
from godocent.golang.modules import releases
from godocent.project.loader import Loader
from godocent.project.workspace import Project

_KINDS = ("removed", "changed", "deprecated", "added", "doc")
_NAMED_MISSING = 3
_UNCHECKED = Outcome(verdict="unknown", reason="The build was not checked.")


class Upgrades:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader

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
        api, missing = self._changes(project, old, new, budget)
        scan = ProjectScan(self._loader, project, budget, old, new, api)
        if not project.main(old.origin.module):
            scan.run()
        _raise_if_pending(scan.missing)
        impact = sorted(scan.impact, key=lambda at: (not at.breaking, at.file, at.line, at.symbol))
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
        return _UNCHECKED

    def known(self, project: Project, module: str, version: str) -> Outcome | None:
        """Return what `judge` or `preview` found, if the project is still as it was then."""
        return None

    def plan(
        self, project: Project, budget: Budget, modules: Sequence[str] = (), base: str | None = None
    ) -> Plan:
        """Find the highest versions that build together, or judge the changes since `base`."""
        return Plan(root=project.root, outcome=_UNCHECKED, base=base)

    def _changes(
        self, project: Project, old: ModuleSource, new: ModuleSource, budget: Budget
    ) -> tuple[ApiChanges, dict[str, GodocentError]]:
        if old.tree == new.tree:
            return ApiChanges(), {}
        # Folders that can change may stand in for the module, or for one of its dependencies.
        is_lasting = old.tree.key and new.tree.key and not _may_read_folders(project, old, new)
        key = f"changes {old.origin.module} {old.tree.key} {new.origin.module} {new.tree.key}"
        stamp = _surroundings(project)
        if is_lasting and (known := self._loader.index.get(key, stamp, ApiChanges)):
            return known, {}
        comparison = ModuleComparison(self._loader, project, budget, old, new)
        api = comparison.run()
        _raise_if_pending(comparison.missing)
        if is_lasting and not comparison.missing:
            self._loader.index.put(key, stamp, api)
        return api, comparison.missing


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
        named = ", ".join(list(missing)[:_NAMED_MISSING])
        more = f" and {len(missing) - _NAMED_MISSING} more" * (len(missing) > _NAMED_MISSING)
        cause = next(iter(missing.values())).cause
        yield f"Types of {named}{more} are compared as written: {cause}."
