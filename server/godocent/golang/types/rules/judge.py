"""What the rules share: reading an operand as a value, and telling a fault."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from tree_sitter import Node

from godocent.golang.syntax.parser import operands
from godocent.golang.types.answers import NO, UNKNOWN, Answer
from godocent.golang.types.bound import (
    Array,
    Basic,
    Chan,
    Map,
    MaybeType,
    Named,
    Pointer,
    Signature,
    Slice,
    Tuple,
    Type,
    actual,
)
from godocent.golang.types.expressions import INVALID, Checker, builtin_name, unwrapped
from godocent.golang.types.members import method_signature
from godocent.golang.types.packages import PackageName, Symbol
from godocent.golang.types.printing import type_text
from godocent.golang.types.relations import Shortfall, is_interface, missing_method

MAX_QUOTED = 48
MAX_TYPE_CHARS = 300
MAX_TRACED = 4  # Variables followed back to where a value came from.
# They stand in a message for the names of two types. No Go source has a NUL.
WANTED, GIVEN = "\0wanted", "\0given"
_CALLS = {"call_expression": "function", "type_conversion_expression": "type"}


class Sight(Protocol):
    """How far what was read can be relied on."""

    @property
    def is_excerpt(self) -> bool:
        """True for code whose surroundings, such as its function's results, are not shown."""

    def doubts(self, symbol: Symbol) -> bool: ...

    def lacks(self, of: MaybeType, method: str) -> bool: ...


class Fault(NamedTuple):
    node: Node
    message: str  # A sentence with no full stop.
    wanted: str
    given: str
    suspects: tuple[Symbol, ...]  # The declarations that decide it, the most telling first.
    closer: Node | None = None  # The ")" of a call that lacks arguments.


class Judge:
    def __init__(self, checker: Checker, sight: Sight) -> None:
        self.checker = checker
        self.fragment = checker.fragment
        self.sight = sight
        self.faults: list[Fault] = []
        self.judged = 0
        self.unjudged: list[Node] = []  # Where an unknown type kept a rule from deciding.

    def value(self, node: Node | None, *, may_be_generic: bool = False) -> Type | None:
        """Return the type of what must be one value; None if it is unknown or no such thing."""
        if node is None:
            return None
        operand = self.checker.evaluate(node)
        found, entity = actual(operand.type), operand.entity
        if operand.is_type:
            self.refuse(node, "is a type, not a value", "a value", "a type")
        elif isinstance(entity, PackageName) or (entity and builtin_name(entity)):
            what = "a package" if isinstance(entity, PackageName) else "a built-in function"
            if not self.sight.is_excerpt:  # There it may be a variable of the code around.
                self.refuse(node, f"is {what}, not a value", "a value", what)
        elif found is None:
            if operand is not INVALID:
                self.unjudged.append(node)
        elif isinstance(found, Tuple):
            count = counted(len(found.types), "value")
            self.refuse(node, f"gives {count}, but 1 is wanted", "1 value", self.show(found))
        elif isinstance(found, Signature) and found.generic and not may_be_generic:
            self.refuse(node, "is generic and needs type arguments here", "", self.show(found))
        else:
            return found
        return None

    def denoted(self, node: Node | None) -> Type | None:
        """Return the type that a node must stand for."""
        operand = self.checker.evaluate(node)
        if operand.is_type:
            return actual(operand.type)
        if node and (actual(operand.type) or isinstance(operand.entity, Symbol)):
            self.refuse(node, "is not a type", "a type", self.show(operand.type))
        return None

    def fails(self, answer: Answer, node: Node) -> bool:
        """Count an answer, and tell whether it is a certain no."""
        if answer is UNKNOWN:
            self.unjudged.append(node)
        else:
            self.judged += 1
        return answer is NO

    def refuse(self, node: Node, complaint: str, wanted: str = "", given: str = "") -> None:
        """Tell what is wrong with an operand, which then counts for nothing."""
        self.fault(node, f"{self.quote(node)} {complaint}", wanted, given, self.sources(node))
        self.checker.invalidate(node)

    def unfit(self, node: Node, given: MaybeType, need: str, wanted: str) -> None:
        """Tell that a value is not the kind of thing that something, as `need` says, takes."""
        message = f"{need} {wanted}, but {self.quote(node)} is {self.show(given)}"
        suspects = [*self.sources(node), *named_in(given)]
        self.fault(node, message, wanted, self.show(given), suspects)

    def mismatch(
        self,
        node: Node,
        message: str,
        wanted: MaybeType,
        given: MaybeType,
        suspects: Iterable[Symbol | None] = (),
    ) -> bool:
        """Tell that two types disagree; `message` has WANTED and GIVEN for their names.

        Returns False, and tells nothing, if the cause may merely be out of sight.
        """
        shortfall = missing_method(given, wanted) if is_interface(wanted) else None
        is_hidden = (
            shortfall is not None
            and shortfall.cause == "missing"
            and not self.sight.lacks(given, shortfall.wanted.decl.name)
        )
        if is_hidden or any(map(self.sight.doubts, (*named_in(wanted), *named_in(given)))):
            self.unjudged.append(node)
            return False
        shown = self.show(wanted), self.show(given)
        if shown[0] == shown[1]:
            shown = self.show(wanted, paths=True), self.show(given, paths=True)
        text = message.replace(WANTED, shown[0]).replace(GIVEN, shown[1])
        first: list[Symbol | None] = []
        if shortfall:
            text += f": {self._explained(shortfall, given)}"
            first = [shortfall.wanted, shortfall.found]
        others = [*self.sources(node), *named_in(wanted), *named_in(given)]
        self.fault(node, text, *shown, [*first, *suspects, *others])
        return True

    def fault(
        self,
        node: Node,
        message: str,
        wanted: str = "",
        given: str = "",
        suspects: Iterable[Symbol | None] = (),
        closer: Node | None = None,
    ) -> None:
        declared = tuple(each for each in suspects if each and not each.local)
        self.faults.append(Fault(node, message, wanted, given, declared, closer))

    def show(self, of: MaybeType, *, paths: bool = False) -> str:
        found = actual(of)
        if isinstance(found, Basic) and found.untyped:
            kind = found.name.rstrip("12468")
            return kind if kind == "nil" else f"untyped {kind}"
        if isinstance(found, Tuple):
            return f"({', '.join(map(self.show, found.types))})"
        text = type_text(of, self.checker.viewer, paths=paths, gap="…") or "…"
        return _shortened(" ".join(text.split()), MAX_TYPE_CHARS)

    def quote(self, node: Node) -> str:
        if node.type == "func_literal":
            return "the function literal"
        text = self.fragment.source[node.start_byte : node.end_byte][: MAX_QUOTED * 4]
        first, *more = text.decode(errors="replace").splitlines() or [""]
        return _shortened(first.rstrip() + "…" * bool(more), MAX_QUOTED)

    def sources(self, node: Node | None, depth: int = 0) -> list[Symbol]:
        """Return the declaration that a value comes from, past local variables."""
        if node is None or depth > MAX_TRACED:
            return []
        node = unwrapped(node)
        if part := _CALLS.get(node.type):
            return self.sources(node.child_by_field_name(part), depth)
        entity = self.checker.evaluate(node).entity
        if not isinstance(entity, Symbol):
            return self.sources(node.child_by_field_name("operand"), depth + 1)
        return self.sources(self._set_to(entity), depth + 1) if entity.local else [entity]

    def _set_to(self, variable: Symbol) -> Node | None:
        point = variable.decl.position.line - self.fragment.line, variable.decl.position.utf8
        name = self.fragment.root.descendant_for_point_range(point, point)
        names = self.fragment.parent(name) if name else None
        statement = self.fragment.parent(names) if names else None
        right = statement.child_by_field_name("right") if statement else None
        if name is None or right is None or name not in operands(names):
            return None
        values = operands(right) if right.type == "expression_list" else [right]
        return values[min(operands(names).index(name), len(values) - 1)] if values else None

    def _explained(self, shortfall: Shortfall, given: MaybeType) -> str:
        wanted, cause, found = shortfall
        name, needed = wanted.decl.name, self._method(wanted)
        if cause == "signature" and found:
            return f"its method is {self._method(found)}, and must be {needed}"
        if cause == "pointer":
            return f"its method {name} has a pointer receiver"
        if cause == "field":
            return f"its {name} is a field, not a method"
        pointer = actual(given)
        if isinstance(pointer, Pointer) and is_interface(pointer.elem):
            return "a pointer to an interface has no methods"
        return f"it lacks the method {needed}"

    def _method(self, method: Symbol) -> str:
        return method.decl.name + self.show(method_signature(method)).removeprefix("func")


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count > 1)}"


def named_in(of: MaybeType) -> Iterator[Symbol]:
    """Yield the named type that a type is, or holds."""
    found = actual(of)
    for _ in range(MAX_TRACED):
        if isinstance(found, Pointer | Slice | Array | Map | Chan):
            found = actual(found.elem)
    if isinstance(found, Named):
        yield found.symbol


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
