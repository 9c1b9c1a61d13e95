"""Brings the shelf of one module up to date."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from godocent.base.budget import Budget, Progress
from godocent.base.errors import Unavailable
from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.base.pool import Pool, Run, run_here
from godocent.features.search.index import CODE, Snapshot, SymbolIndex
from godocent.project.indexing import can_change, digest, module_key, package_stamps
from godocent.project.loader import Loader, is_internal
from godocent.project.scan import packages_in
from godocent.project.workspace import Project

if TYPE_CHECKING:
    from godocent.features.search.reading import Folder, Order

T = TypeVar("T")

JOB_BYTES = 400_000
MAX_DRAFTS = 20
FEW_FILES = 16  # Reading these takes less than starting a process.
GIANT_BYTES = 30_000_000
MANY_PACKAGES = 60
CHECK_SECONDS = 0.2
# The order of work.
DRAFT, IMPORTED, DIRECT, INDIRECT, GIANT = range(5)

_reading_here = threading.Lock()  # One at a time: more would add memory and no speed.


class IndexPlan(NamedTuple):
    """What a module's shelf should hold."""

    module: ModuleSource
    key: str
    stamps: dict[str, str] | None  # By import path, for a module that can change.
    pool: Pool | None = None  # Without one, all is read in this process.
    imported: Collection[str] = ()  # The packages to read first.

    def is_met(self, snapshot: Snapshot, complete: bool) -> bool:
        return complete and (self.stamps is None or self.stamps == snapshot.stamps(self.key))


def wanted_of(loader: Loader, project: Project, module: ModuleSource) -> IndexPlan:
    key, stamps = module_key(project, module) + CODE, None
    if can_change(module):
        found = package_stamps(loader.session(project, Budget()), _searched(module))
        stamps = {path: digest(key, path, stamp) for path, stamp in found.items()}
    return IndexPlan(module, key, stamps)


def shelve(
    index: SymbolIndex, loader: Loader, project: Project, wanted: IndexPlan, budget: Budget
) -> None:
    with index.reading() as snapshot:
        shelf = snapshot.shelves([wanted.key]).get(wanted.key)
        if shelf and wanted.is_met(snapshot, shelf.complete):
            return
    _Shelving(index, loader, project, wanted, budget).run()


class _Shelving:
    def __init__(
        self, index: SymbolIndex, loader: Loader, project: Project, plan: IndexPlan, budget: Budget
    ) -> None:
        self._index = index
        self._plan = plan
        self._budget = budget
        self._session = loader.session(project, budget)
        self._sources = _searched(plan.module)
        origin = plan.module.origin
        required = project.requirements.get(origin.module)
        self._tier = INDIRECT if required and not required.direct else DIRECT
        self._progress = Progress(f"Indexing {origin.module}", 0, len(self._sources), "packages")

    def run(self) -> None:
        from godocent.features.search import reading

        module, key, stamps = self._plan[:3]
        origin, context = module.origin, self._session.context
        build = context.goos, context.goarch, context.cgo, sorted(context.tags), context.go_minor
        # A vendored package has the same files, but not the tests and guides that tell of it.
        identity = digest(CODE, build, origin.module, origin.main, origin.source == "vendor")
        paths = [
            each.import_path
            for each in self._sources
            if stamps is None or each.import_path in stamps
        ]
        pool = self._pool_for(paths)
        first = min(map(self._tier_of, paths), default=self._tier)
        if stamps is None:
            if pool and len(paths) > MANY_PACKAGES:
                self._draft(pool, reading.Order(module, context, identity, b"", {}))
            folders = self._ask(pool, first, reading.folders_of, module, identity)
        else:
            places = {each.import_path: each.folder for each in self._sources}
            folders = [
                reading.Folder(path, places[path], stamps[path], JOB_BYTES // 8) for path in paths
            ]
        missing = set(self._index.share(key, {each.path: each.stamp for each in folders}, paths))
        if sum(each.size for each in folders) > GIANT_BYTES and origin.module != STD:
            self._tier = GIANT
        if missing:
            usage = b"" if stamps else self._ask(pool, first, reading.usage_of, module)
            unsaved = self._session.unsaved() if stamps else ()
            buffers = {path: self._session.buffer(path) for path in unsaved}
            order = reading.Order(module, context, identity, usage, buffers)
            self._progress = self._progress._replace(done=len(paths) - len(missing))
            self._read(order, [each for each in folders if each.path in missing], missing)
        if stamps is None and not any(module.tree.listing("")):
            raise Unavailable(f"the files of {origin.module} are gone", "Search again.")
        source = origin.replacement or f"{origin.module}@{origin.version}"
        self._index.finish(key, paths, STD if origin.module == STD else "" if stamps else source)

    def _draft(self, pool: Pool, order: Order) -> None:
        """Give a first search the imported packages, before their large module is surveyed."""
        from godocent.features.search.reading import Folder, read

        key = self._plan.key
        with self._index.reading() as snapshot:
            listed = snapshot.stamps(key)
        folders = [
            Folder(each.import_path, each.folder, digest("draft", key, each.import_path))
            for each in self._sources
            if each.import_path in self._plan.imported and each.import_path not in listed
        ]

        def job(folder: Folder, run: Run | None) -> None:
            self._index.store(key, (run or run_here)(read, order, [folder]))

        self._do(pool, [(DRAFT, partial(job, each)) for each in folders[:MAX_DRAFTS]])

    def _read(self, order: Order, folders: list[Folder], paths: Collection[str]) -> None:
        from godocent.features.search.reading import read

        def job(batch: list[Folder], run: Run | None) -> None:
            self._budget.report(self._progress)
            packed = run(read, order, batch) if run else read(order, batch, self._budget)
            self._budget.check()
            self._index.store(self._plan.key, packed)
            self._progress = self._progress._replace(done=self._progress.done + len(batch))

        jobs = [
            (tier, partial(job, batch))
            for tier in (IMPORTED, self._tier)
            for batch in _batches([each for each in folders if self._tier_of(each.path) == tier])
        ]
        try:
            self._do(self._pool_for(paths), jobs)
        finally:
            self._budget.report(Progress(self._progress.title, finished=True))

    def _tier_of(self, path: str) -> int:
        is_near = path in self._plan.imported or self._plan.module.origin.main
        return IMPORTED if is_near else self._tier

    def _pool_for(self, paths: Collection[str]) -> Pool | None:
        if self._plan.pool and self._plan.pool.has_processes:
            return self._plan.pool
        listing = self._plan.module.tree.listing
        folders = [each.folder for each in self._sources if each.import_path in paths]
        files = (name for folder in folders[: FEW_FILES + 1] for name in listing(folder).files)
        return self._plan.pool if sum(name.endswith(".go") for name in files) > FEW_FILES else None

    def _ask(
        self, pool: Pool | None, tier: int, function: Callable[..., T], *arguments: object
    ) -> T:
        return self._do(pool, [(tier, lambda run: (run or run_here)(function, *arguments))])[0]

    def _do(
        self, pool: Pool | None, jobs: Sequence[tuple[int, Callable[[Run | None], T]]]
    ) -> list[T]:
        if pool is None:
            with _reading_here:
                return [job(None) for _, job in jobs]
        futures: list[Future[T]] = [pool.submit(*each) for each in jobs]
        left = set(futures)
        try:
            while left:
                self._budget.check()
                ended, left = wait(left, CHECK_SECONDS, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
        finally:
            for future in left:
                future.cancel()
        return [future.result() for future in futures]


def _searched(module: ModuleSource) -> list[PackageSource]:
    return [
        source
        for source in packages_in(module)
        if source.import_path.isprintable()
        and (module.origin.main or not is_internal(source.import_path))
    ]


def _batches(folders: list[Folder]) -> Iterator[list[Folder]]:
    batch, size = [], 0
    for folder in folders:
        batch.append(folder)
        size += folder.size
        if size >= JOB_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
