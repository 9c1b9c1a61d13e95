"""Function signatures, and the type arguments that a call of a generic one implies."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial

from godocent.base.model.declarations import FuncOf
from godocent.golang.types.binding import (
    ParamScope,
    bind,
    bind_signature,
    core,
    same_declaration,
    type_terms,
    underlying,
    with_type_params,
)
from godocent.golang.types.bound import (
    Array,
    Chan,
    Interface,
    Lazy,
    Map,
    MaybeType,
    Named,
    Pointer,
    Signature,
    Slice,
    Struct,
    Type,
    TypeParam,
    actual,
    common_type,
    default_type,
    is_untyped,
)
from godocent.golang.types.members import all_members, find_member
from godocent.golang.types.packages import Symbol

MAX_DEPTH = 8
_Container = Pointer | Slice | Array | Chan


def signature_of(function: Symbol, given: Sequence[MaybeType] = ()) -> Signature | None:
    """Return the signature of a function or method, with the type arguments given so far."""
    decl = function.decl
    if not isinstance(decl.type, FuncOf):
        return None
    signature = bind_signature(decl.type, with_type_params(function.scope, decl.type_params, given))
    if len(given) < len(decl.type_params):
        signature.generic, signature.given = function, tuple(given)
    return signature


def instantiate(signature: Signature, args: Sequence[MaybeType], spread: bool) -> Signature:
    """Apply a generic function to arguments. Inference runs only if its outcome is needed."""
    if signature.generic is None:
        return signature
    inference = _Inference(signature.generic, signature.given, args, spread)
    written = signature.generic.decl.type
    assert isinstance(written, FuncOf)
    return bind_signature(written, inference.result_scope)


class _Inference:
    def __init__(
        self, function: Symbol, given: Sequence[MaybeType], args: Sequence[MaybeType], spread: bool
    ) -> None:
        self.function = function
        self.args = args
        self.spread = spread
        self.params = function.decl.type_params
        self.pattern_scope = with_type_params(function.scope, self.params, ())
        assert isinstance(self.pattern_scope, ParamScope)
        self.unknowns = {id(each): name for name, each in self.pattern_scope.types.items()}
        self.found: dict[str, MaybeType] = {
            param.name: arg for param, arg in zip(self.params, given, strict=False)
        }
        self.fixed = set(self.found)
        self.result_scope = ParamScope(
            function.scope, {p.name: Lazy(partial(self._solved, p.name)) for p in self.params}
        )

    def _solved(self, name: str) -> MaybeType:
        if name in self.fixed or name in self._solution:
            return self.found[name]
        # In [T any, P *T], nothing but its constraint says what P is.
        constraint = next(param.type for param in self.params if param.name == name)
        terms = list(type_terms(bind(constraint, self.result_scope)))
        return terms[0].type if len(terms) == 1 and not terms[0].tilde else None

    @cached_property
    def _solution(self) -> dict[str, MaybeType]:
        constants: dict[str, list[MaybeType]] = {}
        for pattern, arg in self._pairs():
            name = self.unknowns.get(id(actual(pattern)))
            if actual(arg) is not None and not is_untyped(arg):
                self._unify(pattern, arg, 0)
            elif name:
                constants.setdefault(name, []).append(arg)
        self._apply_constraints()
        for name, operands in constants.items():
            if name not in self.found and (fallback := default_type(common_type(operands))):
                self.found[name] = fallback
        return self.found

    def _pairs(self) -> list[tuple[MaybeType, MaybeType]]:
        written = self.function.decl.type
        assert isinstance(written, FuncOf)
        patterns = [bind(param.type, self.pattern_scope) for param in written.params]
        if written.variadic and self.spread:
            patterns[-1] = Slice(patterns[-1])
        elif written.variadic:
            patterns += patterns[-1:] * (len(self.args) - len(patterns))
        return list(zip(patterns, self.args, strict=False))

    def _apply_constraints(self) -> None:
        applied: set[str] = set()
        while pending := [p for p in self.params if p.name in self.found and p.name not in applied]:
            if len(self.found) == len(self.params):
                return
            for param in pending:
                applied.add(param.name)
                constraint, arg = bind(param.type, self.pattern_scope), self.found[param.name]
                terms = list(type_terms(constraint))
                if len(terms) == 1:
                    self._unify(terms[0].type, core(arg) if terms[0].tilde else arg, 0)
                self._unify_methods(constraint, arg, 0)

    def _unify(self, pattern_type: MaybeType, arg_type: MaybeType, depth: int) -> None:
        pattern, arg = actual(pattern_type), actual(arg_type)
        if pattern is None or arg is None or depth > MAX_DEPTH:
            return
        if name := self.unknowns.get(id(pattern)):
            self._record(name, arg)
            return
        depth += 1
        if isinstance(pattern, Named):
            if not pattern.args:
                return
            if isinstance(arg, Named) and same_declaration(pattern.symbol, arg.symbol):
                for inner, given in zip(pattern.args, arg.args, strict=False):
                    self._unify(inner, given, depth)
                return
            pattern = underlying(pattern)
        if isinstance(pattern, Interface):
            self._unify_methods(pattern, arg, depth)
        else:
            for inner, given in _parts(pattern, core(arg)):
                self._unify(inner, given, depth)

    def _unify_methods(self, interface: MaybeType, arg: MaybeType, depth: int) -> None:
        if not isinstance(underlying(interface), Interface):
            return
        for wanted, _, _ in all_members(interface, None).found:
            if len(self.found) == len(self.params):
                return
            method = find_member(arg, wanted.decl.name, wanted.package.path)
            if method and method.decl.kind == "method":
                self._unify(signature_of(wanted), signature_of(method), depth + 1)

    def _record(self, name: str, arg: Type) -> None:
        earlier = actual(self.found.get(name))
        # Of a named type and a type literal that fit each other, Go infers the named one.
        refines = isinstance(arg, Named) and not isinstance(earlier, Named | TypeParam | Interface)
        if name not in self.fixed and (earlier is None or refines):
            self.found[name] = arg


def _parts(pattern: Type | None, arg: Type | None) -> list[tuple[MaybeType, MaybeType]]:
    """Pair up the components of two types of the same shape."""
    if type(pattern) is not type(arg):
        return []
    if isinstance(pattern, _Container) and isinstance(arg, _Container):
        return [(pattern.elem, arg.elem)]
    match pattern, arg:
        case Map(), Map():
            return [(pattern.key, arg.key), (pattern.elem, arg.elem)]
        case Signature(), Signature() if arg.generic is None:
            pairs = zip(pattern.params + pattern.results, arg.params + arg.results, strict=False)
            return [(one.type, other.type) for one, other in pairs]
        case Struct(), Struct():
            fields = zip(pattern.fields, arg.fields, strict=False)
            return [(bind(a.type, pattern.scope), bind(b.type, arg.scope)) for a, b in fields]
    return []
