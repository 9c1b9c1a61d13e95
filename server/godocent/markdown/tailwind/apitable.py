"""The rows of an `<ApiTable>`, read from the JavaScript that lists them.

No JavaScript runs. Literals are read as data, and `map` or `flatMap` over a literal list is
unrolled by substitution, within a fixed number of steps. A name that the table does not define
stays in the row as a placeholder: `bg-${name}` over imported colors reads `bg-<color>`.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from godocent.golang.syntax.lexical import compiled
from godocent.markdown.jsx import COMMENT, STRING, Scanner, unescape

T = TypeVar("T")
Node = tuple[Any, ...]  # A kind, then its parts.
Names = dict[str, Any]

TOKEN = compiled(rf"//.*|{COMMENT}|({STRING}|[\w$]+|\.\.\.|=>|\S)")
LITERAL_PAIR = compiled(rf"\[\s*({STRING})\s*,\s*\w*({STRING})\s*,?\s*\]")
CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
MAX_STEPS = 200_000
MAX_CELL_CHARS = 4000


class _Unreadable(Exception):
    pass


class _Unknown(NamedTuple):
    name: str


class _Template(NamedTuple):
    """An arrow function: a body with holes."""

    parameters: list[Node]
    constants: list[tuple[Node, Node]]
    body: Node
    names: Names


def table_rows(expression: str) -> list[tuple[str, str]]:
    """Return (name, meaning) pairs. Of a table too clever to unroll, those written out in full."""
    with suppress(_Unreadable, RecursionError):
        rows = _Expander().value(_Parser(expression).expression(), {})
        if type(rows) is list:
            pairs = (row for row in rows if type(row) is list and len(row) > 1)
            return [(_text(row[0]), _text(row[1])) for row in pairs]
    written = LITERAL_PAIR.findall(expression)
    return [(unescape(a[1:-1]), unescape(b[1:-1])) for a, b in written if "${" not in a + b]


class _Parser:
    def __init__(self, source: str) -> None:
        self._tokens = [token for token in reversed(TOKEN.findall(source)) if token]

    def _next(self) -> str:
        if not self._tokens:
            raise _Unreadable
        token: str = self._tokens.pop()
        return token

    def _take(self, token: str) -> bool:
        return self._tokens[-1:] == [token] and bool(self._next())

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise _Unreadable

    def _until(self, closer: str, item: Callable[[], T]) -> list[T]:
        items = []
        while not self._take(closer):
            items.append(item())
            if not self._take(","):
                self._expect(closer)
                break
        return items

    def expression(self) -> Node:
        if self._take("..."):
            return ("spread", self.expression())
        node = self._operand()
        while True:
            if self._take("."):
                method = self._next()
                self._expect("(")
                node = ("method", node, method, self._until(")", self.expression))
            elif self._take("("):
                node = ("call", node, self._until(")", self.expression))
            elif self._take("?"):
                chosen = self.expression()
                self._expect(":")
                return ("choice", node, chosen, self.expression())
            else:
                return node

    def _operand(self) -> Node:
        token = self._next()
        if token == "[":
            return ("list", self._until("]", self.expression))
        if token == "{":
            return ("object", self._until("}", self._property))
        if token == "(":
            inside = self._until(")", self.expression)
            return self._arrow(inside) if self._take("=>") or not inside else inside[0]
        if len(token) > 1 and token[0] in "\"'`":
            return ("text", _pieces(token))
        if self._tokens and self._tokens[-1].startswith("`"):  # A tag, such as dedent`...`.
            return self._operand()
        return self._arrow([("name", token)]) if self._take("=>") else ("name", token)

    def _property(self) -> tuple[str, Node]:
        key = self._next().strip("\"'")
        return key, self.expression() if self._take(":") else ("name", key)

    def _arrow(self, parameters: list[Node]) -> Node:
        if not self._take("{"):
            return ("arrow", parameters, [], self.expression())
        constants = []
        while self._take("const") or self._take("let"):
            pattern = self._operand()
            self._expect("=")
            constants.append((pattern, self.expression()))
            self._take(";")
        self._expect("return")
        body = self.expression()
        self._take(";")
        self._expect("}")
        return ("arrow", parameters, constants, body)


def _pieces(literal: str) -> list[str | Node]:
    """Split a string literal into text and the holes of a template."""
    text, at = literal[1:-1], 0
    pieces: list[str | Node] = []
    while literal[0] == "`" and (hole := text.find("${", at)) >= 0:
        end = Scanner(text).expression_end(hole + 1)
        if end is None:
            raise _Unreadable
        pieces += (unescape(text[at:hole]), _Parser(text[hole + 2 : end - 1]).expression())
        at = end
    return [*pieces, unescape(text[at:])]


class _Expander:
    def __init__(self) -> None:
        self._steps = 0

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise _Unreadable

    def value(self, node: Node, names: Names) -> Any:
        self._spend(1)
        match node:
            case ("text", pieces):
                parts = [p if isinstance(p, str) else self.value(p, names) for p in pieces]
                return self._join(parts, "")
            case ("name", name):
                return names.get(name, CONSTANTS.get(name, _Unknown(name)))
            case ("list", items):
                groups = [
                    self.value(item[1], names) if item[0] == "spread" else [self.value(item, names)]
                    for item in items
                ]
                return self._flatten(groups)
            case ("object", properties):
                return {key: self.value(value, names) for key, value in properties}
            case ("choice", test, chosen, other):
                return self.value(chosen if self.value(test, names) else other, names)
            case ("arrow", parameters, constants, body):
                return _Template(parameters, constants, body, names)
            case ("call", callee, arguments):
                values = [self.value(argument, names) for argument in arguments]
                return self._fill(self.value(callee, names), values)
            case ("method", receiver, method, arguments):
                values = [self.value(argument, names) for argument in arguments]
                return self._method(self.value(receiver, names), method, values)
        raise _Unreadable

    def _method(self, receiver: Any, method: str, arguments: list[Any]) -> Any:
        match method, receiver, arguments:
            case "entries", _Unknown("Object"), [dict(entries)]:
                return [list(entry) for entry in entries.items()]
            case "entries", _Unknown("Object"), [_Unknown(name)]:
                return [[_Unknown(name.removesuffix("s")), _Unknown("value")]]
            case (("map" | "flatMap"), list(items), [template]):
                filled = [self._fill(template, [item]) for item in items]
                return filled if method == "map" else self._flatten(filled)
            case "join", list(items), [str(separator)]:
                return self._join(items, separator)
            case "concat", str(), _:
                return self._join([receiver, *arguments], "")
        raise _Unreadable

    def _fill(self, template: Any, arguments: list[Any]) -> Any:
        if not isinstance(template, _Template):
            raise _Unreadable
        names = dict(template.names)
        self._spend(len(names))
        self._bind(("list", template.parameters), arguments, names)
        for pattern, node in template.constants:
            self._bind(pattern, self.value(node, names), names)
        return self.value(template.body, names)

    def _bind(self, pattern: Node, value: Any, names: Names) -> None:
        self._spend(1)
        match pattern, value:
            case ("name", name), _:
                names[name] = value
            case ("list", patterns), list():
                for number, inner in enumerate(patterns):
                    self._bind(inner, value[number] if number < len(value) else None, names)
            case ("object", properties), dict():
                for key, inner in properties:
                    self._bind(inner, value.get(key), names)
            case _:
                raise _Unreadable

    def _flatten(self, groups: list[Any]) -> list[Any]:
        self._spend(sum(len(group) for group in groups if type(group) is list))
        return [item for group in groups for item in (group if type(group) is list else [group])]

    def _join(self, parts: list[Any], separator: str) -> str:
        texts = [_text(part) for part in parts]
        size = sum(len(text) + len(separator) for text in texts)
        if size > MAX_CELL_CHARS:
            raise _Unreadable
        self._spend(len(texts) + size // 20)
        return separator.join(texts)


def _text(value: Any) -> str:
    if isinstance(value, _Unknown):
        return value.name if value.name.isdigit() else f"<{value.name}>"
    if not isinstance(value, str):
        raise _Unreadable
    return value
