"""The guides' entry point: which sources a request means, and what to do when one fails."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from godocent.base.budget import Budget, Loads, Requests
from godocent.base.derived_cache import DerivedCache
from godocent.base.errors import Cancelled, GodocentError, InvalidInput, NotFound, Pending
from godocent.base.model.guides import (
    MAX_RESULTS,
    Guide,
    GuideSearch,
    GuideSource,
    PageList,
    Problem,
    SourceList,
)
from godocent.base.model.origin import STD, ModuleSource
from godocent.base.model.presets import PRESETS, Preset
from godocent.base.settings import Settings
from godocent.features.guides.index import GuideIndex
from godocent.features.guides.licenses import license_of
from godocent.features.guides.query import parse_query
from godocent.features.guides.reader import Indexed, Reader
from godocent.features.guides.registry import SourceRegistry
from godocent.features.guides.source import Opened, open_module
from godocent.project.loader import Loader, Session
from godocent.project.names import is_short, modules_named
from godocent.project.workspace import Workspace

if TYPE_CHECKING:
    from godocent.base.model.modules import BuildModule
    from godocent.project.locator import Locator
    from godocent.project.workspace import Project

MAX_SOURCE_CHARS = 500


class Guides:
    """Where `project` is None, only presets and added sources are known."""

    def __init__(
        self,
        settings: Settings,
        locator: Locator,
        loads: Loads,
        loader: Loader | None = None,
        requests: Requests | None = None,
    ) -> None:
        self._loader = loader or Loader(
            Workspace(settings), locator, DerivedCache(settings.cache_dir)
        )
        self._registry = SourceRegistry(settings, loads)
        self._index = GuideIndex(settings.cache_dir, loads, requests)
        self._reader = Reader(self._index)

    def close(self) -> None:
        self._index.close()

    def enable(self, presets: Iterable[str]) -> tuple[Preset, ...]:
        """Turn presets on by name, and return all that are on, also by their variables."""
        return self._registry.enable(presets)

    def search(
        self,
        project: Project | None,
        query: str,
        budget: Budget,
        source: str | None = None,
        limit: int = 10,
    ) -> GuideSearch:
        """Rank the pages of one source, or of all. Of all, one that fails is only named."""
        if not 1 <= limit <= MAX_RESULTS:
            raise InvalidInput(f"the limit is {limit}", f"Give 1 to {MAX_RESULTS}.")
        parsed = parse_query(query)

        def attempt() -> GuideSearch:
            problems: list[Problem] = []
            if source:
                sources = [self._indexed(project, source, budget)]
            else:
                sources = self._all(project, budget, problems)
            budget.check()
            return GuideSearch(
                hits=tuple(self._reader.search(sources, parsed, limit)),
                sources=tuple(each.opened.source for each in sources),
                pages=sum(len(each.catalog.pages) - len(each.catalog.broken) for each in sources),
                problems=(*problems, *(problem for each in sources for problem in each.problems())),
            )

        return self._index.retrying(attempt)

    def get(
        self,
        project: Project | None,
        source: str,
        slug: str,
        budget: Budget,
        heading: str | None = None,
        for_preset: bool = False,
    ) -> Guide:
        """Open a page by its slug, docs path or URL. An unknown one raises UnknownPage.

        `for_preset` gives the whole page whatever the anchor, with its API table only in `rows`.
        """

        def attempt() -> Guide:
            indexed = _with_license(self._indexed(project, source, budget))
            return self._reader.guide(indexed, slug, heading, for_preset)

        return self._index.retrying(attempt)

    def pages(
        self, project: Project | None, source: str, budget: Budget, section: str | None = None
    ) -> PageList:
        """List a source's pages, or those below one folder. An unknown section is an error."""
        indexed = self._index.retrying(lambda: self._indexed(project, source, budget))
        return self._reader.pages(_with_license(indexed), section)

    def sources(self, project: Project | None, budget: Budget) -> SourceList:
        """List presets, added sources and the build list, fetching none of their pages."""
        sources, problems = [], []
        for name in self._registry.names():
            try:
                sources.append(self._registry.describe(name))
            except GodocentError as error:
                problems.append(Problem(source=name, reason=str(error)))
        if project and project.mains:
            listed = self._loader.session(project, budget).build_list()
            modules = sorted(listed.modules, key=lambda module: not (module.main or module.direct))
            sources += map(_described, modules)
            problems += (Problem(source=project.mains[0].path, reason=p) for p in listed.problems)
        return SourceList(sources=tuple(sources), problems=tuple(problems))

    def listing(
        self, project: Project | None, budget: Budget, source: str | None, section: str | None
    ) -> PageList | SourceList:
        """List a source's pages, or with no source, the sources."""
        if source:
            return self.pages(project, source, budget, section)
        if section:
            raise InvalidInput("a section belongs to one source", "Name the source too.")
        return self.sources(project, budget)

    def add(
        self,
        name: str,
        location: str,
        budget: Budget,
        *,
        ref: str | None = None,
        subfolder: str = "",
        site: str = "",
    ) -> PageList:
        """Add a folder or a git repository, once its pages could be had. Not for tool calls."""
        self._registry.add(name, location, ref, subfolder, site, budget)
        return self.pages(None, name, budget)

    def remove(self, name: str) -> None:
        """Forget an added source and its checkout. A folder of the user's is not touched."""
        self._registry.remove(name)

    def names(self) -> list[str]:
        """The presets that are on, and the added sources."""
        return self._registry.names()

    def refresh(self, name: str, budget: Budget) -> PageList:
        """Resolve a git source's ref now, and bring the index of any source up to date."""
        self._registry.open(name, budget, refresh=True)
        return self.pages(None, name, budget)

    def index_module(self, module: ModuleSource, budget: Budget) -> int:
        """Index a module's guides ahead of a search, and return how many it has."""
        opened = open_module(module)
        return len(self._index.retrying(lambda: self._reader.indexed(opened, budget)).catalog.pages)

    def _indexed(self, project: Project | None, source: str, budget: Budget) -> Indexed:
        if len(source) > MAX_SOURCE_CHARS:
            raise InvalidInput(f"a source's name has at most {MAX_SOURCE_CHARS} characters")
        return self._reader.indexed(self._open(project, source.strip(), budget), budget)

    def _open(self, project: Project | None, name: str, budget: Budget) -> Opened:
        if name.lower() in self._registry:
            return self._registry.open(name.lower(), budget)
        if "://" in name or name.startswith(("/", ".", "~")):
            hint = "Add it first, in a terminal: godocent guides add NAME LOCATION."
            raise InvalidInput(f"{name!r} is a location, not the name of a source", hint)
        path, _, version = name.partition("@")
        session = self._loader.session(project, budget) if project else None
        if session is None or not (meant := _module_meant(session, path)):
            raise self._unknown(name)
        modules = _modules_of(project)
        owners = [] if meant in modules else [m for m in modules if meant.startswith(f"{m}/")]
        if owners and not version:  # A package stands for the module that holds it.
            owner = max(owners, key=len)
            module = session.find_module(owner)
            files = module.tree.listing(meant[len(owner) + 1 :]).files
            if "go.mod" not in files and any(file.endswith(".go") for file in files):
                return open_module(module)
        return open_module(session.find_module(meant, version or None))

    def _unknown(self, name: str) -> NotFound:
        known = ", ".join(self._registry.names())
        hint = f"Give a module path{known and f', or one of: {known}'}."
        if preset := PRESETS.get(name.lower()):
            hint = f"Start the server with --guides {preset.name}, or set {preset.variable}."
        return NotFound(f"there is no guide source {name!r}", hint)

    def _all(
        self, project: Project | None, budget: Budget, problems: list[Problem]
    ) -> list[Indexed]:
        ready: dict[str, Indexed] = {}

        def gather(names: list[str], allowed: Budget) -> list[str]:
            late = []
            for name in names:
                budget.check()
                try:
                    ready[name] = self._indexed(project, name, allowed)
                except Cancelled:
                    raise
                except GodocentError as error:
                    if isinstance(error, Pending) and allowed is not budget:
                        late.append(name)
                    else:
                        problems.append(Problem(source=name, reason=str(error)))
            return late

        registered, modules = self._registry.names(), _modules_of(project)
        # The first round waits for nothing, so that all the downloads it starts run together.
        gather(registered + gather(modules, Budget(0)), budget)
        return [ready[name] for name in registered + modules if name in ready]


def _modules_of(project: Project | None) -> list[str]:
    paths = [*(main.path for main in project.mains), *project.requirements] if project else []
    return list(dict.fromkeys(filter(None, paths)))


def _described(module: BuildModule) -> GuideSource:
    # What replaces a module has a version of its own, or is a folder with none.
    version = None if module.replacement else module.version
    location = module.replacement or ""
    return GuideSource(name=module.path, kind="module", location=location, revision=version)


def _module_meant(session: Session, path: str) -> str | None:
    """Take a module path as it is, and a short name such as "cobra" for a module in use."""
    if path == STD or not is_short(path):
        return path
    meant = [module for module in modules_named(session, path) if module != STD]
    if len(meant) > 1:
        raise InvalidInput(f"{path!r} could be {' or '.join(meant)}", "Give the whole path.")
    return meant[0] if meant else None


def _with_license(indexed: Indexed) -> Indexed:
    """Only now, since a search of many modules should not read a licence for each."""
    opened = indexed.opened
    if opened.source.kind != "module":
        return indexed
    source = replace(opened.source, license=license_of(opened.tree))
    return indexed._replace(opened=opened._replace(source=source))
