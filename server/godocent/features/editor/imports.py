"""The packages that a file could import, and the edit that adds one."""

from __future__ import annotations

import re

from godocent.base.model.editing import Edit
from godocent.features.docs import targets
from godocent.golang.types.packages import File
from godocent.project.loader import Session

_BLOCK = re.compile(rb"\bimport\s*\(")


def importable(session: Session, file: File) -> list[str]:
    own = file.package.path
    return [path for path in targets.importable(session) if path != own and _may_import(own, path)]


def import_edit(file: File, path: str) -> Edit:
    """Add an import, in sorted order within the group of its kind if the file has a block."""
    source, header = file.source, file.header
    newline = "\r\n" if b"\r\n" in source[:4096] else "\n"
    block = (
        _BLOCK.search(source, header.clause_end, header.imports[-1].end) if header.imports else None
    )
    listed = [each for each in header.imports if block and each.start > block.start()]
    if not listed or b"\n" not in source[header.clause_end : listed[0].start].rpartition(b"(")[2]:
        after = header.imports[-1].end if header.imports else header.clause_end
        gap = newline if header.imports else newline * 2
        return Edit(_line_end(source, after), f'{gap}import "{path}"')
    peers = [each for each in listed if _is_std(each.path) == _is_std(path)]
    if earlier := [each for each in peers if each.path < path]:
        return Edit(_line_end(source, earlier[-1].end), f'{newline}\t"{path}"')
    if not peers and not _is_std(path):
        return Edit(_line_end(source, listed[-1].end), f'{newline * 2}\t"{path}"')
    line_start = source.rfind(b"\n", 0, (peers or listed)[0].start) + 1
    return Edit(line_start, f'\t"{path}"{newline * (1 if peers else 2)}')


def _may_import(importer: str, path: str) -> bool:
    parent, internal, _ = f"/{path}/".rpartition("/internal/")
    if not internal:
        return path != "builtin"
    return f"/{importer}/".startswith(f"{parent}/") if parent else False


def _is_std(path: str) -> bool:
    return "." not in path.partition("/")[0]


def _line_end(source: bytes, offset: int) -> int:
    end = source.find(b"\n", offset)
    return len(source) if end < 0 else end - source.endswith(b"\r", 0, end)
