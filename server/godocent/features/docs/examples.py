"""Finds a package's Example functions, parsing only the test files that have a wanted one."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from godocent.base.errors import InvalidInput
from godocent.base.model.declarations import is_exported
from godocent.base.model.docs import ExampleDoc
from godocent.base.model.example import Example
from godocent.golang.syntax.constraints import builds, header_constraint
from godocent.golang.syntax.example_names import example_names, split_name
from godocent.golang.types.bound import Named
from godocent.golang.types.members import find_member
from godocent.golang.types.packages import Package
from godocent.project.loader import Session


class _TestFile(NamedTuple):
    name: str
    constraint: str
    examples: tuple[str, ...]  # The names of those that it may hold.


def examples_of(session: Session, package: Package, target: str | None) -> tuple[ExampleDoc, ...]:
    """Return the examples of "F", "T", "T.M" or "" (the package); with None, all of them."""
    source, prefix = package.source, (target or "").replace(".", "_")
    found = []
    for file, constraint, names in _test_files(session, package):
        if not package.availability and not builds(file, constraint, session.context):
            continue
        splits = {
            name: split
            for name in names
            if name.startswith(prefix) and (target != "" or name[:1] in ("", "_"))
            if (split := split_name(name, partial(_documented, package)))
            if target in (None, split[0])
        }
        if splits:
            read = partial(_read_examples, session, package, file)
            examples = session.derived("examples", source, file, tuple[Example, ...], read)
            found += [ExampleDoc(*splits[e.name], e) for e in examples if e.name in splits]
    return tuple(sorted(found, key=lambda each: (each.target, each.suffix)))


def _test_files(session: Session, package: Package) -> list[_TestFile]:
    source = package.source

    def scan(name: str) -> _TestFile:
        try:
            text = session.read(source, name)
        except InvalidInput:  # Past the size limit.
            return _TestFile(name, "", ())
        names = example_names(text)
        return _TestFile(name, header_constraint(text) if names else "", names)

    def scan_all() -> list[_TestFile]:
        return [each for each in map(scan, session.go_files(source, tests=True)) if each.examples]

    if source.module.tree.key is not None:
        return session.derived("test files", source, ".", list[_TestFile], scan_all)
    return [
        session.derived("test file", source, name, _TestFile, partial(scan, name))
        for name in session.go_files(source, tests=True)
    ]


def _read_examples(session: Session, package: Package, file: str) -> tuple[Example, ...]:
    from godocent.golang.syntax.examples import read_examples

    return read_examples(session.read(package.source, file))


def _documented(package: Package, target: str) -> bool:
    name, _, member = target.partition(".")
    symbol = package.lookup(name) if is_exported(name) else None
    if symbol is None or not member:
        return symbol is not None and symbol.decl.kind in ("func", "type")
    method = find_member(Named(symbol), member) if symbol.decl.kind == "type" else None
    return method is not None and method.decl.kind == "method"
