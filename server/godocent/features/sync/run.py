"""One sync. Each step finds its work done if it ran before, which is all that resuming takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from godocent.base.budget import Budget
from godocent.base.english import first_few
from godocent.base.errors import GodocentError, NotFound, StorageError, Unavailable
from godocent.base.model.origin import STD, ModuleSource
from godocent.base.model.sync import Synced, SyncReport
from godocent.base.sync_records import KeptSets
from godocent.features.sync import needs
from godocent.features.sync.tasks import Tasks
from godocent.golang.modules.gomod import GoMod
from godocent.golang.modules.releases import TOOLCHAIN_MODULE
from godocent.golang.modules.selection import Node
from godocent.project.loader import Loader
from godocent.project.locator import standard
from godocent.project.workspace import Project
from godocent.sources.modcache import OwnModuleCache
from godocent.sources.vulndb import VulnDb

# Each version's time costs a request. These fill the first page of the tool and of the command.
DATED_DIRECT = 110
DATED_INDIRECT = 20


class _KeptSet:
    """What is kept under one name. It is written down before the files come, for pruning's sake."""

    def __init__(self, sets: KeptSets, name: str) -> None:
        self._sets = sets
        self._name = name
        self._sources: set[str] = set()
        self._modules: set[str] = set()

    def add(self, sources: Sequence[Node], modules: Sequence[str] = ()) -> None:
        self._sources.update(map(_named, sources))
        self._modules.update(modules, (module for module, _ in sources))
        self._sets.add(self._name, self._sources, self._modules)

    def settle(self) -> None:
        """Release what an earlier sync of this name kept, and this one does not need."""
        self._sets.replace(self._name, self._sources, self._modules)


class Run:
    def __init__(
        self,
        loader: Loader,
        vulndb: VulnDb,
        index: Callable[[ModuleSource], None],
        project: Project,
        budget: Budget,
    ) -> None:
        self.tasks = Tasks(budget)
        self._build = loader.session(project, budget)
        self._settings = loader.settings
        self._vulndb = vulndb
        self._index = index
        self._project = project
        self._sets = KeptSets(self._settings.cache_dir)
        self._ready: set[Node] = set()
        self._folders: set[str] = set()
        self._graph: set[Node] = set()
        self._used: dict[Node, int] = {}  # With how many of the module's versions to date.
        self._notes: list[str] = []

    def project(self) -> None:
        project, before = self._project, len(self.tasks.failures)
        kept = _KeptSet(self._sets, project.root)
        kept.add([])
        listed = self._build.build_list()
        for problem in listed.problems:
            if problem in project.unsettled.values() or not (
                problem in project.problems or project.vendor
            ):
                self.tasks.fail("the build list", problem)
            else:
                self._notes.append(problem)
        needed = needs.of_project(project, listed)
        vendored = project.vendor.modules if project.vendor else {}
        zips = {
            module: node
            for module, version in needed.sources.items()
            if module not in vendored and (node := needs.published(project, module, version))
        }
        members = {each.path: each.version for each in listed.modules if each.version}
        kept.add(list(zips.values()), [*members, *(module for module, _ in needed.graph)])
        self._graph |= needed.graph if not project.vendor else set()
        for module, version in members.items():
            required = project.requirements.get(module)
            dated = DATED_DIRECT if required and required.direct else DATED_INDIRECT
            if node := needs.published(project, module, version):
                self._use(node, dated if module in needed.sources else 0)
                self._use((module, version), 0)

        def fetch(module: str) -> ModuleSource:
            if module == STD:
                return self._standard_library(kept)
            if module in zips:
                self._keep(zips[module])
            return self._build.find_module(module)

        def name(module: str) -> str:
            return _named(zips[module]) if module in zips else module

        modules = [STD, *(main.path for main in project.mains if main.path), *needed.sources]
        for module, source in self.tasks.each("Syncing", dict.fromkeys(modules), fetch, name):
            with self.tasks.trying(name(module)):
                self._index(source)
                if module not in zips:
                    self._note_ready(source)
        if len(self.tasks.failures) == before:
            kept.settle()

    def module(self, text: str) -> None:
        """Sync MODULE or MODULE@VERSION, with what it depends on. A package means its module."""
        before = len(self.tasks.failures)
        path, _, query = text.partition("@")
        source = self._find(path, query or "latest")
        module, version = source.origin.module, source.origin.version or ""
        kept = _KeptSet(self._sets, module if query in ("", "latest") else f"{module}@{version}")
        if module == STD:
            self._keep_release(version, kept)
            self._note_ready(source)
        else:
            own = [(module, version)]
            # With no version, docs in this project are those of the pinned one.
            if not query and (required := self._project.requirements.get(module)):
                own += filter(None, [needs.published(self._project, module, required.version)])
            kept.add(own)
            for node in own:
                self._keep(node)
            self._use(own[0], DATED_DIRECT)
            self._dependencies(source, kept)
        self._index(source)
        if len(self.tasks.failures) == before:
            kept.settle()

    def finish(self) -> SyncReport:
        """Fetch what is known about the modules, and see that all has reached the cache."""
        modules: dict[str, int] = {}
        for (module, _), dated in self._used.items():
            modules[module] = max(dated, modules.get(module, 0))
        lists = self.tasks.each("Version lists", modules, partial(self._list_versions, modules))
        if stale := sorted(module for module, is_fresh in lists if not is_fresh):
            self._notes.append(f"No new version list came for {first_few(stale, 3)}.")
        if self._settings.vulndb_url:
            self._vulnerabilities()
        self._build.finish_keeping()
        self._check_cache()
        ready = [Synced(*node) for node in sorted(self._ready)]
        return SyncReport(
            modules=(*(Synced(module, None) for module in sorted(self._folders)), *ready),
            failures=tuple(sorted(set(self.tasks.failures), key=lambda each: each.what)),
            notes=tuple(self._notes),
        )

    def _find(self, path: str, query: str) -> ModuleSource:
        try:
            return self._build.find_module(path, query)
        except Unavailable:
            raise
        except NotFound as error:
            with suppress(NotFound):
                module = self._build.find_package(path, query).module
                if module.origin.source != "pkgsite":
                    return module
            raise error

    def _dependencies(self, source: ModuleSource, kept: _KeptSet) -> None:
        title = f"Dependencies of {source.origin.module}"

        def go_mod(node: Node) -> GoMod:
            return self._build.go_mod_at(*node)

        def read(nodes: Sequence[Node]) -> dict[Node, GoMod]:
            kept.add([], [module for module, _ in nodes])
            return dict(self.tasks.each(title, nodes, go_mod, _named))

        needed = needs.of_module(source, read)
        self._graph |= needed.graph
        # A go.mod that could not be had is already named as a failure.
        nodes = [node for node in needed.sources.items() if node in needed.graph]
        kept.add(nodes)
        for _ in self.tasks.each(title, nodes, self._keep, _named):
            pass

    def _keep(self, node: Node) -> None:
        if node not in self._ready:
            self._build.keep(*node)
            self._ready.add(node)

    def _standard_library(self, kept: _KeptSet) -> ModuleSource:
        if self._project.toolchain:
            self._keep_release(self._project.toolchain, kept)
        source = self._build.find_module(STD)
        if version := source.origin.version:
            self._keep_release(version, kept)
        return source

    def _keep_release(self, release: str, kept: _KeptSet) -> None:
        goroot = self._project.goroot
        is_installed = goroot is not None and goroot.version == release
        node = TOOLCHAIN_MODULE, standard.module_version(release)
        kept.add([] if is_installed else [node], [TOOLCHAIN_MODULE])
        self._build.keep(STD, release)
        self._use((STD, release), DATED_INDIRECT)

    def _note_ready(self, source: ModuleSource) -> None:
        origin = source.origin
        if origin.version:
            self._ready.add((origin.module, origin.version))
        else:
            self._folders.add(origin.module)

    def _use(self, node: Node, dated: int) -> None:
        self._used[node] = max(dated, self._used.get(node, 0))

    def _list_versions(self, dated: dict[str, int], module: str) -> bool:
        """Tell whether the list is a fresh one. Docs work without, so a failure is only noted."""
        try:
            listed = self._build.versions(module)
        except GodocentError:
            return False
        wanted = [each.version for each in listed.versions[: dated[module]]]
        self._build.times(module, filter(None, [*wanted, listed.pinned, listed.latest]))
        return not listed.stale or module == STD or self._settings.is_private(module)

    def _vulnerabilities(self) -> None:
        def ask(node: Node) -> str:
            return self._vulndb.affecting(*node, self.tasks.budget).reason

        public = [node for node in self._used if not self._settings.is_private(node[0])]
        reasons = {reason for _, reason in self.tasks.each("Vulnerabilities", public, ask, _named)}
        for reason in sorted(filter(None, reasons))[:1]:
            if self._settings.offline:
                self._notes.append("Vulnerabilities were not fetched: GODOCENT_OFFLINE is set.")
            else:
                self.tasks.fail("vulnerabilities", reason)

    def _check_cache(self) -> None:
        """Elsewhere a go.mod that cannot be saved is no error, since the answer is in hand."""
        shelf = OwnModuleCache(self._settings.cache_dir)
        for node in sorted(self._graph - self._ready):
            if shelf.read(*node, "mod") is None and _named(node) not in self._failed():
                error = StorageError(f"its go.mod could not be saved in {shelf.downloads}")
                self.tasks.fail(_named(node), error)

    def _failed(self) -> set[str]:
        return {failure.what for failure in self.tasks.failures}


def _named(node: Node) -> str:
    return "@".join(node)
