"""A move to another module path, with the modules that must move along."""

from __future__ import annotations

import re
from contextlib import suppress

from godocent.base.errors import GodocentError
from godocent.features.upgrade.reach.graph import Graph
from godocent.golang.modules import paths
from godocent.golang.modules.gomod import GoMod
from godocent.project.loader import Session

Moves = dict[str, tuple[str, str]]  # From an old path to the new one and its version.
_PATH = re.compile(r"\b[a-z0-9-]+(?:\.[a-z0-9-]+)+(?:/[\w.~-]*[\w~])+")


def successor(session: Session, module: str, *, majors: bool) -> tuple[str, str] | None:
    """Return the module that a deprecation names or, with `majors`, the latest major version."""
    with suppress(GodocentError):
        listed = session.versions(module) if majors else session.published(module)
        named = [each for each in _PATH.findall(listed.deprecated or "") if each != module]
        for path in filter(None, [*named, listed.newer_major if majors else None]):
            if found := declared(session, path):
                return found
    return None


def declared(session: Session, module: str, version: str | None = None) -> tuple[str, str] | None:
    """Return a module's version, by default the latest, under the path that it declares."""
    with suppress(GodocentError):
        version = version or session.latest(module)
        path = session.go_mod_at(module, version).module or module
        session.go_mod_at(path, version)
        return path, version
    return None


def with_companions(session: Session, old: str, new: tuple[str, str]) -> Moves:
    """A direct requirement moves too if it used a module that moves, or a companion used it, and
    their successors do the same.
    """
    project, moves = session.project, {old: new}
    direct = {path: each.version for path, each in project.requirements.items() if each.direct}
    before = {path: _direct(session, path, version) for path, version in direct.items()}
    for _ in direct:
        count = len(moves)
        for path in sorted(direct.keys() - moves.keys()):
            uses = moves.keys() & before[path]
            users = [each for each in moves if each != old and path in before[each]]
            if (uses or users) and (found := successor(session, path, majors=True)):
                follows = any(moves[each][0] in _direct(session, *found) for each in uses)
                if follows or any(found[0] in _direct(session, *moves[each]) for each in users):
                    moves[path] = found
        if len(moves) == count:
            break
    return moves


def with_new_imports(graph: Graph, moves: Moves) -> Session:
    """Return the project with its imports rewritten. Every line keeps its number."""
    files: dict[str, bytes] = {}
    for node, _, _ in graph.roots:
        for file in node.files:
            lines = node.text(file).split(b"\n")
            for line in file.imports:
                if moved := _moved(graph, line.path, moves):
                    old, new = (f'"{each}"'.encode() for each in (line.path, moved))
                    lines[line.row] = lines[line.row].replace(old, new)
                    files[node.file_path(file.name)] = b"\n".join(lines)
    return graph.session.with_buffers(files)


def _moved(graph: Graph, path: str, moves: Moves) -> str | None:
    required = graph.session.project.requirements
    node = graph.nodes.get(path)
    owners = [node.origin.module] if node else [m for m in paths.prefixes(path) if m in required]
    if not owners or owners[0] not in moves:
        return None
    return moves[owners[0]][0] + path.removeprefix(owners[0])


def _direct(session: Session, module: str, version: str) -> set[str]:
    go_mod = GoMod()
    with suppress(GodocentError):
        go_mod = session.go_mod_at(module, version)
    return {each.path for each in go_mod.requires if not each.indirect}
