"""Whether a declared type implements a declared interface, as a value, a pointer or an instance."""

from __future__ import annotations

from typing import NamedTuple

from godocent.golang.types.answers import NO, YES, Answer, every
from godocent.golang.types.binding import ParamScope, bind, declared_type, with_type_params
from godocent.golang.types.bound import MaybeType, Pointer, TypeParam, actual
from godocent.golang.types.identity import Identity
from godocent.golang.types.members import find_member, method_set, method_signature
from godocent.golang.types.packages import Symbol
from godocent.golang.types.relations import implements, is_interface, satisfies


class Fit(NamedTuple):
    answer: Answer
    pointer: bool = False  # True if only a pointer to the type does.


def fit(declared: Symbol, interface: Symbol) -> Fit:
    """If either is generic, it is enough that some type arguments make it so."""
    of, wanted = type_named(declared), type_named(interface)
    allowed = YES
    if declared.decl.type_params or interface.decl.type_params:
        unifier = _Unifier(declared, interface)
        (of, allowed), (wanted, also) = map(unifier.solved, (declared, interface))
        allowed = every((allowed, also))
    if (answer := every((allowed, implements(of, wanted)))) is YES or is_interface(of):
        return Fit(answer)
    by_pointer = every((allowed, implements(Pointer(of), wanted)))
    return Fit(answer if by_pointer is NO else by_pointer, pointer=True)


def type_named(symbol: Symbol) -> MaybeType:
    return declared_type(symbol, symbol.scope)


class _Unifier(Identity):
    """Finds the type arguments under which two types' methods of the same name are alike."""

    def __init__(self, declared: Symbol, interface: Symbol) -> None:
        super().__init__()
        self._params = {each: _parameters(each) for each in (declared, interface)}
        self._open = {id(param) for params in self._params.values() for param in params}
        self._found: dict[int, MaybeType] = {}
        of, wanted = (declared_type(s, s.scope, self._params[s]) for s in (declared, interface))
        for method in method_set(wanted).methods.values():
            if own := find_member(of, method.decl.name, method.package.path):
                self.compare(method_signature(method), method_signature(own))

    def compare(self, one: MaybeType, other: MaybeType) -> Answer:
        one, other = self._resolved(one), self._resolved(other)
        for param, value in ((one, other), (other, one)):
            if id(param) in self._open and param is not value:
                self._found[id(param)] = value
                return YES
        return super().compare(one, other)

    def solved(self, symbol: Symbol) -> tuple[MaybeType, Answer]:
        """Return a type with the arguments found, and whether they meet its constraints."""
        params, args = symbol.decl.type_params, [*map(self._resolved, self._params[symbol])]
        scope = with_type_params(symbol.scope, params, args)
        allowed = every(
            satisfies(arg, bind(param.type, scope))
            for param, arg in zip(params, args, strict=True)
            if not isinstance(arg, TypeParam)
        )
        return declared_type(symbol, symbol.scope, args), allowed

    def _resolved(self, of: MaybeType) -> MaybeType:
        found = actual(of)
        while id(found) in self._found:
            found = actual(self._found[id(found)])
        return found


def _parameters(symbol: Symbol) -> list[MaybeType]:
    scope = with_type_params(symbol.scope, symbol.decl.type_params, ())
    types = scope.types if symbol.decl.type_params and isinstance(scope, ParamScope) else {}
    return [types[each.name] for each in symbol.decl.type_params]
