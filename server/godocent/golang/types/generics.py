"""Function signatures, and the type arguments that a use of a generic one implies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from godocent.base.model.declarations import FuncOf
from godocent.golang.types import basics
from godocent.golang.types.answers import NO, UNKNOWN
from godocent.golang.types.binding import ParamScope, bind, bind_signature, core, with_type_params
from godocent.golang.types.bound import (
    Basic,
    Lazy,
    MaybeType,
    Named,
    Signature,
    Slice,
    TypeParam,
    actual,
    common_type,
    default_type,
)
from godocent.golang.types.packages import Symbol
from godocent.golang.types.type_sets import type_set
from godocent.golang.types.unification import Unifier, Unsolved

MAX_DEPTH = 8  # Rounds in which one constraint's solution may serve another.


class Opened(NamedTuple):
    """A generic function whose type arguments are being inferred."""

    function: Symbol
    args: list[MaybeType]  # Those that were written out, and then an `Unsolved` for each other.
    signature: Signature


def signature_of(function: Symbol, given: Sequence[MaybeType] = ()) -> Signature | None:
    """Return the signature of a function or method, with the type arguments given so far."""
    decl = function.decl
    if not isinstance(decl.type, FuncOf):
        return None
    signature = bind_signature(decl.type, with_type_params(function.scope, decl.type_params, given))
    if len(given) < len(decl.type_params):
        signature.generic, signature.given = function, tuple(given)
    return signature


def parameter_types(signature: Signature, count: int, spread: bool = False) -> list[MaybeType]:
    """Return the type that each of a call's arguments is given as; fewer if there are too many."""
    types = [each.type for each in signature.params]
    if not signature.variadic:
        return types
    if spread:
        return [*types[:-1], Slice(types[-1])]
    return types[:-1] + types[-1:] * (count - len(types) + 1)


def instantiate(signature: Signature, args: Sequence[MaybeType], spread: bool) -> Signature:
    """Apply a generic function to arguments. Inference runs only if its outcome is needed."""
    function = signature.generic
    if function is None:
        return signature

    @cache
    def solve() -> list[MaybeType]:
        inference = Inference()
        wanted = parameter_types(inference.open(signature), len(args), spread)
        inference.solve(zip(wanted, map(inference.opened_value, args), strict=False))
        return inference.functions[0].args

    def solved(index: int) -> MaybeType:
        return solve()[index]

    rest = range(len(signature.given), len(function.decl.type_params))
    found = signature_of(function, [*signature.given, *(Lazy(partial(solved, i)) for i in rest)])
    return found or signature


class Inference:
    """Open each generic function of one call or assignment, then solve once."""

    def __init__(self) -> None:
        self.functions: list[Opened] = []
        self.clash: int | None = None  # The first pair that no type arguments can make fit.
        self.is_certain = True  # False if an unknown type might have told more.
        self._unifier = Unifier()
        self._params: list[Unsolved] = []

    def open(self, signature: Signature) -> Signature:
        """Return the signature in terms of type arguments that `solve` fills in."""
        function = signature.generic
        if function is None or not isinstance(function.decl.type, FuncOf):
            return signature
        declared = function.decl.type_params
        params = [Unsolved(each.name, self._unifier) for each in declared]
        args: list[MaybeType] = [*signature.given, *params[len(signature.given) :]]
        scope = ParamScope(function.scope, {p.name: a for p, a in zip(declared, args, strict=True)})
        for param, each in zip(params, declared, strict=True):
            param.constraint = bind(each.type, scope)
        for param, given in zip(params, signature.given, strict=False):
            param.solution = given  # Its constraint may tell the others.
            self.is_certain &= actual(given) is not None
        self._params += params
        self.functions.append(Opened(function, args, bind_signature(function.decl.type, scope)))
        return self.functions[-1].signature

    def opened_value(self, of: MaybeType) -> MaybeType:
        found = actual(of)
        return self.open(found) if isinstance(found, Signature) else found

    def solve(self, pairs: Iterable[tuple[MaybeType, MaybeType]]) -> None:
        """Each pair is the type of a place and that of the value which it is given."""
        constants: list[tuple[int, MaybeType, Basic]] = []
        for index, (wanted, value) in enumerate(list(pairs)):
            given = actual(value)
            if isinstance(given, Basic) and given.untyped:
                constants += [(index, wanted, given)] * (given.name != "nil")
                continue
            answer = self._unifier.as_assignment(wanted, given)
            self.is_certain &= answer is not UNKNOWN
            if answer is NO and self.clash is None:
                self.clash = index
        self._apply_constraints()
        if self.is_certain:
            self._apply_defaults(constants)
        for param in self._params:
            if param.is_doubtful and not isinstance(actual(param), Named | Basic | TypeParam):
                param.solution = None

    def _apply_constraints(self) -> None:
        for _ in range(MAX_DEPTH):
            before = self._unsolved()
            if not before:
                return
            for param in self._params:
                self._apply_constraint(param)
            if self._unsolved() == before:
                return
        self.is_certain = False

    def _apply_constraint(self, param: Unsolved) -> None:
        """A constraint that is not met is left for the check of the finished arguments."""
        allowed, solution = type_set(param.constraint), actual(param)
        terms = allowed.terms if allowed else None
        answers = [UNKNOWN] * (allowed is None)
        if solution is None:
            if terms and len(terms) == 1 and not terms[0].tilde:  # As P in [T any, P *T].
                answers.append(self._unifier.loosely(param, terms[0].type))
        else:
            if terms:
                first = terms[0].type
                shape = first if len(terms) == 1 else core(TypeParam("", 0, param.constraint))
                if shape is not None:
                    answers.append(self._unifier.loosely(solution, shape))
            answers.append(self._unifier.methods(param.constraint, solution))
        self.is_certain &= UNKNOWN not in answers

    def _apply_defaults(self, constants: list[tuple[int, MaybeType, Basic]]) -> None:
        kinds: dict[Unsolved, list[MaybeType]] = {}
        for index, wanted, given in constants:
            param = self._unifier.own(wanted)
            if param and param.solution is None:
                others = kinds.setdefault(param, [])
                if others and not basics.same_family(
                    basics.basic_name(actual(others[0])), given.name
                ):
                    self.clash = index if self.clash is None else self.clash
                else:
                    others.append(given)
        for param, operands in kinds.items():
            param.solution = default_type(common_type(operands))

    def _unsolved(self) -> int:
        return sum(actual(each) is None for each in self._params)
