"""Which modules an index covers, and bringing it up to date behind the requests."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from godocent.base.budget import BackgroundBudget, Budget, Loads, Requests
from godocent.base.errors import GodocentError, NetworkError, NotFetched, Pending, Timeout
from godocent.base.failures import Failures
from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.base.pool import Pool
from godocent.golang.modules import paths
from godocent.project.loader import Loader, Session
from godocent.project.workspace import Project
from godocent.sources.trees import file_stamp

DOWNLOADS_AHEAD = 6
RETRY_SECONDS = 30.0


class Covered(NamedTuple):
    """A module of an index."""

    path: str
    version: str | None = None  # None for the one that the project builds with.


class Survey(NamedTuple):
    modules: list[ModuleSource]
    failed: dict[str, GodocentError]  # By module path.
    pending: list[str]  # The modules that are not on disk yet.


def modules_of(project: Project) -> tuple[Covered, ...]:
    """List what a project can import, in the order of its use to a first question."""
    required = sorted(project.requirements, key=lambda path: not project.requirements[path].direct)
    mains = (main.path for main in project.mains if main.path)
    return tuple(map(Covered, dict.fromkeys([STD, *mains, *required])))


def can_change(module: ModuleSource) -> bool:
    """Tell whether a module's packages each need a stamp, because its key does not cover them."""
    is_vendored = module.origin.source == "vendor" and module.origin.version
    return module.tree.key is None and not is_vendored


def module_key(project: Project, module: ModuleSource) -> str:
    """Name a module's part of an index: its content, and the platform that it is read for."""
    origin, tree, context = module.origin, module.tree, project.context
    content = tree.key or tree.path("")
    if origin.source == "vendor" and origin.version:
        # `go mod vendor` always writes this file, and checking every other one would be slow.
        content = tree.path("") + file_stamp(os.path.join(project.vendor_folder, "modules.txt"))
    build = context.goos, context.goarch, context.cgo, sorted(context.tags), context.go_minor
    is_public = not (origin.private or origin.replacement)
    # Package search shows the first two words.
    version = origin.version if is_public and origin.version else ""
    return f"{origin.module} {version} {digest(content, origin.main, build)}"


def package_stamps(session: Session, sources: Iterable[PackageSource]) -> dict[str, str]:
    """Return, by import path, a text that changes whenever a package's files or buffers do."""
    return {each.import_path: _stamp(session, each) for each in sources}


def digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


class Indexing:
    """Runs `index_module` over modules. Several `at_once` help only if other processes read."""

    def __init__(
        self,
        loader: Loader,
        requests: Requests,
        what: str,
        index_module: Callable[[Project, ModuleSource, Budget], None],
        at_once: int = 1,
        afterwards: Callable[[], None] = lambda: None,
    ) -> None:
        self._loader = loader
        self._requests = requests
        self._what = what
        self._index_module = index_module
        self._afterwards = afterwards
        self._loads = Loads()
        self._turn = threading.Semaphore(at_once)
        self._threads = Pool(at_once)
        self._failures = Failures(RETRY_SECONDS)

    def survey(self, session: Session, covered: Sequence[Covered], *, fetch: bool = True) -> Survey:
        """Locate the modules without waiting. With `fetch`, this starts the first few downloads."""
        found = Survey([], {}, [])
        for each in covered:
            if failure := self._failures.recent((session.project.key, each)):
                found.failed[each.path] = failure
                continue
            may_start = fetch and len(found.pending) < DOWNLOADS_AHEAD
            budget = Budget(0) if may_start else Budget().disk_only()
            try:
                found.modules.append(session.find_module(*each, budget))
            except Pending:
                found.pending.append(each.path)
            except GodocentError as error:
                found.failed[each.path] = error
        return found

    def close(self) -> None:
        self._threads.close()

    def index(self, project: Project, module: ModuleSource, budget: Budget) -> None:
        with self._turn:
            self._index_module(project, module, budget)

    def catch_up(
        self, project: Project, covered: Sequence[Covered], budget: Budget, *, fetch: bool = True
    ) -> None:
        """Wait until each module is indexed or has failed. After Pending, the work goes on.

        Without `fetch`, modules that are not on disk are left out.
        """
        work = partial(self._work, project, covered, fetch)
        self._loads.run((project.key, tuple(covered), fetch), self._what, work, budget)

    def _work(self, project: Project, covered: Sequence[Covered], fetch: bool, own: Budget) -> None:
        budget = BackgroundBudget(self._requests, own.report)
        session = self._loader.session(project, own if fetch else own.disk_only())
        ahead = DOWNLOADS_AHEAD if fetch else 0

        def index(at: int, _: object) -> None:
            nonlocal ahead
            each = covered[at]
            if self._failures.recent((project.key, each)):
                return
            for later in covered[at + 1 : at + ahead]:
                with suppress(GodocentError):
                    session.find_module(*later, Budget(0))
            try:
                self.index(project, session.find_module(*each), budget)
            except NotFetched:
                pass
            except GodocentError as error:
                self._failures.note((project.key, each), error)
                if fetch and isinstance(error, Timeout | NetworkError):
                    ahead = len(covered)  # In an outage, let the others fail side by side.

        for job in [self._threads.submit(at, partial(index, at)) for at in range(len(covered))]:
            job.result()
        self._afterwards()


def _stamp(session: Session, source: PackageSource) -> str:
    tree = source.module.tree
    names = [paths.join(source.folder, name) for name in session.go_files(source)]
    buffers = (session.buffer(tree.path(name)) for name in names)
    stamps = (
        tree.stamp(name) if text is None else crc32(text)
        for name, text in zip(names, buffers, strict=True)
    )
    return digest(names, *stamps)
