"""Whether two types are the same."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from godocent.base.model.declarations import Decl, is_exported
from godocent.golang.syntax.literals import literal_value
from godocent.golang.types import type_sets
from godocent.golang.types.answers import NO, UNKNOWN, YES, Answer, every, known, some
from godocent.golang.types.basics import same_basic
from godocent.golang.types.binding import bind, same_declaration, underlying
from godocent.golang.types.bound import (
    Array,
    Basic,
    Chan,
    Interface,
    Map,
    MaybeType,
    Named,
    Pointer,
    Signature,
    Slice,
    Struct,
    Term,
    Tuple,
    Type,
    TypeParam,
    actual,
)
from godocent.golang.types.members import method_set, method_signature

# Aliases and unnamed interfaces can make a type endless.
MAX_DEPTH = 40
MAX_STEPS = 20_000

SameNamed = Callable[[Named, Named], Answer]


def identical(one: MaybeType, other: MaybeType, same_named: SameNamed | None = None) -> Answer:
    """Compare two types. `same_named` decides for two declarations, as of two versions."""
    left, right = actual(one), actual(other)
    if left is None or right is None:
        return UNKNOWN
    if left is right and same_named is None:
        return YES
    return Identity(same_named).known_types(left, right)


def array_length(array: Array) -> int | None:
    if array.length.isdigit() and array.length[0] != "0":
        return int(array.length)
    from godocent.golang.types.constants import expression_value  # Its types may hold arrays.

    value = None if array.length == "..." else expression_value(array.length, array.scope)
    return None if value is None or isinstance(value, bytes | bool) else int(value)


class Identity:
    """The one comparison of two types' structure. Inference and the API comparison extend it."""

    def __init__(self, same_named: SameNamed | None = None, *, tags: bool = True) -> None:
        self._same_named = same_named
        self._tags = tags
        self._depth = self._steps = 0

    def compare(self, one: MaybeType, other: MaybeType) -> Answer:
        left, right = actual(one), actual(other)
        if left is None or right is None:
            return UNKNOWN
        return self.deeper(lambda: self.known_types(left, right))

    def deeper(self, step: Callable[[], Answer]) -> Answer:
        self._steps = self._steps + 1 if self._depth else 0
        if self._depth > MAX_DEPTH or self._steps > MAX_STEPS:
            return UNKNOWN
        self._depth += 1
        try:
            return step()
        finally:
            self._depth -= 1

    def pairs(self, ones: Iterable[MaybeType], others: Iterable[MaybeType]) -> Answer:
        return every(map(self.compare, ones, others))

    def known_types(self, one: Type, other: Type) -> Answer:
        if type(one) is not type(other):
            # The package unsafe declares its Pointer, but that is a basic type.
            named, basic = (one, other) if isinstance(one, Named) else (other, one)
            is_unsafe = isinstance(named, Named) and named.symbol.package.path == "unsafe"
            return self.compare(underlying(named), basic) if is_unsafe else NO
        match one, other:
            case Named(), Named():
                if (same := self.declarations(one, other)) is not YES:
                    return same
                return self.pairs(one.args, other.args) if _alike(one.args, other.args) else UNKNOWN
            case Basic(), Basic():
                return known(same_basic(one.name, other.name) and one.untyped == other.untyped)
            case Pointer(left) | Slice(left), Pointer(right) | Slice(right):
                return self.compare(left, right)
            case Signature(), Signature():
                return self._signatures(one, other)
            case Map(), Map():
                return self.pairs((one.key, one.elem), (other.key, other.elem))
            case TypeParam(), TypeParam():
                return self.type_params(one, other)
            case Chan(), Chan():
                return (
                    self.compare(one.elem, other.elem) if one.direction == other.direction else NO
                )
            case Array(), Array():
                return every((self.compare(one.elem, other.elem), _same_length(one, other)))
            case Struct(), Struct():
                return self._structs(one, other)
            case Interface(), Interface():
                return self._interfaces(one, other)
            case Tuple(), Tuple():
                return self.pairs(one.types, other.types) if _alike(one.types, other.types) else NO
        return UNKNOWN

    def declarations(self, one: Named, other: Named) -> Answer:
        """Compare two named types apart from their type arguments."""
        if self._same_named:
            return self._same_named(one, other)
        return known(same_declaration(one.symbol, other.symbol))

    def type_params(self, one: TypeParam, other: TypeParam) -> Answer:
        return YES if one is other else UNKNOWN if "_" in (one.name, other.name) else NO

    def counterpart(self, package_path: str) -> str:
        """Return the path that a package of the first type has on the side of the second."""
        return package_path

    def _signatures(self, one: Signature, other: Signature) -> Answer:
        if not (
            one.variadic == other.variadic
            and _alike(one.params, other.params)
            and _alike(one.results, other.results)
        ):
            return NO
        ones, others = one.params + one.results, other.params + other.results
        return self.pairs((each.type for each in ones), (each.type for each in others))

    def _structs(self, one: Struct, other: Struct) -> Answer:
        if not _alike(one.fields, other.fields):
            return NO
        at_home = self.counterpart(one.scope.file.package.path) == other.scope.file.package.path
        for left, right in zip(one.fields, other.fields, strict=True):
            if left.name != right.name or left.embedded != right.embedded:
                return NO
            if not (at_home or is_exported(left.name)):
                return NO
            if self._tags and left.tag != right.tag and _tag(left) != _tag(right):
                return NO
        return self.pairs(
            (bind(each.type, one.scope) for each in one.fields),
            (bind(each.type, other.scope) for each in other.fields),
        )

    def _interfaces(self, one: Interface, other: Interface) -> Answer:
        left, right = method_set(one), method_set(other)
        sets = type_sets.type_set(one), type_sets.type_set(other)
        if not (left.complete and right.complete) or sets[0] is None or sets[1] is None:
            return UNKNOWN
        methods = {
            (name, package and self.counterpart(package)): method
            for (name, package), method in left.methods.items()
        }
        if methods.keys() != right.methods.keys() or sets[0].comparable != sets[1].comparable:
            return NO
        signatures = self.pairs(
            map(method_signature, methods.values()),
            (method_signature(right.methods[key]) for key in methods),
        )
        return every((signatures, self._terms(sets[0].terms, sets[1].terms)))

    def _terms(self, ones: tuple[Term, ...] | None, others: tuple[Term, ...] | None) -> Answer:
        if ones is None or others is None or not _alike(ones, others):
            return known(ones is others)
        return every(
            some(self.compare(one.type, each.type) for each in others if each.tilde == one.tilde)
            for one in ones
        )


def _alike(ones: tuple[object, ...], others: tuple[object, ...]) -> bool:
    return len(ones) == len(others)


def _same_length(one: Array, other: Array) -> Answer:
    lengths = array_length(one), array_length(other)
    if None not in lengths:
        return known(lengths[0] == lengths[1])
    is_same_text = one.length == other.length != "..." and one.scope is other.scope
    return YES if is_same_text else UNKNOWN


def _tag(field: Decl) -> object:
    kind = "raw_string_literal" if field.tag.startswith("`") else "interpreted_string_literal"
    return literal_value(kind, field.tag)
