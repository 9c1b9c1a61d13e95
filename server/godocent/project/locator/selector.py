"""Which version of a module a build uses, reading the module graph only when it must."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, NotFound, ParseError, Pending
from godocent.base.loads import FAILURE_SECONDS, Attempts
from godocent.base.model.modules import BuildList, BuildModule, Edge
from godocent.base.model.origin import STD
from godocent.golang.modules import gomod, selection, semver
from godocent.golang.modules.selection import Node, Summary
from godocent.golang.modules.sums import GO_MOD
from godocent.project.workspace.project import Project, Replacement
from godocent.sources.downloads import Downloads, NotOnDisk

# How long an answer that go.mod alone can give waits for the graph that might correct it.
CHECK_WAIT_SECONDS = 1.0
# How long a request waits for another try at a graph that has holes.
RETRY_WAIT_SECONDS = 0.25


class Selected(NamedTuple):
    version: str
    notes: tuple[str, ...] = ()


class Survey(NamedTuple):
    graph: selection.Graph
    missing: dict[Node, GodocentError]  # The go.mod files that could not be had.
    made: float

    @property
    def caveat(self) -> str | None:
        if not self.missing:
            return None
        (path, version), more = min(self.missing), len(self.missing) - 1
        others = f" and of {more} more" if more else ""
        return f"the go.mod of {path}@{version}{others} could not be read"


def summarize(file: gomod.GoMod) -> Summary:
    return Summary(tuple((entry.path, entry.version) for entry in file.requires), file.pruned)


def _requiring(file: gomod.GoMod, versions: Mapping[str, str]) -> Summary:
    kept = (node for node in summarize(file).requires if node[0] not in versions)
    return Summary((*kept, *versions.items()), file.pruned)


class Selector:
    """The build list of a project or, given `foreign`, of a module that the project does not use.

    A foreign module's own replace and exclude directives count no more than any dependency's.
    """

    def __init__(
        self,
        project: Project,
        downloads: Downloads,
        attempts: Attempts,
        foreign: tuple[str, gomod.GoMod] | None = None,
    ) -> None:
        self.project = project
        self.is_foreign = foreign is not None
        self._downloads = downloads
        self._attempts = attempts
        files = dict([foreign]) if foreign else {m.path: m.go_mod for m in project.mains}
        self._overrides = (
            {} if foreign else {m: v for m, v in project.overrides.items() if m != STD}
        )
        self._mains = {path: _requiring(file, self._overrides) for path, file in files.items()}
        self._excluded = set() if foreign else project.excluded
        self._is_workspace = not foreign and project.work_file is not None
        self._is_explicit = len(files) == 1 and all(file.pruned for file in files.values())
        self._vendored = project.vendor.modules if project.vendor and not foreign else {}
        self._written = (
            dict(self._mains[foreign[0]].requires)
            if foreign
            else {path: required.version for path, required in project.requirements.items()}
        )
        self._summaries: dict[Node, Summary] = {}
        self._survey: Survey | None = None
        self._doubted = False
        self._has_waited = False

    @property
    def is_checking(self) -> bool:
        """True while versions come from go.mod as written and the graph may yet raise one."""
        return self._doubted and self._survey is None

    def names(self, module: str) -> bool:
        """Tell whether go.mod or vendor mentions a module, so that it is surely in the build."""
        is_unsettled = not self.is_foreign and module in self.project.unsettled
        return module in self._written or module in self._vendored or is_unsettled

    def replacement(self, module: str, version: str) -> Replacement | None:
        return None if self.is_foreign else self.project.replacement(module, version)

    def select(self, module: str, budget: Budget | None) -> Selected | None:
        """Return the version in the build, if any. With no budget, go by what is on disk."""
        if module in self._mains:
            return None
        if module in self._overrides:
            return Selected(self._overrides[module])
        if not self.is_foreign and (cause := self.project.unsettled.get(module)):
            raise ParseError(f"the version of {module} is not known: {cause}", "Fix that line.")
        if vendored := self._vendored.get(module):
            return Selected(vendored.version)
        written = self._written.get(module)
        if written and self._is_explicit and not self._overrides:
            return self._checked(module, written, budget)
        survey = self.survey(budget)
        version = survey.graph.selected.get(module)
        if version is None:
            return None
        if caveat := survey.caveat:
            return Selected(version, (f"The build may use a higher version: {caveat}.",))
        return Selected(version)

    def survey(self, budget: Budget | None) -> Survey:
        """Return the module graph, with holes where a go.mod cannot be had."""
        old = self._survey
        budget = None if budget and budget.is_disk_only else budget
        if old and not (old.missing and budget and time.monotonic() > old.made + FAILURE_SECONDS):
            return old
        found = self._explore(None)
        if any(isinstance(error, NotOnDisk) for error in found.missing.values()):
            if budget is None:
                return found
            what = f"the go.mod files that {next(iter(self._mains))} depends on"
            wait = budget.within(RETRY_WAIT_SECONDS) if old else budget
            try:
                return self._attempts.run(("graph", self), what, self._fetch, wait)
            except Pending:
                if old is None:
                    raise
        self._survey = found
        return found

    def build_list(self, budget: Budget) -> BuildList:
        if self._survey and self._survey.missing:
            self._survey = None  # Whoever asks for the whole list is ready to wait for it.
        survey, project = self.survey(budget), self.project
        versions = survey.graph.selected | {p: v.version for p, v in self._vendored.items()}
        versions |= self._overrides
        modules = [BuildModule(path=path, version=None, main=True) for path in self._mains]
        for path, version in sorted(versions.items()):
            if path not in self._mains and path not in project.unsettled:
                target, required = self.replacement(path, version), project.requirements.get(path)
                modules.append(
                    BuildModule(
                        path=path,
                        version=version,
                        direct=bool(required and required.direct),
                        replacement=str(target) if target else None,
                    )
                )
        edges = (
            Edge(path, version or None, *required)
            for (path, version), requires in survey.graph.edges.items()
            for required in requires
        )
        holes = (
            f"The go.mod of {path}@{version} could not be read: {error}"
            for (path, version), error in sorted(survey.missing.items())
        )
        return BuildList(
            modules=tuple(modules), edges=tuple(edges), problems=(*project.problems, *holes)
        )

    def _checked(self, module: str, written: str, budget: Budget | None) -> Selected:
        """Trust a pruned go.mod, unless go.sum shows signs that it was edited by hand."""
        if self.is_foreign or len(self._written) == 1:
            return Selected(written)
        floor = semver.key(written)
        higher = any(semver.key(v) > floor for v in self.project.sums.versions(module))
        if not higher and self._is_summed:
            return Selected(written)
        version, self._doubted = written, True
        wait = budget and budget.within(0 if self._has_waited else CHECK_WAIT_SECONDS)
        if wait and wait.remaining():
            self._has_waited = True
        with suppress(Pending):
            version = (self._survey or self.survey(wait)).graph.selected.get(module, written)
        if version == written:
            return Selected(written)
        note = f"go.mod has {written}, but a dependency needs {version}; run `go mod tidy`."
        return Selected(version, (note,))

    @cached_property
    def _is_summed(self) -> bool:
        """Tell whether go.sum covers each requirement's go.mod, as the go command leaves it."""
        return all(
            self.project.sums.expected(path, version + GO_MOD)
            for path, version in self._published(list(self._written.items()))
        )

    def _published(self, nodes: Sequence[Node]) -> Iterator[Node]:
        for node in nodes:
            target = self.replacement(*node)
            if not (target and target.folder):
                yield (target.path, target.version) if target else node

    def _fetch(self, budget: Budget) -> Survey:
        self._survey = self._explore(budget)
        return self._survey

    def _explore(self, budget: Budget | None) -> Survey:
        missing: dict[Node, GodocentError] = {}

        def read(nodes: Sequence[Node]) -> Mapping[Node, Summary]:
            unread = []
            for node in nodes:
                try:
                    self._summary(node, None)
                except GodocentError as error:
                    missing[node] = error
                    unread.append(node)
            if budget:
                for node, result in self._attempts.each(unread, self._summary, budget).items():
                    if isinstance(result, GodocentError):
                        missing[node] = result
            return {node: self._summaries[node] for node in nodes if node in self._summaries}

        graph = selection.select(self._mains, self._excluded, read, workspace=self._is_workspace)
        # Members of a workspace often require each other at versions that were never published.
        holes = {
            node: error
            for node, error in missing.items()
            if node not in self._summaries
            and (node[0] not in self._mains or isinstance(error, NotOnDisk))
        }
        return Survey(graph, holes, time.monotonic())

    def _summary(self, node: Node, budget: Budget | None) -> Summary:
        if node not in self._summaries:
            target = self.replacement(*node)
            if target and target.folder:
                data = self.project.replaced_go_mod(target.folder)
                if data is None:
                    raise NotFound(f"{target.folder} has no go.mod")
            else:
                path, version = (target.path, target.version) if target else node
                data = self._downloads.go_mod(path, version, self.project.sums, budget)
            self._summaries[node] = summarize(gomod.parse(data, dependency=True))
        return self._summaries[node]
