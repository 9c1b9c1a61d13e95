"""Solves for type parameters by making two types the same, with Go's rules for what is close."""

from __future__ import annotations

from godocent.golang.types.answers import NO, UNKNOWN, YES, Answer, every
from godocent.golang.types.binding import core, underlying
from godocent.golang.types.bound import (
    Chan,
    Interface,
    Lazy,
    MaybeType,
    Named,
    Type,
    TypeParam,
    actual,
)
from godocent.golang.types.identity import Identity, identical
from godocent.golang.types.members import method_set, method_signature, select
from godocent.golang.types.type_sets import shapes as shapes_of


class Unsolved(Lazy):
    """A type parameter under inference. To all other code it is its solution so far, or unknown."""

    __slots__ = ("constraint", "is_doubtful", "name", "solution", "solver")

    def __init__(self, name: str, solver: Unifier) -> None:
        self.name = name
        self.solver = solver
        self.constraint: MaybeType = None
        self.solution: MaybeType = None
        self.is_doubtful = False  # True if it met an unknown type, which may have been the better.

    def force(self) -> Type | None:
        return actual(self.solution)


class Unifier(Identity):
    def __init__(self) -> None:
        super().__init__()
        self._exact_parts = True

    def as_assignment(self, one: MaybeType, other: MaybeType) -> Answer:
        """Unify loosely on the outside, and exactly within."""
        self._exact_parts = True
        return self._unify(one, other, exact=False)

    def loosely(self, one: MaybeType, other: MaybeType) -> Answer:
        self._exact_parts = False
        return self._unify(one, other, exact=False)

    def methods(self, interface: MaybeType, other: MaybeType) -> Answer:
        """Unify an interface's methods with another type's."""
        wanted = method_set(interface)
        answers = [YES if wanted.complete else UNKNOWN]
        before, self._exact_parts = self._exact_parts, True
        for method in wanted.methods.values():
            member, certain, _ = select(other, method.decl.name, method.package.path)
            if member is None or member.symbol.decl.kind != "method":
                answers.append(NO if certain else UNKNOWN)
            else:
                own = method_signature(member.symbol)
                answers.append(self.compare(method_signature(method), own))
        self._exact_parts = before
        return every(answers)

    def own(self, of: MaybeType) -> Unsolved | None:
        """Return the parameter that a type is, past those that were made one with it."""
        found = None
        while isinstance(of, Unsolved) and of.solver is self:
            found, of = of, of.solution
        return found

    def compare(self, one: MaybeType, other: MaybeType) -> Answer:
        return self._unify(one, other, self._exact_parts)

    def _unify(self, one: MaybeType, other: MaybeType, exact: bool) -> Answer:
        if param := self.own(one):
            return self._solve(param, other, exact)
        if param := self.own(other):
            return self._solve(param, one, exact)
        left, right = actual(one), actual(other)
        if left is None or right is None:
            return UNKNOWN
        if left is right:
            return YES
        return self.deeper(lambda: self._structures(left, right, exact))

    def _structures(self, one: Type, other: Type, exact: bool) -> Answer:
        shapes = underlying(one), underlying(other)
        if not exact:
            if shapes[0] is None or shapes[1] is None:
                return UNKNOWN
            if isinstance(shapes[0], Interface) or isinstance(shapes[1], Interface):
                return self.methods(*_smaller_interface_first(one, other))
        if isinstance(one, TypeParam) or isinstance(other, TypeParam):
            param, rest = (one, other) if isinstance(one, TypeParam) else (other, one)
            if shape := core(param):
                return self._unify(shape, rest, exact=False)
            return self.known_types(one, other) if shapes_of(param) else UNKNOWN
        if isinstance(one, Named) and isinstance(other, Named):
            if (same := self.declarations(one, other)) is not YES:
                return same
            pairs = zip(one.args, other.args, strict=False)
            return every([self._unify(left, right, exact) for left, right in pairs])
        if exact or shapes[0] is None or shapes[1] is None:
            return self.known_types(one, other)
        if isinstance(shapes[0], Chan) and isinstance(shapes[1], Chan):
            return self.compare(shapes[0].elem, shapes[1].elem)
        return self.known_types(shapes[0], shapes[1])

    def _solve(self, param: Unsolved, other: MaybeType, exact: bool) -> Answer:
        if twin := self.own(other):
            if param.solution is not None and twin.solution is not None and twin is not param:
                return self._unify(param.solution, twin.solution, exact)
            if twin is not param:
                empty, full = (param, twin) if param.solution is None else (twin, param)
                empty.solution = full
            return YES
        found, earlier = actual(other), actual(param.solution)
        if found is None:
            param.is_doubtful |= not exact
            return UNKNOWN
        if earlier is None:
            param.solution = found
            return YES
        answer = self._unify(earlier, found, exact)
        if answer is NO or exact:
            return answer
        interfaces = [isinstance(underlying(each), Interface) for each in (earlier, found)]
        if any(interfaces) and not all(interfaces):
            return NO if answer else UNKNOWN
        if all(interfaces) and isinstance(earlier, Named) and isinstance(found, Named):
            return UNKNOWN if earlier.args else identical(earlier, found)
        # Of two types that fit each other, Go takes the named one, or the one-way channel.
        is_directed = isinstance(found, Chan) and found.direction != "both"
        if not isinstance(earlier, Named) and (isinstance(found, Named) or is_directed):
            param.solution = found
        return answer


def _smaller_interface_first(one: Type, other: Type) -> list[Type]:
    def size(of: Type) -> float:
        is_interface = isinstance(underlying(of), Interface)
        return len(method_set(of).methods) if is_interface else float("inf")

    return sorted((one, other), key=size)
