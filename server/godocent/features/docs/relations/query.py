"""One type's relations. The index names candidates, and Go's type rules decide."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from godocent.base.model.declarations import is_exported
from godocent.base.model.docs import Location
from godocent.base.model.origin import STD
from godocent.base.model.views import Related
from godocent.features.docs import lookup
from godocent.features.docs.declarations import one_line
from godocent.features.docs.relations.facts import TypeFact, UseFact, method_key
from godocent.features.docs.relations.fitting import Fit, fit, type_named
from godocent.features.docs.relations.index import Reading
from godocent.features.docs.relations.scope import Home, Scope
from godocent.features.docs.relations.stubs import StubImporter
from godocent.features.docs.symbols import deprecation_of
from godocent.golang.modules import paths
from godocent.golang.types.answers import UNKNOWN, YES
from godocent.golang.types.bound import Named, Pointer, Signature, Slice, actual
from godocent.golang.types.expressions import type_of
from godocent.golang.types.identity import identical
from godocent.golang.types.members import method_set
from godocent.golang.types.packages import Package, Symbol
from godocent.golang.types.relations import is_interface
from godocent.project.indexing import can_change
from godocent.project.loader import Session, is_internal

NARROWING_METHODS = 3
_KINDS = ("func", "var", "const", "method")


class Candidate(NamedTuple):
    package: int
    name: str


class Match(NamedTuple):
    symbol: Symbol
    pointer: bool


class Query:
    """With `hidden`, it also gives what the project cannot name: unexported and internal types."""

    def __init__(
        self,
        session: Session,
        reading: Reading,
        scope: Scope,
        subject: Symbol,
        *,
        hidden: bool = False,
    ) -> None:
        self.undecided: set[str] = set()  # Types that rest on a package that cannot be read.
        self._session = session
        self._reading = reading
        self._scope = scope
        self._subject = subject
        self._type = actual(type_named(subject))
        self._hidden = hidden
        self._stubs = StubImporter(self._imported)
        self._packages: dict[int, Package] = {}

    def candidates(self) -> list[Candidate]:
        """Return the types that may implement the subject, the nearest first."""
        if not is_interface(self._type):
            return []
        declaring: dict[str, set[Candidate]] = {
            f"has {method_key(each.decl)}": set()
            for each in method_set(self._type).methods.values()
        }
        for key, package, fact in self._reading.facts(declaring, TypeFact, self._scope.homes):
            declaring[key].add(Candidate(package, fact.name))
        rarest = sorted(declaring.values(), key=len)[:NARROWING_METHODS]
        return self._ranked(set.intersection(*map(self._with_wholes, rarest)) if rarest else ())

    def implementations(self, candidates: Iterable[Candidate]) -> Iterator[Match]:
        for candidate in candidates:
            symbol = self._symbol(candidate)
            if symbol and not self._is_repeat(symbol) and not is_interface(type_named(symbol)):
                answer, pointer = self._fit(candidate, symbol, as_interface=False)
                if answer is YES:
                    yield Match(symbol, pointer)

    def interfaces(self) -> list[Match]:
        """Return the interfaces with methods that the subject implements, the nearest first."""
        of = self._type if isinstance(self._type, Pointer) or is_interface(self._type) else None
        own = {method_key(m.decl) for m in method_set(of or Pointer(self._type)).methods.values()}
        facts = self._reading.facts((f"needs {key}" for key in own), TypeFact, self._scope.homes)
        level = {Candidate(at, fact.name) for _, at, fact in facts if own.issuperset(fact.methods)}
        matches: dict[Candidate, Match] = {}
        seen = set(level)
        while level:  # An interface with no method of its own is found through one that it embeds.
            for candidate in level:
                symbol = self._symbol(candidate)
                if symbol and is_interface(type_named(symbol)):
                    answer, pointer = self._fit(candidate, symbol, as_interface=True)
                    if answer is YES:
                        matches[candidate] = Match(symbol, pointer)
            level = self._wholes(level & matches.keys(), "part") - seen
            seen |= level
        ranked = (matches[each] for each in self._ranked(matches))
        return [each for each in ranked if not self._is_repeat(each.symbol)]

    def uses(self, role: str) -> list[Related]:
        """Return what "gives" or "takes" the subject, the nearest first."""
        base = self._type.elem if isinstance(self._type, Pointer) else self._type
        named = actual(base)
        root = named.symbol if isinstance(named, Named) else self._subject
        # The index files every instance of a generic type under that type.
        is_instance = isinstance(named, Named) and named.args and not self._subject.decl.type_params
        names = {f"{role} {name}": stars for name, stars in self._names(root.full_name).items()}
        found: dict[Candidate, UseFact] = {}
        for key, package, fact in self._reading.facts(names, UseFact, self._scope.homes):
            home = self._scope.homes[package]
            if names[key] + fact.pointer > 1 or not self._can_name(home, fact.name):
                continue
            if not (is_instance or fact.inferred) or self._really(role, home, fact.name):
                found[Candidate(package, fact.name)] = fact
        homes = self._scope.homes
        distances = {at: self._scope.distance(homes[at], root.package) for at, _ in found}

        def rank(each: Candidate) -> tuple[object, ...]:
            (tier, *rest), fact = distances[each.package], found[each]
            is_method = fact.kind == "method"
            return tier, fact.deprecated, is_method, rest, _KINDS.index(fact.kind), each.name

        return [_related_use(homes[each.package], found[each]) for each in sorted(found, key=rank)]

    def _names(self, symbol: str) -> dict[str, int]:
        """Return a type's name and its aliases, each with the number of pointers that it adds."""
        names, level = {symbol: 0}, [symbol]
        while level:
            keys, level = [f"alias {each}" for each in level], []
            for key, package, fact in self._reading.facts(keys, TypeFact, self._scope.homes):
                if (name := self._full_name(Candidate(package, fact.name))) not in names:
                    names[name] = names[key.removeprefix("alias ")] + fact.pointer
                    level.append(name)
        return names

    def _really(self, role: str, home: Home, name: str) -> bool:
        found = lookup.find_exactly(self._session, self._session.load(home.source), name)
        if found is None:
            return False
        types = [type_of(found.symbol)]
        if found.symbol.decl.kind in ("func", "method"):
            signature = actual(types[0])
            assert isinstance(signature, Signature)
            variables = signature.results if role == "gives" else signature.params
            types = [actual(each.type) for each in variables]
            types = [t.elem if role == "takes" and isinstance(t, Slice) else t for t in types]
        wanted = self._type, Pointer(self._type)
        is_generic = self._subject.decl.type_params
        return bool(is_generic) or any(identical(one, other) for one in types for other in wanted)

    def _with_wholes(self, types: set[Candidate]) -> set[Candidate]:
        found, level = set(types), types
        while level := self._wholes(level, "part", "field") - found:
            found |= level
        return found

    def _wholes(self, parts: Iterable[Candidate], *kinds: str) -> set[Candidate]:
        """Return the types that embed one of some types, or are defined as one."""
        keys = [f"{kind} {self._full_name(each)}" for each in parts for kind in kinds]
        facts = self._reading.facts(keys, TypeFact, self._scope.homes)
        return {Candidate(package, fact.name) for _, package, fact in facts}

    def _ranked(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        homes, near = self._scope.homes, self._subject.package
        named = [each for each in candidates if self._can_name(homes[each.package], each.name)]
        distances = {at: self._scope.distance(homes[at], near) for at in {c.package for c in named}}
        return sorted(named, key=lambda each: (distances[each.package], each.name))

    def _can_name(self, home: Home, name: str) -> bool:
        origin, path = home.source.module.origin, home.source.import_path
        if self._hidden or origin.main or path == "builtin":
            return True
        is_open = not is_internal(path) or (
            is_internal(self._subject.package.path)
            and origin.module == self._subject.package.origin.module
        )
        return is_open and all(map(is_exported, name.split(".")))

    def _is_repeat(self, symbol: Symbol) -> bool:
        """Tell the subject itself, and an alias of a type that is listed under its own name."""
        meant = actual(type_named(symbol))
        if symbol.full_name == self._subject.full_name:
            return True
        if not symbol.decl.alias or not isinstance(meant, Named) or meant.args:
            return False
        home = self._scope.by_path.get(meant.symbol.package.path)
        return home is not None and self._can_name(home, meant.symbol.name)

    def _fit(self, candidate: Candidate, symbol: Symbol, *, as_interface: bool) -> Fit:
        def judge(other: Symbol) -> Fit:
            return fit(self._subject, other) if as_interface else fit(other, self._subject)

        self._session.budget.check()
        found = judge(symbol)
        if found.answer is UNKNOWN:  # A stub has no constants, which an array's length may need.
            home = self._scope.homes[candidate.package]
            if whole := self._session.load(home.source).lookup(candidate.name):
                found = judge(whole)
        if found.answer is UNKNOWN:
            self.undecided.add(symbol.full_name)
        return found

    def _symbol(self, candidate: Candidate) -> Symbol | None:
        symbol = self._package(self._scope.homes[candidate.package]).lookup(candidate.name)
        return symbol if symbol and symbol.decl.kind == "type" else None

    def _package(self, home: Home) -> Package:
        """Return a stub; but the source itself if it may have changed since it was indexed."""
        if can_change(home.source.module):
            return self._session.load(home.source)
        if home.number not in self._packages:
            stub = self._reading.stub(home.number)
            self._packages[home.number] = self._stubs.load(home.source, home.name, stub)
        return self._packages[home.number]

    def _imported(self, importer: Package, path: str) -> Package | None:
        home = self._scope.by_path.get(path)
        # The standard library has its own copies of the modules that it imports.
        if home is None or (importer.origin.module == STD != home.source.module.origin.module):
            return self._session.imported(importer, path)
        return self._package(home)

    def _full_name(self, candidate: Candidate) -> str:
        return f"{self._scope.homes[candidate.package].source.import_path}.{candidate.name}"


def related_type(match: Match) -> Related:
    symbol = match.symbol
    return Related(
        package=symbol.package.path,
        package_name=symbol.package.name,
        name=symbol.name,
        kind="type",
        signature=one_line(symbol),
        location=Location(symbol.file.path, symbol.decl.position),
        pointer=match.pointer,
        generic=bool(symbol.decl.type_params),
        deprecated=bool(deprecation_of(symbol)),
    )


def _related_use(home: Home, fact: UseFact) -> Related:
    source = home.source
    path = source.module.tree.path(paths.join(source.folder, fact.file))
    return Related(
        package=source.import_path,
        package_name=home.name,
        name=fact.name,
        kind=fact.kind,
        signature=fact.signature,
        location=Location(path, fact.position),
        generic=fact.generic,
        deprecated=fact.deprecated,
    )
