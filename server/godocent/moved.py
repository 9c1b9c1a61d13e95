"""Where the names of earlier releases are now. Nothing reads this until an old name is used."""

from __future__ import annotations

import sys
from functools import partial
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

_ROOT = "godocent"

# A module, or a package with all that is in it, and its place today. The longest match counts.
MODULES = {
    "apidiff": "features.upgrade",
    "apidiff.choice": "features.upgrade.version_pair",
    "apidiff.fate": "features.upgrade.symbol_change",
    "apidiff.fits": "features.upgrade.indirect_breaks",
    "apidiff.slots": "features.upgrade.assignments",
    "bridge": "workers",
    "budget": "base.budget",
    "cli.review": "cli.check",
    "cli.upkeep": "cli.cache",
    "config": "base.settings",
    "editor": "features.editor",
    "editor.pointing": "features.editor.at_cursor",
    "errors": "legacy.errors",
    "files": "base.files",
    "guides": "features.guides",
    "guides.apitable": "markdown.tailwind.apitable",
    "guides.elements": "markdown.elements",
    "guides.errors": "base.model.guides",
    "guides.jsx": "markdown.jsx",
    "guides.layout": "markdown.layout",
    "guides.markup": "markdown.markup",
    "guides.page": "markdown.page",
    "guides.presets": "base.model.presets",
    "guides.opened": "features.guides.source",
    "guides.shelf": "features.guides.registry",
    "loader": "project.loader",
    "locator": "project.locator",
    "mcp.tools.review": "mcp.tools.check",
    "model": "base.model",
    "model.review": "base.model.check",
    "model.upkeep": "base.model.cache",
    "modules": "golang.modules",
    "reference": "features.docs",
    "reference.history": "legacy.history",
    "render.review": "render.check",
    "render.review_graph": "render.deps",
    "render.upkeep": "render.cache",
    "resolve": "golang.types",
    "resolve.types": "golang.types.bound",
    "review": "features.check",
    "review.dependencies": "features.deps.graph",
    "review.exposure": "features.check.vulnerabilities",
    "review.inquiry": "legacy.inquiry",
    "search": "features.search",
    "search.evidence": "features.search.signals",
    "search.remarks": "features.search.mentions",
    "search.shelving": "features.search.indexer",
    "search.store": "base.database",
    "sources.attempts": "base.loads",
    "sources.ledger": "sources.size_tally",
    "sources.pacing": "sources.rate_limit",
    "sources.replies": "sources.http_cache",
    "sources.shelves": "sources.modcache",
    "store": "base",
    "store.index": "base.derived_cache",
    "store.kept": "base.sync_records",
    "sync": "features.sync",
    "syntax": "golang.syntax",
    "upkeep": "features.cache",
    "upkeep.doctor": "features.cache.doctor",
    "workspace": "project.workspace",
}

# A name that did not move with its module, as "old module:Name", and its place today.
NAMES = {
    ":Budget": "base.budget:Budget",
    ":Cancelled": "base.errors:Cancelled",
    ":GodocentError": "base.errors:GodocentError",
    ":Library": "library:Library",
    ":Settings": "base.settings:Settings",
    "apidiff.matching:Succession": "features.upgrade.matching:Correspondence",
    "guides.index:ATTEMPTS": "base.database:ATTEMPTS",
    "guides.index:UNWRITABLE": "base.database:UNWRITABLE",
    "guides.ranking:CLASS_WEIGHT": "markdown.tailwind.classes:CLASS_WEIGHT",
    "guides.ranking:PLAIN_CLASS_WEIGHT": "markdown.tailwind.classes:PLAIN_CLASS_WEIGHT",
    "guides.shelf:Shelf": "features.guides.registry:SourceRegistry",
    "guides.terms:HUMP": "base.english:HUMP",
    "guides.terms:INFLECTION": "base.english:INFLECTION",
    "guides.terms:SHORTEST_ROOT": "base.english:SHORTEST_ROOT",
    "guides.terms:SUFFIX": "base.english:SUFFIX",
    "guides.terms:SUFFIXES": "base.english:SUFFIXES",
    "guides.terms:NUMBER": "markdown.tailwind.classes:NUMBER",
    "guides.terms:NUMERIC": "markdown.tailwind.classes:NUMERIC",
    "guides.terms:PLACEHOLDER": "markdown.tailwind.classes:PLACEHOLDER",
    "guides.terms:class_guesses": "markdown.tailwind.classes:class_guesses",
    "guides.terms:class_terms": "markdown.tailwind.classes:class_terms",
    "loader:packages_in": "project.scan:packages_in",
    "model.declarations:Piece": "base.model.declarations:SpanDecls",
    "reference.service:LATEST_WAIT_SECONDS": "features.docs.timeline:HINT_WAIT_SECONDS",
    "review.absence:named_parts": "golang.types.members:named_parts",
    "review.exposure:described": "base.model.vulns:described",
    "review.qualifiers:candidates": "project.names:packages_named",
    "search.candidates:CROWD": "legacy.search:CROWD",
    "search.candidates:GUESS_WEIGHT": "features.search.shortlist:GUESS_WEIGHT",
    "search.candidates:MAX_GUESSES": "features.search.shortlist:MAX_GUESSES",
    "search.candidates:RAREST": "features.search.census:RAREST",
    "search.candidates:HOPELESS": "legacy.search:HOPELESS",
    "search.entries:PLACE": "legacy.search:PLACE",
    "search.entries:SUMMARY": "legacy.search:SUMMARY",
    "search.evidence:Cover": "legacy.search:Cover",
    "search.evidence:EVERYDAY": "legacy.search:EVERYDAY",
    "search.index:STANDING_BITS": "legacy.search:STANDING_BITS",
    "search.shelving:SYMBOLS_PER_WRITE": "legacy.search:SYMBOLS_PER_WRITE",
    "search.index:MAX_SYMBOLS": "features.search.packing:MAX_SYMBOLS",
    "search.ranking:standing": "features.search.reading:standing",
    "search.service:DOWNLOADS_AHEAD": "project.indexing:DOWNLOADS_AHEAD",
    "search.thesaurus:FRAMING": "base.english:FRAMING",
    "search.shelving:Wanted": "features.search.indexer:IndexPlan",
    "sources.ledger:Ledger": "sources.size_tally:SizeTally",
    "sources.proxy:refused": "legacy.sources:refused",
    "sources.replies:Replies": "sources.http_cache:HttpCache",
    "sources.shelves:GoShelf": "sources.modcache:GoModuleCache",
    "sources.shelves:OwnShelf": "sources.modcache:OwnModuleCache",
    "sources.shelves:Shelf": "sources.modcache:ModuleCache",
    "store.index:Index": "base.derived_cache:DerivedCache",
    "upkeep.pruning:Promises": "features.cache.pruning:KeptFiles",
}


def spec(old: str) -> ModuleSpec | None:
    """Describe an old module to the import system, or return None if there was no such module."""
    new = _successor(old)
    found = find_spec(new) if new else None
    if new is None or found is None:
        return None
    is_package = found.submodule_search_locations is not None
    return ModuleSpec(old, _Forwarder(new), is_package=is_package)


def attribute(module: str, name: str) -> object:
    """Return what `module.name` was: a name that moved, or a module within a package."""
    if place := NAMES.get(f"{_short(module)}:{name}"):
        new_module, _, new_name = place.partition(":")
        return getattr(import_module(f"{_ROOT}.{new_module}"), new_name)
    if "__path__" in vars(sys.modules[module]) and spec(f"{module}.{name}"):
        return import_module(f"{module}.{name}")
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _Forwarder(Loader):
    def __init__(self, new: str) -> None:
        self._new = new

    def exec_module(self, module: ModuleType) -> None:
        old, successor = module.__name__, import_module(self._new)
        if "__path__" in vars(module):
            # An old package stays empty, or its modules would be loaded a second time.
            vars(module)["__getattr__"] = partial(_in_package, old, successor)
        else:
            # The very same module, so that setting one of its names still has an effect.
            vars(successor).setdefault("__getattr__", partial(attribute, old))
            sys.modules[old] = successor


def _in_package(old: str, successor: ModuleType, name: str) -> object:
    try:
        return attribute(old, name)
    except AttributeError:
        return getattr(successor, name)


def _successor(old: str) -> str | None:
    parts = _short(old).split(".")
    for count in range(len(parts), 0, -1):
        if new := MODULES.get(".".join(parts[:count])):
            return ".".join([_ROOT, new, *parts[count:]])
    return None


def _short(module: str) -> str:
    return module.removeprefix(_ROOT).removeprefix(".")
