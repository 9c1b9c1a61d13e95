"""Corrupts member names in real code, choosing them by syntax alone and not by the resolver."""

import os
import random
from typing import NamedTuple

from godocent.base.budget import Budget
from godocent.features.check.selection import select
from godocent.golang.syntax.constraints import file_context
from godocent.golang.syntax.outline import outline
from godocent.golang.syntax.parser import parse
from godocent.golang.types.uses import nodes, operand_of

MEMBERS = """
(selector_expression field: (field_identifier) @name)
(qualified_type name: (type_identifier) @name)
(composite_literal
  type: [(type_identifier) (qualified_type)]
  body: (literal_value (keyed_element key: (literal_element (identifier) @name))))
"""
# Larger files are generated tables, which would make up most of the sample.
MAX_FILE_BYTES = 300_000


class Corruption(NamedTuple):
    path: str
    line: int
    column: int
    end: int  # The byte offset after the name.


def sample(library, project, arguments, count, seed=1):
    """Draw evenly from every selector and struct key, except for cgo's C.name."""
    session = library.loader.session(project, Budget())
    chance, drawn = random.Random(seed), []
    for folder in select(session, project.folder, arguments):
        for name in folder.names:
            path = os.path.join(folder.path, name)
            text = library.file_text(path)
            constraint = outline(name, text).constraint
            if len(text) > MAX_FILE_BYTES or not file_context(name, constraint, project.context):
                continue
            for node in nodes(parse(text).root_node, MEMBERS):
                operand = operand_of(node)
                if not operand or text[operand.start_byte : operand.end_byte] != b"C":
                    row, column = node.start_point
                    site = Corruption(path, row + 1, column + 1, node.end_byte)
                    drawn.append((chance.random(), site))
            drawn = sorted(drawn)[:count]
    return sorted(site for _, site in drawn)


def is_found(library, project, site):
    """Corrupt one name in its file, and tell whether `check` reports that very place."""
    text = library.file_text(site.path)
    code = (text[: site.end] + b"Zq" + text[site.end :]).decode(errors="replace")
    check = library.review.check_code(project, code, Budget(), path=site.path, kinds=["unknown"])
    return any(each.site[1:3] == (site.line, site.column) for each in check.findings)
