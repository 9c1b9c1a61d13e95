"""Calls and conversions."""

from __future__ import annotations

from tree_sitter import Node

from godocent.golang.syntax.parser import operands
from godocent.golang.types import basics
from godocent.golang.types.answers import NO, UNKNOWN
from godocent.golang.types.basics import basic_name
from godocent.golang.types.binding import core, underlying
from godocent.golang.types.bound import (
    MaybeType,
    Signature,
    Tuple,
    Type,
    actual,
    default_type,
    is_untyped,
)
from godocent.golang.types.constants import is_constant
from godocent.golang.types.expressions import Operand, builtin_name
from godocent.golang.types.generics import Inference, parameter_types
from godocent.golang.types.packages import Symbol
from godocent.golang.types.relations import convertible, is_interface
from godocent.golang.types.rules import indexing, written
from godocent.golang.types.rules.builtins import builtin
from godocent.golang.types.rules.judge import GIVEN, WANTED, Judge, counted, named_in
from godocent.golang.types.rules.values import (
    Place,
    Value,
    constant_fits,
    is_solved,
    misplaced,
    put,
    values_of,
)
from godocent.golang.types.type_sets import shapes


def call(judge: Judge, node: Node) -> None:
    field = node.child_by_field_name
    function, explicit = field("function"), field("type_arguments")
    if function is None:
        return
    if explicit:
        indexing.indexed(judge, explicit, function, operands(explicit))
    callee = judge.checker.callee(node)
    _call(judge, node, function, callee, operands(field("arguments")))


def conversion_or_call(judge: Judge, node: Node) -> None:
    """The grammar reads f[T](x) as a conversion, and so it does *f[T](x) and <-chan T(x)."""
    target, argument = node.child_by_field_name("type"), node.child_by_field_name("operand")
    while target and target.type == "pointer_type":
        target = next(iter(operands(target)), None)
    if target and argument and judge.fragment.raw(target)[:2] != b"<-":
        _call(judge, node, target, judge.checker.evaluate(target), [argument])


def _call(judge: Judge, node: Node, function: Node, callee: Operand, arguments: list[Node]) -> None:
    is_indexed = node.child_by_field_name("type_arguments") is not None
    if callee.is_type:
        if is_indexed or written.is_usable(judge, function):
            _conversion(judge, node, callee.type, arguments)
        else:
            judge.checker.invalidate(node)
        return
    if name := builtin_name(callee.entity):
        builtin(judge, node, name, arguments)
        return
    of = actual(callee.type) if is_indexed else judge.value(function, may_be_generic=True)
    signature = core(of)
    if isinstance(signature, Signature):
        symbol = callee.entity if isinstance(callee.entity, Symbol) else None
        _Call(judge, node, symbol, arguments).against(signature)
        return
    if of is not None and judge.fails(NO if shapes(of) else UNKNOWN, function):
        _not_callable(judge, function, callee, of)


def _not_callable(judge: Judge, function: Node, callee: Operand, of: Type) -> None:
    entity, shown = callee.entity, judge.show(of)
    kinds = {"field": "a field of type ", "var": "a variable of type ", "const": "a constant: "}
    kind = kinds.get(entity.decl.kind, "") if isinstance(entity, Symbol) else ""
    message = f"{judge.quote(function)} cannot be called: it is {kind}{shown}"
    judge.fault(function, message, "a function", shown, [*judge.sources(function), *named_in(of)])


def _conversion(judge: Judge, node: Node, target: MaybeType, arguments: list[Node]) -> None:
    if len(arguments) != 1 or arguments[0].type == "variadic_argument":
        message = f"A conversion to {judge.show(target)} takes exactly 1 value"
        where = arguments[-1] if arguments else node
        judge.fault(where, message, "1 value", counted(len(arguments), "value"), named_in(target))
        return
    argument = arguments[0]
    given = judge.value(argument, may_be_generic=True)
    if given is None:
        return
    numeric = [basic_name(each) in basics.NUMBERS for each in shapes(target) or (actual(target),)]
    is_number = basic_name(underlying(given)) in basics.NUMBERS
    if is_number and all(numeric) and is_constant(judge.checker, argument) is not NO:
        is_fine = constant_fits(judge, argument, target)
    elif judge.fails(convertible(given, target), argument):
        message = f"{judge.quote(argument)} is {GIVEN}, which cannot be converted to {WANTED}"
        is_fine = not judge.mismatch(argument, message, target, given)
    else:
        final = default_type(given) if is_interface(target) else target
        is_fine = not is_untyped(given) or constant_fits(judge, argument, final)
    if not is_fine:
        judge.checker.invalidate(node)


class _Call:
    def __init__(
        self, judge: Judge, node: Node, symbol: Symbol | None, arguments: list[Node]
    ) -> None:
        self._judge = judge
        self._node = node
        self._symbol = symbol
        self._arguments = arguments
        self._spread = bool(arguments) and arguments[-1].type == "variadic_argument"

    def against(self, signature: Signature) -> None:
        judge = self._judge
        values = values_of(judge, self._arguments)
        if values is None:
            return
        is_generic = signature.generic is not None
        if not self._count_fits(signature, values):
            is_fine = False
        elif is_generic:
            is_fine = self._inferred(signature, values)
        else:
            self._put(signature, values)
            is_fine = True
        if is_generic and not is_fine:
            judge.checker.invalidate(self._node)

    def _inferred(self, signature: Signature, values: list[Value]) -> bool:
        judge, inference, faults = self._judge, Inference(), len(self._judge.faults)
        opened = inference.open(signature)
        given = [each._replace(type=actual(inference.opened_value(each.type))) for each in values]
        wanted = parameter_types(opened, len(values), self._spread)
        inference.solve(zip(wanted, (each.type for each in given), strict=False))
        if (index := inference.clash) is not None:
            misplaced(judge, given[index], self._place(wanted[index], index))
        elif is_solved(judge, inference, self._node):
            self._put(opened, given)
        return len(judge.faults) == faults

    def _put(self, signature: Signature, values: list[Value]) -> None:
        wanted = parameter_types(signature, len(values), self._spread)
        for index, (value, of) in enumerate(zip(values, wanted, strict=False)):
            put(self._judge, value, self._place(of, index))

    def _place(self, of: MaybeType, index: int) -> Place:
        return Place(of, lambda: f"Argument {index + 1} of {self._name()}", self._symbol)

    def _count_fits(self, signature: Signature, values: list[Value]) -> bool:
        judge, count = self._judge, len(signature.params)
        is_open, closer = signature.variadic and not self._spread, None
        if self._spread and not signature.variadic:
            message = f"{self._name()} is not variadic, so it takes no ..."
            where = self._arguments[-1]
        elif self._spread and values[-1].result:
            message, where = "Several results cannot be spread with ...", self._arguments[-1]
        elif len(values) == count or (is_open and len(values) >= count - 1):
            judge.judged += 1
            return True
        else:
            takes = "at least " * is_open + counted(count - is_open, "argument")
            message = f"{self._name()} takes {takes}, but is given {len(values) or 'none'}"
            if len(values) > count:
                where = values[count].node
            else:
                closer = (self._node.child_by_field_name("arguments") or self._node).children[-1]
                where = values[-1].node if values else closer
        wanted = judge.show(Signature(signature.params, (), signature.variadic))
        wanted = wanted.removeprefix("func")
        given = judge.show(Tuple(tuple(each.type for each in values)))
        suspects = [self._symbol, *judge.sources(self._node)]
        if values and values[0].result:
            suspects += judge.sources(values[0].node)
        message = f"{message}: wanted {wanted}, given {given}"
        judge.fault(where, message, wanted, given, suspects, closer)
        return False

    def _name(self) -> str:
        field = self._node.child_by_field_name
        function = field("function") or field("type") or self._node
        quoted = self._judge.quote(function)
        return self._symbol.name if self._symbol and quoted.endswith("…") else quoted
