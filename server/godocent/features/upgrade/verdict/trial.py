"""Judges a build by the errors that it has and the project's present one has not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from godocent.base.budget import Progress
from godocent.base.errors import Cancelled, GodocentError, Pending
from godocent.base.model.origin import BuildContext
from godocent.base.model.verdicts import Fault, Move, Outcome
from godocent.features.upgrade.builds import go_mod_of
from godocent.features.upgrade.reach.deltas import Deltas, Memory
from godocent.features.upgrade.reach.folders import Node, fingerprint
from godocent.features.upgrade.reach.graph import Graph, Root
from godocent.features.upgrade.reach.spread import Link
from godocent.features.upgrade.verdict import getting
from godocent.features.upgrade.verdict.errors import (
    Errors,
    Rows,
    clashes,
    import_errors,
    new_errors,
)
from godocent.features.upgrade.verdict.getting import Build
from godocent.golang.modules import paths
from godocent.project.loader import Session

# A larger release is taken to compile with the very versions that its go.mod asks for.
MAX_DISTRUSTED_FILES = 8
_EVERY_ROW = (range(2**31),)


class Trial(NamedTuple):
    outcome: Outcome
    build: Build | None = None
    importers: frozenset[str] = frozenset()  # The other modules that import a broken package.
    newcomers: frozenset[str] = frozenset()  # The modules that only this build has packages of.


class Trials:
    """All that one request tries, against the build of `session`."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._memory = Memory()
        self._tried: dict[frozenset[tuple[str, str]], Trial] = {}

    @cached_property
    def old(self) -> Build:
        return getting.build_of(self.session)

    @cached_property
    def old_graph(self) -> Graph:
        project = self.session.project
        getting.fetch(
            self.old, [path for path, each in project.requirements.items() if each.direct]
        )
        graph = Graph(self.session, self._memory.folders)
        graph.add_project()
        return graph

    def get(self, wanted: Mapping[str, str], edited: Session | None = None) -> Trial:
        """Judge `go get` of at least these versions. `edited` has the project's new imports."""
        key = frozenset(wanted.items())
        if key not in self._tried:
            start = edited or self.session
            try:
                self._tried[key] = self.judge(getting.at_least(start, wanted), start, wanted)
            except (Cancelled, Pending):
                raise
            except GodocentError as error:
                self._tried[key] = Trial(Outcome(verdict="unknown", reason=_sentence(error.cause)))
        return self._tried[key]

    def judge(self, new: Build, start: Session, wanted: Mapping[str, str]) -> Trial:
        old = self.old
        refusal = getting.refusal(old, new)
        if refusal is None:
            used = self.old_graph.file_counts().keys() | wanted.keys()
            getting.fetch(new, [m for m in used if new.versions.get(m) != old.versions.get(m)])
            new, graph = getting.compiled(new, start, self._memory.folders, self.old_graph)
            refusal = getting.refusal(old, new)
        if refusal:
            outcome = Outcome(
                verdict="breaks" if refusal.is_certain else "unknown",
                reason=refusal.reason,
                raised=self._raised(new, wanted, None),
                culprits=(refusal.module,),
            )
            return Trial(outcome, new)
        faults, doubts = _Comparison(self._memory, self.old_graph, graph, new).run()
        outcome = replace(
            _verdict(faults, doubts, new.holes, graph),
            get=tuple(f"{module}@{new.versions.get(module, v)}" for module, v in wanted.items()),
            raised=self._raised(new, wanted, graph),
            culprits=tuple(dict.fromkeys(m for f in faults for m in self._culprits(f, new, graph))),
        )
        broken = outcome.broken_packages.keys()
        importers = (
            node.origin.module
            for node in graph.nodes.values()
            if not node.origin.main and not broken.isdisjoint(node.imports)
        )
        newcomers = graph.file_counts().keys() - self.old_graph.file_counts().keys()
        return Trial(outcome, new, frozenset(importers), frozenset(newcomers))

    def _raised(
        self, new: Build, wanted: Mapping[str, str], graph: Graph | None
    ) -> tuple[Move, ...]:
        """List what go.mod would show: the modules that it names, or that provide a package."""
        shown = self.session.project.requirements.keys() | (graph.file_counts() if graph else ())
        moves = (
            Move(module, self.old.versions.get(module, ""), new.versions.get(module, ""))
            for module in sorted(shown - wanted.keys())
        )
        return tuple(each for each in moves if each.old != each.new)

    def _culprits(self, fault: Fault, new: Build, graph: Graph) -> list[str]:
        """Blame the module of the fault's symbol if it moved, else those that the package uses."""
        moved = {m for m, version in new.versions.items() if self.old.versions.get(m) != version}
        owners = (
            m for m in moved if fault.symbol.startswith((f"{m}.", f"{m}/")) or fault.symbol == m
        )
        if owner := max(owners, key=len, default=""):
            return [owner]
        nodes = [root.node for root in graph.roots] if fault.own else graph.nodes.values()
        imports = {path for node in nodes if node.path == fault.package for path in node.imports}
        return sorted(
            moved & {fault.module, *(m for each in imports for m in paths.prefixes(each))}
        )


class _Comparison:
    def __init__(self, memory: Memory, old: Graph, new: Graph, build: Build) -> None:
        self._old, self._new, self._versions = old, new, build.versions
        # Checking loads much, and the graphs outlive it.
        self._sessions = old.session.fresh(), new.session.fresh()
        self._counts = new.file_counts()
        self._trusted: dict[str, frozenset[str]] = {}
        self._old_roots = {(root.node.path, root.names): root.node for root in old.roots}
        self._deltas = Deltas(
            memory,
            (self._sessions[0], old.nodes.get),
            (self._sessions[1], new.nodes.get),
            lambda node, below: not below <= self._trusted_by(node),
        )

    def run(self) -> Errors:
        graph, found = self._new, Errors([], [])
        nodes = [node for _, node in sorted(graph.nodes.items()) if not node.origin.main]
        jobs = [partial(self._root, root) for root in graph.roots]
        jobs += [partial(self._dependency, node) for node in nodes]
        step = Progress("Checking the new build", 0, len(jobs), "packages")
        try:
            for done, job in enumerate(jobs):
                graph.session.budget.report(step._replace(done=done))
                for errors in job():
                    found.faults.extend(errors.faults)
                    found.doubts.extend(errors.doubts)
        finally:
            graph.session.budget.report(step._replace(done=len(jobs), finished=True))
        return Errors(list({(f.file, f.line): f for f in found.faults}.values()), found.doubts)

    def _root(self, root: Root) -> Iterator[Errors]:
        node, names, context = root
        before = self._old_roots.get((node.path, names))
        yield import_errors(self._old, self._new, node, names)
        yield Errors(list(clashes(self._deltas, node, names)), [])
        if context == self._new.session.context:
            link = self._deltas.between(before, node)
            rows = {name: each for name, each in self._rows(link).items() if name in names}
            yield self._checked(before, node, rows, link.key)
        elif not all(map(self._new.is_standard, node.imports)):
            old, new = (each.for_platform(context) for each in self._sessions)
            faults, doubts = new_errors(old, before, new, node, dict.fromkeys(names, _EVERY_ROW))
            only_on = _difference(context, self._new.session.context)
            yield Errors([replace(each, only_on=only_on) for each in faults], doubts)

    def _dependency(self, node: Node) -> Iterator[Errors]:
        link = self._deltas.link(node.path)
        yield import_errors(self._old, self._new, node, None)
        yield Errors(list(clashes(self._deltas, node, None)), [])
        yield self._checked(self._old.nodes.get(node.path), node, self._rows(link), link.key)

    def _rows(self, link: Link) -> Rows:
        if link.node is None or link.delta is None:
            return {}
        trusted, modules_in = self._trusted_by(link.node), self._deltas.bits.modules_in
        rows = {
            name: [each.rows for each in reached if not trusted >= (modules_in(each.mask) or {""})]
            for name, reached in link.delta.reached.items()
        }
        return {name: ranges for name, ranges in rows.items() if ranges}

    def _checked(self, before: Node | None, node: Node, rows: Rows, key: str) -> Errors:
        """What was checked once is kept, so that an interrupted request loses nothing."""
        if not rows:
            return Errors([], [])
        old, new = self._sessions
        context, project = new.context, new.project
        place = node.file_path(""), node.origin.version, project.toolchain, project.goroot
        platform = context.goos, context.goarch, context.cgo, sorted(context.tags)
        stored = f"errors {fingerprint(key, place, platform, rows)}"
        if (known := new.recall(stored, "", Errors)) is not None:
            return known
        errors = new_errors(old, before, new, node, rows)
        for error in (*old.missing.values(), *new.missing.values()):
            if isinstance(error, Pending):
                raise error
        if not errors.doubts:
            new.remember(stored, "", errors)
        return errors

    def _trusted_by(self, node: Node) -> frozenset[str]:
        """Return the modules that a package's release was built with, at their present versions."""
        origin = node.origin
        if origin.module not in self._trusted:
            trusted: set[str] = set()
            is_release = origin.version and not origin.main and not origin.replacement
            if is_release and self._counts[origin.module] > MAX_DISTRUSTED_FILES:
                trusted.add(origin.module)
                project = self._new.session.project
                with suppress(GodocentError):
                    trusted.update(
                        each.path
                        for each in go_mod_of(node.source.module).requires
                        if self._versions.get(each.path) == each.version
                        and not project.replacement(each.path, each.version)
                    )
            self._trusted[origin.module] = frozenset(trusted)
        return self._trusted[origin.module]


def _verdict(
    faults: list[Fault], doubts: list[Fault], holes: tuple[str, ...], graph: Graph
) -> Outcome:
    if faults:
        lines = sum(each.own for each in faults)
        packages = len({each.package for each in faults if not each.own})
        parts = [f"{lines} line{'s' * (lines > 1)} of this project"] * bool(lines)
        parts += [f"{packages} package{'s' * (packages > 1)} of its dependencies"] * bool(packages)
        reason = f"{' and '.join(parts)} would stop compiling."
        unread = (each for each in doubts if each.symbol)
        return Outcome(verdict="breaks", reason=reason, faults=tuple(faults), doubts=tuple(unread))
    unread_files = [
        f"{path}: {e.cause}" for path, e in graph.errors.items() if path.endswith(".go")
    ]
    open_places = [f"{each.file}:{each.line}: {each.message}" for each in doubts]
    if causes := [*holes, *unread_files, *open_places]:
        return Outcome(verdict="unknown", reason=_sentence(causes[0]), doubts=tuple(doubts))
    context = graph.session.context
    platform = f"{context.goos}/{context.goarch}"
    reason = f"No new type error in the project, or in what it imports on {platform}."
    return Outcome(verdict="safe", reason=reason)


def _difference(context: BuildContext, usual: BuildContext) -> str:
    parts = [context.goos] * (context.goos != usual.goos)
    parts += [context.goarch] * (context.goarch != usual.goarch)
    parts += ["cgo" if context.cgo else "no cgo"] * (context.cgo != usual.cgo)
    return ", ".join([*parts, *sorted(context.tags - usual.tags)]) or "other build tags"


def _sentence(text: str) -> str:
    return f"{text.rstrip('.')}."
