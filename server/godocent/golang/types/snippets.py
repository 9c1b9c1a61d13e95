"""Makes a Go file of a snippet, keeping track of where each line came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from tree_sitter import Node

from godocent.base.errors import InvalidInput
from godocent.base.model.check import Site
from godocent.base.model.declarations import is_exported
from godocent.golang.syntax.fragment import Fragment
from godocent.golang.syntax.lexical import BOM, GAP
from godocent.golang.syntax.parser import blank
from godocent.golang.syntax.repair import closed
from godocent.golang.types.uses import nodes, operand_of

MAX_BYTES = 2 * 2**20

_FENCE = re.compile(rb"[ \t]*(`{3,}|~{3,})[ \t]*([\w+-]*)[^`]*")
_STARTS_FILE = re.compile(rb"%spackage[ \t]+\w+[ \t]*(?:[;\r\n]|//|$)" % GAP)
_ELLIPSIS = re.compile(rb"(?m)^[ \t]*\.\.\.(?=[ \t\r]*$)|(?<=[{(])[ \t]*\.\.\.[ \t]*(?=[})])")
_NAMES = "[(identifier) (package_identifier) (field_identifier) (type_identifier)] @name"
_TOP_LEVEL = ("function_declaration", "method_declaration", "type_declaration")


class Snippet:
    """A whole file, declarations or statements, or a mixture, with or without Markdown fences."""

    def __init__(self, code: str) -> None:
        text = code.encode("utf-8", "replace").removeprefix(BOM)
        if len(text) > MAX_BYTES:
            raise InvalidInput(f"a snippet has at most {MAX_BYTES:,} bytes", "Give a path instead.")
        self.text = text if _STARTS_FILE.match(text) else _unfenced(text)
        if not self.text.strip():
            raise InvalidInput("there is no Go code to check", "Give code, or a path.")
        self.is_file = bool(_STARTS_FILE.match(self.text))
        self._fragment = Fragment(self.text)
        if self._fragment.root.has_error:
            self._fragment = Fragment(closed(_ELLIPSIS.sub(lambda dots: blank(dots[0]), self.text)))
        self._lines: list[int | Site] = []

    def qualifiers(self) -> dict[str, list[Site]]:
        """Return the names that only ever stand before a dot and an exported name, with those."""
        fragment = self._fragment
        selected: dict[str, list[Site]] = {}
        operands: set[Node] = set()
        names = nodes(fragment.root, _NAMES)
        for name in names:
            operand = operand_of(name)
            if operand and not operand.child_count and is_exported(fragment.text(name)):
                row, column = operand.start_point
                site = Site("", row + 1, column + 1, fragment.text(name))
                selected.setdefault(fragment.text(operand), []).append(site)
                operands.add(operand)
        others = {
            fragment.text(name)
            for name in names
            if name not in operands and name.type != "field_identifier" and not operand_of(name)
        }
        return {name: sites for name, sites in selected.items() if name not in others}

    def as_file(self, package: str, imports: Mapping[str, Site]) -> bytes:
        """Put the parts in Go's order, each line keeping its columns. A site names its import."""
        tops = [top for top in self._fragment.root.named_children if top.type != "comment"]
        clauses = [top for top in tops if top.type == "package_clause"]
        specs = [top for top in tops if top.type == "import_declaration"]
        declarations: list[Node] = []
        statements: list[Node] = []
        for top in tops:
            # After a statement, a variable may use what that declared.
            is_general = top.type in ("var_declaration", "const_declaration") and not statements
            is_broken = top.is_error and self._fragment.text(top).startswith(("func ", "type "))
            if top.type in _TOP_LEVEL or is_general or is_broken:
                declarations.append(top)
            elif top.type not in ("package_clause", "import_declaration"):
                statements.append(top)
        self._lines = []
        parts = []

        def add(text: bytes, origin: int | Site) -> None:
            parts.append(text)
            count = text.count(b"\n") + 1
            self._lines += range(origin, origin + count) if isinstance(origin, int) else [origin]

        def copy(chosen: Iterable[Node]) -> None:
            source, reached = self._fragment.source, 0
            kept: list[bytes] = []
            for top in chosen:
                after = top.next_sibling
                while after and after.type == "comment":
                    after = after.next_sibling
                end = (after if after and after.type == ";" else top).end_byte
                kept += blank(source[reached : top.start_byte]), source[top.start_byte : end]
                reached = end
            add(b"".join(kept), 1)

        if self.is_file and clauses:
            add(self._fragment.source[: clauses[0].end_byte], 1)
        else:
            add(f"package {package}".encode(), 1)
        copy(specs)
        for path, site in imports.items():
            add(f'import {site.text} "{path}"'.encode(), site)
        copy(declarations)
        if statements:
            add(b"func _() {", statements[0].start_point[0] + 1)
            copy(statements)
            add(b"}", statements[-1].end_point[0] + 1)
        return b"\n".join([*parts, b""])

    def placed(self, name: str, site: Site) -> Site:
        """Move a site in the last `as_file` to the snippet, which goes by `name`."""
        origin = self._lines[min(site.line, len(self._lines)) - 1]
        if isinstance(origin, Site):
            return origin._replace(file=name)
        return site._replace(file=name, line=origin)


def _unfenced(text: bytes) -> bytes:
    """Empty the lines that are outside the Go code blocks, if there are any blocks."""
    lines, kept = text.split(b"\n"), []
    opener, is_go = b"", False
    for line in lines:
        fence = _FENCE.fullmatch(line)
        if fence and not opener:
            opener, is_go = fence[1], fence[2].lower() in (b"", b"go", b"golang")
        elif fence and fence[1].startswith(opener):
            opener, is_go = b"", False
        kept.append(line if is_go and not fence else b"")
    return b"\n".join(kept) if any(map(_FENCE.fullmatch, lines)) else text
