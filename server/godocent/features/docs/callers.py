"""Finds uses of a symbol in real code: its module's tests, the project, and other dependencies."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from godocent.base.errors import GodocentError
from godocent.base.model.docs import SymbolDoc, Usage
from godocent.base.model.origin import STD, ModuleSource, Origin
from godocent.features.docs.lookup import Found
from godocent.golang.modules import paths
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.packages import Package, Symbol
from godocent.project import scan
from godocent.project.loader import TEST_SUFFIX, Session

MAX_USAGES = 2
MAX_FILES_READ = 1500  # Of one module.
MAX_FILES_PARSED = 6
MAX_PLACES = 4  # In one file.
MAX_FILE_BYTES = 400_000


def _has_callers(origin: Origin) -> bool:
    """Tell a dependency whose source is at hand."""
    return origin.module not in (STD, "") and origin.source != "pkgsite" and not origin.main


def in_tests(session: Session, package: Package, symbol: Symbol) -> tuple[Usage, ...]:
    if not _is_worth_it(package, symbol):
        return ()
    module, folder = package.source.module, package.source.folder
    own = (paths.join(folder, name) for name in session.go_files(package.source, tests=True))
    found = _usages(session, symbol, module, own, "")
    others = (n for n in _importers(session, module, package.path) if n.endswith(TEST_SUFFIX))
    return found or _usages(session, symbol, module, others, "")


def with_usages(session: Session, doc: SymbolDoc, find: Callable[[], Found]) -> SymbolDoc:
    """Give a doc that shows no use of its symbol one from the project or another dependency."""
    if doc.examples or doc.usages or not _has_callers(doc.origin):
        return doc
    package, _, symbol, _ = find()
    return replace(doc, usages=_elsewhere(session, package, symbol))


def _elsewhere(session: Session, package: Package, symbol: Symbol) -> tuple[Usage, ...]:
    """Only the build's own version has uses here. Nothing is downloaded for them."""
    if not _is_worth_it(package, symbol) or not package.origin.pinned:
        return ()
    session = session.fresh(session.budget.disk_only())
    for folder in scan.project_packages(session) if session.project.mains else ():
        if any(each.path == package.path for each in scan.imports_of(session, folder)):
            names = (paths.join(folder.source.folder, name) for name in folder.names)
            module = folder.source.module
            if found := _usages(session, symbol, module, names, f"{module.origin.module}/"):
                return found
    for module in _dependents(session, package.origin.module):
        label = f"{module.origin.module}@{module.origin.version}/"
        if found := _usages(
            session, symbol, module, _importers(session, module, package.path), label
        ):
            return found
    return ()


def _is_worth_it(package: Package, symbol: Symbol) -> bool:
    return _has_callers(package.origin) and not symbol.local


def _dependents(session: Session, module: str) -> Iterator[ModuleSource]:
    for path, requirement in session.project.requirements.items():
        with suppress(GodocentError):
            requires = session.go_mod_at(path, requirement.version).requires
            if any(each.path == module for each in requires):
                yield session.find_module(path)


def _importers(session: Session, module: ModuleSource, path: str) -> Iterator[str]:
    """Yield the files of a module that may import a package."""
    quoted, tree = f'"{path}"'.encode(), module.tree

    def read() -> list[str]:
        names = (
            paths.join(folder, name)
            for folder, listing in tree.walk("", lambda each: each.endswith("testdata"))
            for name in listing.files
            if name.endswith(".go")
        )
        return [name for name in islice(names, MAX_FILES_READ) if quoted in _text(module, name)]

    if tree.key is not None:
        with suppress(GodocentError):
            yield from session.memo(f"importers {tree.key} {path}", "", list[str], read)


def _text(module: ModuleSource, name: str) -> bytes:
    with suppress(GodocentError):
        return module.tree.read(name)
    return b""


def _usages(
    session: Session, symbol: Symbol, module: ModuleSource, names: Iterable[str], label: str
) -> tuple[Usage, ...]:
    literal = re.escape(symbol.decl.name.encode())
    word = re.compile(rb"%s(?<!\w%s)\b" % (literal, literal))
    texts = ((name, _text(module, name)) for name in names)
    likely = (name for name, text in texts if len(text) <= MAX_FILE_BYTES and word.search(text))
    found = (
        _first_use(session, symbol, module.tree.path(name), word, label + name)
        for name in islice(likely, MAX_FILES_PARSED)
    )
    return tuple(islice(filter(None, found), MAX_USAGES))


def _first_use(
    session: Session, symbol: Symbol, path: str, word: re.Pattern[bytes], origin: str
) -> Usage | None:
    """The resolver confirms the use, so a namesake is never shown."""
    from godocent.features.docs.samples import rows_around
    from godocent.golang.syntax.cursor import node_at
    from godocent.golang.types.targets import NAME_NODES, checker_at, entity_of

    place = symbol.file.path, symbol.decl.position
    with suppress(GodocentError, RecursionError):
        _, file = session.fresh(session.budget.disk_only()).for_file(path)
        for found in islice(word.finditer(file.source), MAX_PLACES):
            checker = checker_at(file, found.start())
            node = node_at(checker.fragment, found.start())
            named = entity_of(checker, node) if node and node.type in NAME_NODES else None
            if node is None or not isinstance(named, Symbol):
                continue
            is_declaration = (path, checker.fragment.position(node)) == place
            if (named.file.path, named.decl.position) == place and not is_declaration:
                first, last = (checker.fragment.line + row for row in rows_around(node))
                lines = decode(file.source).split("\n")[first : last + 1]
                return Usage(origin, first + 1, textwrap.dedent("\n".join(lines)).rstrip())
    return None
