"""The packages that a file could import, and the edit that adds one."""

from __future__ import annotations

import os
import re
import time
from itertools import pairwise

from godocent.base.errors import GodocentError
from godocent.base.model.declarations import Import
from godocent.base.model.editing import Edit
from godocent.golang.syntax.constraints import builds
from godocent.golang.syntax.outline import outline
from godocent.golang.types.packages import File, likely_names
from godocent.project import names
from godocent.project.loader import Session

# A file's constraints, package clause and imports come this early.
HEAD_BYTES = 64 * 1024
# Walking a large project takes longer than a keystroke may.
LISTING_SECONDS = 5.0
_BLOCK = re.compile(rb"(?m)^[ \t]*import\s*\(")
_LONE = re.compile(rb"import[ \t]+(\(?)[ \t]*\Z")
_COMMENTS_ABOVE = re.compile(rb"(?m)(?:^[ \t]*//.*\n)*\Z")


def importable(session: Session, file: File, containing: str = "") -> list[str]:
    """List the paths that a file may name. Ask `package_name` whether one builds."""
    own, memo = file.package.path, session.project.memo
    listed, until = memo.get("importable", ([], 0.0))
    if time.monotonic() > until:
        listed = names.importable(session)
        memo["importable"] = listed, time.monotonic() + LISTING_SECONDS
    return [
        path for path in listed if containing in path and path != own and _may_import(own, path)
    ]


def package_name(session: Session, file: File, path: str) -> str | None:
    """Return the name that importing a path declares; None if it does not build here."""
    key = "package name", path, session.context
    known: dict[object, str | None] = session.project.memo
    if key in known:
        return known[key]
    name = None
    try:
        source = session.find_import(file.package.source, path)
        for each in session.go_files(source):
            if builds(each, "", session.context):
                head = outline(each, session.read(source, each)[:HEAD_BYTES])
                if head.package and builds(each, head.constraint, session.context):
                    name = None if head.package == "main" else head.package
                    break
    except GodocentError:
        return None
    if source.module.tree.key is not None:
        known[key] = name
    return name


def providers(session: Session, file: File, name: str) -> list[str]:
    """Return the paths whose package has a name, the likeliest first."""
    paths = [
        path
        for path in importable(session, file, name[:2])
        if name in likely_names(path) and package_name(session, file, path) == name
    ]
    if not paths:  # A name that the path does not tell, such as tea.
        named = (p for p in names.expansions(session, name) if _may_import(file.package.path, p))
        paths = [path for path in named if package_name(session, file, path) == name]
    familiar = imported_nearby(file) if len(paths) > 1 else set()
    return sorted(paths, key=lambda path: (path not in familiar, path.count("/")))


def imported_nearby(file: File) -> set[str]:
    return {spec.path for each in file.package.files for spec in each.header.imports}


def joining_edit(file: File, path: str) -> Edit:
    """Add an import to the file's block, which is made from a lone import if there is none."""
    source = file.source
    others = [each for each in file.header.imports if each.path != "C"]
    if _listed(file) or not others:
        return import_edit(file, path)
    spec = _neighbour(others, path)
    line_start, line_end = source.rfind(b"\n", 0, spec.start) + 1, _line_end(source, spec.end)
    opening = _LONE.match(source, line_start, spec.start)
    rest = source[spec.end : line_end].strip()
    if opening and opening[1] and rest.startswith(b")"):
        rest = rest[1:].strip()
    if opening is None or (rest and not rest.startswith(b"//")):
        return import_edit(file, path)
    kept = (source[spec.start : spec.end] + b" " + rest).strip().decode(errors="replace")
    added = f'"{path}"'
    lines = [added, kept] if _order(path) < _order(spec.path) else [kept, added]
    newline = _newline(source)
    body = f"{newline * (1 + (_is_std(path) != _is_std(spec.path)))}\t".join(lines)
    return Edit(line_start, f"import ({newline}\t{body}{newline})", line_end - line_start)


def swapping_edits(file: File, unused: str | None, added: str | None) -> list[Edit]:
    """Take out one import and put in another, in edits that do not overlap."""
    source = file.source
    spec = next((each for each in file.header.imports if each.path == unused), None)
    if spec is None:
        return [joining_edit(file, added)] if added else []
    listed = _listed(file)
    if added and (spec not in listed or len(listed) == 1):
        return [Edit(spec.start, f'"{added}"', spec.end - spec.start)]
    start, end = source.rfind(b"\n", 0, spec.start) + 1, _line_end(source, spec.end)
    if spec not in listed and source[start : spec.start].strip() != b"import":
        return []  # It shares its line.
    edits = [import_edit(file, added)] if added else []
    if edits and edits[0].offset in (start, end):
        return [Edit(spec.start, f'"{added}"', end - spec.start)]
    return [*edits, Edit(start, "", end + len(_newline(source)) - start)]


def import_edit(file: File, path: str) -> Edit:
    """Add an import by inserting text, in sorted order within the group that is most like it."""
    source, header, listed = file.source, file.header, _listed(file)
    newline = _newline(source)
    if not listed:
        after = header.imports[-1].end if header.imports else header.clause_end
        gap = newline if header.imports else newline * 2
        return Edit(_line_end(source, after), f'{gap}import "{path}"')
    neighbour = _neighbour(listed, path)
    if _is_std(neighbour.path) != _is_std(path):
        if _is_std(path):
            return Edit(_above(source, listed[0]), f'\t"{path}"{newline * 2}')
        return Edit(_line_end(source, listed[-1].end), f'{newline * 2}\t"{path}"')
    group = next(each for each in _groups(source, listed) if neighbour in each)
    if earlier := [each for each in group if each.path < path]:
        return Edit(_line_end(source, earlier[-1].end), f'{newline}\t"{path}"')
    return Edit(_above(source, group[0]), f'\t"{path}"{newline}')


def _listed(file: File) -> list[Import]:
    """Return the imports that stand on lines of their own in a block."""
    source, header = file.source, file.header
    if not header.imports or not _BLOCK.search(source, header.clause_end, header.imports[-1].end):
        return []
    return [
        each
        for each in header.imports
        if not source[source.rfind(b"\n", 0, each.start) + 1 : each.start].strip()
        and not source[each.end : _line_end(source, each.end)].lstrip().startswith(b")")
    ]


def _groups(source: bytes, listed: list[Import]) -> list[list[Import]]:
    groups = [[listed[0]]]
    for above, spec in pairwise(listed):
        if re.search(rb"\n[ \t\r]*[\n)]", source[above.end : spec.start]):
            groups.append([])
        groups[-1].append(spec)
    return groups


def _neighbour(imports: list[Import], path: str) -> Import:
    def likeness(spec: Import) -> tuple[bool, bool, int]:
        shared = os.path.commonprefix([spec.path.split("/"), path.split("/")])  # noqa: RUF071
        return _is_std(spec.path) == _is_std(path), spec.alias != "_", len(shared)

    return max(imports, key=likeness)


def _may_import(importer: str, path: str) -> bool:
    parent, internal, _ = f"/{path}/".rpartition("/internal/")
    if not internal:
        return path != "builtin" and not path.startswith("vendor/")
    return f"/{importer}/".startswith(f"{parent}/") if parent else False


def _is_std(path: str) -> bool:
    return "." not in path.partition("/")[0]


def _order(path: str) -> tuple[bool, str]:
    return not _is_std(path), path


def _newline(source: bytes) -> str:
    return "\r\n" if b"\r\n" in source[:4096] else "\n"


def _above(source: bytes, spec: Import) -> int:
    """Return the start of an import's line, or of the comment that belongs to it."""
    line_start = source.rfind(b"\n", 0, spec.start) + 1
    comments = _COMMENTS_ABOVE.search(source, max(0, line_start - 2000), line_start)
    return comments.start() if comments else line_start


def _line_end(source: bytes, offset: int) -> int:
    end = source.find(b"\n", offset)
    return len(source) if end < 0 else end - source.endswith(b"\r", 0, end)
