"""Which modules a project, or a module by itself, needs to have on disk."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from godocent.base.errors import InvalidInput, NotFound
from godocent.base.model.modules import BuildList
from godocent.base.model.origin import ModuleSource
from godocent.golang.modules import gomod, selection
from godocent.golang.modules.selection import Node
from godocent.golang.modules.sums import Sums
from godocent.project.locator.selector import summarize
from godocent.project.workspace import Project
from godocent.sources.catalog import parse_go_mod

GoModReader = Callable[[Sequence[Node]], Mapping[Node, gomod.GoMod]]


class Needs(NamedTuple):
    sources: dict[str, str]  # The version of each module whose files are read.
    graph: set[Node]  # The published go.mod files that choose those versions.


def of_project(project: Project, listed: BuildList) -> Needs:
    is_complete = all(main.go_mod.pruned for main in project.mains)
    sources = {
        module.path: module.version
        for module in listed.modules
        if module.version
        and (
            module.path in project.requirements
            or (not is_complete and _was_built(project.sums, _actual(project, module.path)))
        )
    }
    nodes = {(edge.module, edge.version) for edge in listed.edges if edge.version}
    graph = (published(project, *node) for node in nodes | set(sources.items()))
    return Needs(sources, set(filter(None, graph)))


def of_module(module: ModuleSource, read: GoModReader) -> Needs:
    """Follow a module's own go.mod, as the docs of a module that no project pins do."""
    file = parse_go_mod(_read(module, "go.mod"))

    def summaries(nodes: Sequence[Node]) -> dict[Node, selection.Summary]:
        return {node: summarize(found) for node, found in read(nodes).items()}

    path, own = module.origin.module, summarize(file)
    graph = selection.select({path: own}, (), summaries, workspace=False)
    sources = dict(own.requires)
    if not file.pruned:
        sums = Sums(_read(module, "go.sum"))
        selected = graph.selected.items()
        sources = {m: version for m, version in selected if m in sources or _was_built(sums, [m])}
    return Needs(sources, {node for node in graph.edges if node[1]})


def published(project: Project, module: str, version: str) -> Node | None:
    """Return what a proxy is asked for in a module's place; None if that is a folder."""
    target = project.replacement(module, version)
    if target is None:
        return None if project.main(module) else (module, version)
    return None if target.folder else (target.path, target.version)


def _actual(project: Project, module: str) -> list[str]:
    return [module, *(to.path for (old, _), to in project.replacements.items() if old == module)]


def _was_built(sums: Sums, modules: Iterable[str]) -> bool:
    """An old go.mod leaves indirect needs out, but go.sum has a zip's checksum only for those."""
    return any(
        sums.expected(module, version) for module in modules for version in sums.versions(module)
    )


def _read(module: ModuleSource, name: str) -> bytes:
    with suppress(NotFound, InvalidInput):
        return module.tree.read(name)
    return b""
