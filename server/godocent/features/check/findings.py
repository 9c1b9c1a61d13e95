"""Judges each import, name and expression of one file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace
from tree_sitter import Node

from godocent.base.model.check import Finding, Kind, Site, Unrequired
from godocent.base.model.declarations import Import, is_exported
from godocent.base.model.origin import STD, Origin
from godocent.base.model.vulns import Vuln, described
from godocent.features.check.absence import Absence, go_mod_of
from godocent.features.check.mismatches import FileSight, mismatch
from godocent.features.check.run import CheckRun
from godocent.features.check.vulnerabilities import exposures
from godocent.features.docs import lookup
from godocent.features.docs.history import added_in
from godocent.features.docs.symbols import deprecation_of
from godocent.golang.modules import releases
from godocent.golang.syntax.comments import deprecation
from godocent.golang.syntax.constraints import file_context
from godocent.golang.syntax.fragment import Fragment, names_of
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.binding import core
from godocent.golang.types.bound import MaybeType, Named, Pointer, Struct, Tuple, actual
from godocent.golang.types.expressions import SELECTORS, Checker
from godocent.golang.types.members import (
    all_members,
    find_member,
    lacks_member,
    named_parts,
    select,
    struct_fields,
)
from godocent.golang.types.packages import File, Package, PackageName, Symbol
from godocent.golang.types.printing import type_text
from godocent.golang.types.rules import RULES, Judge
from godocent.golang.types.targets import entity_of, literal_of_key
from godocent.golang.types.uses import BARE_NAMES, Declaration, Use, declarations
from godocent.project.loader import Session

MAX_NEAREST = 3
MAX_SITE_BYTES = 200
PROMOTED_KEYS_SINCE = 27  # From Go 1.27, a literal may name a field of an embedded struct.
# Their declarations only describe what the compiler does.
_DESCRIPTIONS = ("builtin", "unsafe")
_CALL = re.compile(rb"\s*\(")


class FileCheck:
    """`place` moves a site to where the user wrote it. A `partial` file's types may have more
    methods than it shows, and a `detached` one may be meant for a package that declares more.
    """

    def __init__(
        self,
        inquiry: CheckRun,
        session: Session,
        absence: Absence,
        file: File,
        place: Callable[[Site], Site] = lambda site: site,
        partial: bool = False,
        detached: bool = False,
    ) -> None:
        self._inquiry = inquiry
        self._session = session
        self._absence = absence
        self._file = file
        self._path = file.path
        self._place = place
        self._sight = FileSight(absence, file, partial)
        self._is_detached = detached or partial
        self._is_dotted = any(spec.alias == "." for spec in file.header.imports)
        self._home = file.package.path.removesuffix("_test")
        self._go_line, self._go_minor = _language(session, file)
        self._checks_age = bool(self._go_minor) and "too_new" in inquiry.kinds
        self._warned: set[tuple[str, str]] = set()

    def run(self, rows: Sequence[range] | None = None) -> None:
        """Check the whole file, or just the declarations that meet some rows, counted from 0."""
        result = self._inquiry.result
        first = len(result.findings)
        if not self._file.outline.package:
            self._remark(1, "the file has no package clause, so it may not be checked in full")
        for spec in self._file.header.imports if rows is None else ():
            self._import(spec)
        for declaration in declarations(self._file, self._remark, self._absence.doubts, rows):
            self._declaration(declaration)
        result.findings[first:] = sorted(result.findings[first:], key=lambda each: each.site)
        result.files += 1

    def _declaration(self, declaration: Declaration) -> None:
        checker, result = declaration.checker, self._inquiry.result
        judge = Judge(checker, self._sight)
        is_judged = "mismatch" in result.kinds and self._file.package.path not in _DESCRIPTIONS
        rules = RULES if is_judged else {}
        for count, node in enumerate(declaration.nodes):
            if not count % 256:
                self._session.budget.check()
            kind = node.type
            try:
                if kind in SELECTORS or kind in BARE_NAMES or kind == "package_identifier":
                    self._name(declaration.use(node), node)
                if declaration.broken and (node.has_error or not declaration.is_whole(node)):
                    checker.invalidate(node)
                elif (rule := rules.get(kind)) and not checker.is_invalid(node):
                    rule(judge, node)
            except RecursionError:
                judge.unjudged.append(node)
        result.judged += judge.judged
        for node in judge.unjudged:
            self._inquiry.unjudged(self._site_of(checker.fragment, node))
        for fault in judge.faults:
            site = self._site_of(checker.fragment, fault.node)
            result.findings.append(mismatch(fault, self._file, site))

    def _name(self, use: Use, node: Node) -> None:
        if not use.whole:
            resolved = False if use.operand else None
        elif use.operand is None or not use.checker.is_invalid(use.operand):
            resolved = self._use(use, node)
        else:
            resolved = None  # It only follows from a fault that has been told.
            use.checker.invalidate(node)
        if resolved is False:
            self._inquiry.unresolved(self._site(use))
        self._inquiry.result.resolved += resolved is True

    def _import(self, spec: Import) -> None:
        if spec.path == "C":
            return
        source = self._file.source
        start = spec.end - len(spec.path.encode()) - 2
        line, column = source.count(b"\n", 0, start) + 1, start - source.rfind(b"\n", 0, start)
        site = self._place(Site(self._path, line, column, decode(source[start : spec.end])))
        package = self._file.imported(spec).package
        if package is None:
            self._missing_import(spec.path, site)
        elif package.path != self._home:
            self._known_import(package, site)

    def _known_import(self, package: Package, site: Site) -> None:
        path, origin = package.path, package.origin
        if origin.source == "pkgsite":
            self._inquiry.note(
                f"Only the docs of {path} could be had, so no name counts as missing."
            )
        if "deprecated" in self._inquiry.kinds and (notice := deprecation(package.doc)):
            self._report("deprecated", path, site, _deprecated(path, notice), origin)
        if self._checks_age and (minor := added_in(self._session, package)) > self._go_minor:
            self._too_new(path, path, site, minor, origin)
        for vuln, names in self._exposures(package):
            if not names:
                message = f"{path} has the vulnerability {described(vuln)}"
                self._report("vulnerable", path, site, message, origin, vuln=vuln)

    def _missing_import(self, path: str, site: Site) -> None:
        session, absence, origin = self._session, self._absence, self._file.package.origin
        if module := absence.of_package(self._file, path):
            cause = f"{_version_of(module.origin)} has no package {path}"
            self._unknown(site, cause, module.origin, path)
        elif origin.main and absence.is_not_found(path) and not absence.owner(self._file, path):
            message = (
                f"go.mod requires no module that provides {path}, so its names were not checked. "
                f"Run `go get {path}`."
            )
            self._inquiry.result.unrequired.append(Unrequired(site, message))
        elif error := session.missing.get(path):
            self._inquiry.note(f"{path} was not checked: {error.cause.rstrip('.')}.")

    def _use(self, use: Use, whole: Node) -> bool | None:
        """Return whether the name was settled one way or the other; None if it is no member."""
        checker, node, operand, _ = use
        if operand is None:
            return self._bare(use)
        name, left = checker.fragment.text(node), checker.evaluate(operand)
        symbol = checker.evaluate(whole).entity
        if isinstance(symbol, Symbol):
            self._known(use, symbol, left.type)
            return True
        if name == "_" or node.is_missing:
            return False
        if isinstance(left.entity, PackageName):
            package = left.entity.package
            is_missing = package is not None and self._not_in_package(use, package, name)
        else:
            is_missing = self._no_member(use, left.type, name)
        if is_missing:
            checker.invalidate(whole)
        return is_missing

    def _bare(self, use: Use) -> bool | None:
        """Look at a literal's key, and at a name that nothing or a dot import declares."""
        checker, node = use.checker, use.name
        fragment = checker.fragment
        parent = fragment.parent(node)
        if parent is None or (parent.type == "qualified_type" and node.type == "type_identifier"):
            return None
        if parent.type == "literal_element" and (body := literal_of_key(node, fragment)):
            of = checker.literal_type(body)
            if (shape := core(of)) is None:
                return False
            if isinstance(shape, Struct):
                fields = struct_fields(of) or struct_fields(shape)
                return self._key(use, of, fields, fragment.text(node))
        if _is_declared(checker, node, parent):  # To look for it further out loads every import.
            return None
        if checker.evaluate(node).entity is None:
            return self._undeclared(use)
        symbol = entity_of(checker, node) if self._is_dotted else None
        if isinstance(symbol, Symbol) and symbol.package is not self._file.package:
            self._known(use, symbol, None)
            return True
        return None

    def _undeclared(self, use: Use) -> bool | None:
        checker, node, package = use.checker, use.name, self._file.package
        name = checker.fragment.text(node)
        if entity_of(checker, node) is not None or name in ("_", "") or self._is_detached:
            return None
        imports = (spec for spec in self._file.header.imports if spec.alias in ("", "."))
        if not self._absence.of_name(package, name) or not all(
            self._file.imported(spec).package for spec in imports if spec.path != "C"
        ):
            return False
        visible = (each.decl.name for each in checker.scope_at(node).visible())
        near = lookup.nearest(name, [*visible, *package.possible_names()], MAX_NEAREST)
        cause = f"{name} is neither declared nor imported"
        self._unknown(self._site(use), cause, None, f"{package.path}.{name}", near)
        checker.invalidate(node)
        return True

    def _key(self, use: Use, of: MaybeType, fields: list[Symbol], name: str) -> bool:
        viewer = use.checker.viewer
        usable = {
            each.decl.name: each
            for each in fields
            if is_exported(each.decl.name) or each.package.path == viewer
        }
        if name in usable:
            self._known(use, usable[name], of)
            return True
        promoted = find_member(of, name, viewer)
        if promoted and promoted.decl.kind == "field":
            if not 0 < self._go_minor < PROMOTED_KEYS_SINCE:
                self._known(use, promoted, of)
                return True
            holder = promoted.owner.name if promoted.owner else "an embedded struct"
            return self._not_in_type(use, of, name, f"own field {name} (it is in {holder})", [])
        return name != "_" and self._not_in_type(use, of, name, f"field {name}", usable)

    def _no_member(self, use: Use, of: MaybeType, name: str) -> bool:
        viewer = use.checker.viewer
        # A call with no result or several is a fault of another kind.
        if isinstance(actual(of), Tuple) or not lacks_member(of, name, viewer):
            return False
        is_called = _CALL.match(use.checker.fragment.source, use.name.end_byte)
        if is_called and self._sight.may_have_more_methods(of):
            return False
        if rivals := select(of, name, viewer).rivals:
            holders = " and ".join(self._short(each.owner or each) for each in rivals[:2])
            cause = f"{name} is ambiguous: {holders} have it at the same depth"
            blamed = min(rivals, key=lambda each: each.package.origin.main)
            self._unknown(self._site(use), cause, None, blamed.full_name)
            return True
        names = (each.symbol.decl.name for each in all_members(of, viewer).found)
        return self._not_in_type(use, of, name, f"field or method {name}", names)

    def _not_in_type(
        self, use: Use, of: MaybeType, name: str, what: str, names: Iterable[str]
    ) -> bool:
        if not self._absence.of_member(of, name):
            return False
        found = actual(of)
        found = actual(found.elem) if isinstance(found, Pointer) else found
        near = lookup.nearest(name, names, MAX_NEAREST)  # Only this place knows the type.
        if isinstance(found, Named):
            owner = found.symbol
            package = owner.package
            cause = f"{self._short(owner)} has no {what}{_in_version(package.origin)}"
            self._unknown(self._site(use), cause, package.origin, f"{owner.full_name}.{name}", near)
        else:
            shown = " ".join((type_text(of, self._file.package.path) or "This type").split())
            cause = f"{shown if len(shown) <= 60 else shown[:59] + '…'} has no {what}"
            self._unknown(self._site(use), cause, None, f"{self._file.package.path}.{name}", near)
        return True

    def _not_in_package(self, use: Use, package: Package, name: str) -> bool:
        if not self._absence.of_name(package, name):
            return False
        fault = "is not exported" if package.lookup(name) else "does not exist"
        cause = f"{package.name}.{name} {fault}{_in_version(package.origin)}"
        self._unknown(self._site(use), cause, package.origin, f"{package.path}.{name}")
        return True

    def _known(self, use: Use, symbol: Symbol, receiver: MaybeType) -> None:
        package, origin = symbol.package, symbol.package.origin
        if symbol.local or package is self._file.package or package.path == self._home:
            return
        if "deprecated" in self._inquiry.kinds and (notice := deprecation_of(symbol)):
            message = _deprecated(self._short(symbol), notice)
            self._report("deprecated", symbol.full_name, self._site(use), message, origin)
        if self._checks_age and origin.module == STD:
            self._check_age(use, symbol, receiver)
        for vuln, names in self._exposures(package):
            # Where a whole package is affected, one warning for each function is enough.
            first = symbol.decl.kind in ("func", "method")
            first &= (vuln.id, symbol.full_name) not in self._warned
            if symbol.name in names or (first and not names):
                self._warned.add((vuln.id, symbol.full_name))
                message = f"{self._short(symbol)} has the vulnerability {described(vuln)}"
                site = self._site(use)
                self._report("vulnerable", symbol.full_name, site, message, origin, vuln=vuln)

    def _check_age(self, use: Use, symbol: Symbol, receiver: MaybeType) -> None:
        session, package, name, floor = self._session, symbol.package, symbol.name, 0
        if symbol.decl.kind in ("field", "method"):
            # Go's API lists a promoted method under the exported type that offers it.
            offering = (
                part.symbol
                for part in named_parts(receiver)
                if part.symbol.package.origin.module == STD
                and is_exported(part.symbol.name)
                and (found := find_member(part, symbol.decl.name))
                and found.decl is symbol.decl
            )
            outer = next(offering, None)
            if outer and (symbol.decl.kind == "method" or outer is symbol.owner):
                package, name = outer.package, f"{outer.name}.{symbol.decl.name}"
            # A member as old as its type needs no warning of its own, and the type may have moved.
            floor = added_in(session, package, name.partition(".")[0])
        if (minor := added_in(session, package, name)) > max(floor, self._go_minor):
            short = f"{package.name}.{name}"
            self._too_new(f"{package.path}.{name}", short, self._site(use), minor, package.origin)

    def _too_new(self, symbol: str, short: str, site: Site, minor: int, origin: Origin) -> None:
        message = f"{short} needs go1.{minor}, but {self._go_line}."
        self._report("too_new", symbol, site, message, origin)

    def _exposures(self, package: Package) -> Iterator[tuple[Vuln, frozenset[str]]]:
        origin = package.origin
        is_own = origin.main or origin.module in (self._file.package.origin.module, "")
        if "vulnerable" in self._inquiry.kinds and not is_own:
            report = self._inquiry.vulns(origin)
            if report.vulns:
                yield from exposures(report, package, self._session.context)

    def _unknown(
        self, site: Site, cause: str, origin: Origin | None, symbol: str, near: Iterable[str] = ()
    ) -> None:
        self._report("unknown", symbol, site, f"{cause}.", origin, nearest=tuple(near))

    def _report(
        self, kind: Kind, symbol: str, site: Site, message: str, origin: Origin | None, **more: Any
    ) -> None:
        if kind in self._inquiry.kinds:
            found = Finding(
                kind=kind, symbol=symbol, site=site, message=message, origin=origin, **more
            )
            self._inquiry.result.findings.append(found)

    def _remark(self, line: int, text: str) -> None:
        site = self._place(Site(self._path, line, 1, ""))
        self._inquiry.note(f"{site.file}:{site.line}: {text}.")

    def _site(self, use: Use) -> Site:
        return self._site_of(use.checker.fragment, use.name)

    def _site_of(self, fragment: Fragment, node: Node) -> Site:
        row, column = node.start_point
        end = min(node.end_byte, node.start_byte + MAX_SITE_BYTES)
        text = decode(fragment.source[node.start_byte : end].partition(b"\n")[0].rstrip())
        return self._place(Site(self._path, fragment.line + row + 1, column + 1, text))

    def _short(self, symbol: Symbol) -> str:
        is_own = symbol.package is self._file.package or symbol.package.path == "builtin"
        return symbol.name if is_own else f"{symbol.package.name}.{symbol.name}"


def _is_declared(checker: Checker, node: Node, parent: Node) -> bool:
    if parent.type == "expression_list":
        return checker.scope_at(node).declared_here() is not None
    return node in names_of(parent)


def _language(session: Session, file: File) -> tuple[str, int]:
    """Return the oldest Go 1.N that may build a file, and what says so; 0 if nothing does."""
    module = file.package.source.module
    if module.origin.module in (STD, "cmd"):
        return "", 0
    main = session.project.main(module.origin.module) if module.origin.main else None
    line = (main.go_mod if main else go_mod_of(module)).go
    if not line:
        return "", 0
    minor = releases.minor(line)
    oldest = replace(session.context, go_minor=minor)
    needed = file_context(file.name, file.outline.constraint, oldest) or oldest
    if needed.go_minor > minor:
        return f"this file is built from go1.{needed.go_minor} on", needed.go_minor
    return f"go.mod says go {line}", minor


def _deprecated(name: str, notice: str) -> str:
    return f"{name} is deprecated: {notice.removeprefix('Deprecated:').strip()}".rstrip(": ")


def _version_of(origin: Origin) -> str:
    if origin.module == STD:
        return f"the standard library of {origin.version or 'this Go tree'}"
    name = f"{origin.module}@{origin.version}" if origin.version else origin.module
    return f"{origin.module} => {origin.replacement}" if origin.replacement else name


def _in_version(origin: Origin) -> str:
    if origin.module == STD:
        return f" in {origin.version}" if origin.version else ""
    return f" in {_version_of(origin)}" if origin.version or origin.replacement else ""
