"""A parsed run of source, and the comments and types that are written in it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from godocent.base.model.declarations import (
    ArrayOf,
    ChanOf,
    Decl,
    Direction,
    FuncOf,
    InterfaceOf,
    MapOf,
    Param,
    PointerTo,
    Position,
    SliceOf,
    StructOf,
    Tilde,
    TypeExpr,
    TypeName,
    UnionOf,
    Unreadable,
)
from godocent.golang.syntax.lexical import comment_text, decode
from godocent.golang.syntax.parser import operands, parse

MAX_TYPE_DEPTH = 64
_INDENT = re.compile(rb"[ \t]*")
_TERMINATORS = ("\n", ";", "\0")


class Fragment:
    """Source that starts at a line start, at `offset` and `line` of its file."""

    def __init__(self, source: bytes, offset: int = 0, line: int = 0) -> None:
        self.source = source
        self.offset = offset
        self.line = line
        self.root = parse(source).root_node
        self._parents: dict[int, Node] = {}

    def parent(self, node: Node) -> Node | None:
        """As `node.parent`, which searches down from the root each time."""
        if node.id not in self._parents:
            above: Node | None = self.root
            while above and above.id != node.id and (below := above.child_with_descendant(node)):
                self._parents[below.id], above = above, below
        return self._parents.get(node.id)

    def walk(self, top: Node) -> list[Node]:
        """Return the named nodes from `top` down in source order, each after those inside it."""
        found, pending, parents = [], [top], self._parents
        while pending:
            node = pending.pop()
            found.append(node)
            if node.named_child_count:
                children = node.named_children
                for child in children:
                    parents[child.id] = node
                pending += children
        found.reverse()
        return found

    def raw(self, node: Node) -> bytes:
        return self.source[node.start_byte : node.end_byte]

    def text(self, node: Node) -> str:
        return decode(self.source[node.start_byte : node.end_byte])

    def excerpt(self, start: int, end: int) -> str:
        """Return text with its later lines moved left by the first line's indentation."""
        text = self.source[start:end].rstrip()
        if b"\n" in text:
            indent = _INDENT.match(self.source, self.source.rfind(b"\n", 0, start) + 1)
            margin = indent[0] if indent else b""
            text = b"\n".join(line.removeprefix(margin).rstrip() for line in text.split(b"\n"))
        return decode(text)

    def position(self, node: Node) -> Position:
        row, column = node.start_point
        before = self.source[node.start_byte - column : node.start_byte]
        units = column if before.isascii() else len(decode(before).encode("utf-16-le")) // 2
        return Position(self.line + row, column, units)

    def commented(self, parent: Node) -> Iterator[tuple[Node, str, str]]:
        """Yield each named child with the comment above it and the one after it."""
        held: tuple[Node, str] | None = None
        after: list[str] = []
        above: list[str] = []
        code_row = comment_row = -2
        for child in parent.children:
            kind = child.type
            if kind == "comment":
                row = child.start_point[0]
                if row == code_row:
                    after.append(self.text(child))
                    code_row = child.end_point[0]
                    continue
                if row > comment_row + 1:
                    above = []
                above.append(self.text(child))
                comment_row = child.end_point[0]
            elif child.is_named:
                if held:
                    yield *held, comment_text(after) if after else ""
                adjacent = above and child.start_point[0] == comment_row + 1
                held = child, comment_text(above) if adjacent else ""
                above, after = [], []
                code_row = child.end_point[0]
            elif kind not in _TERMINATORS:
                code_row = child.end_point[0] if held is None else -2
        if held:
            yield *held, comment_text(after) if after else ""

    def type_expr(self, node: Node | None, depth: int = 0) -> TypeExpr:
        if node is None or depth > MAX_TYPE_DEPTH:
            return Unreadable()
        kind = node.type
        if kind == "type_identifier":
            return TypeName(self.text(node))
        field = node.child_by_field_name
        depth += 1
        match kind:
            case "qualified_type":
                name, package = field("name"), field("package")
                if name and package:
                    return TypeName(self.text(name), self.text(package))
            case "pointer_type":
                return PointerTo(self._inner(node, depth))
            case "slice_type":
                return SliceOf(self.type_expr(field("element"), depth))
            case "array_type" | "implicit_length_array_type":
                length = field("length")
                elem = self.type_expr(field("element"), depth)
                return ArrayOf(elem, self.text(length) if length else "...")
            case "map_type":
                key = self.type_expr(field("key"), depth)
                return MapOf(key, self.type_expr(field("value"), depth))
            case "channel_type":
                return self._channel(node, depth)
            case "generic_type":
                base = self.type_expr(field("type"), depth)
                args = [self.type_expr(arg, depth) for arg in operands(field("type_arguments"))]
                if isinstance(base, TypeName):
                    return TypeName(base.name, base.qualifier, tuple(args))
            case "function_type":
                return self.signature(node, depth)
            case "struct_type":
                body = operands(node)
                return StructOf(tuple(self.fields(body[0], depth)) if body else ())
            case "interface_type":
                return self.interface(node, depth)
            case "parenthesized_type":
                return self._inner(node, depth)
            case "negated_type":
                return Tilde(self._inner(node, depth))
            case "type_elem" | "type_constraint":
                terms = tuple(self.type_expr(term, depth) for term in operands(node))
                return terms[0] if len(terms) == 1 else UnionOf(terms)
        return Unreadable()

    def signature(self, node: Node, depth: int = 0) -> FuncOf:
        """Read the parameters and results of a function, method, literal or function type."""
        declared = operands(node.child_by_field_name("parameters"))
        variadic = bool(declared) and declared[-1].type == "variadic_parameter_declaration"
        result = node.child_by_field_name("result")
        if result is None:
            results: tuple[Param, ...] = ()
        elif result.type == "parameter_list":
            results = self.params(operands(result), depth)
        else:
            results = (Param("", self.type_expr(result, depth)),)
        return FuncOf(self.params(declared, depth), results, variadic)

    def params(self, declarations: list[Node], depth: int = 0) -> tuple[Param, ...]:
        params = []
        for names, declaration in parameters(declarations):
            written = self.type_expr(declaration.child_by_field_name("type"), depth)
            params += [Param(name, written) for name in [*map(self.text, names)] or [""]]
        return tuple(params)

    def parameter_named(self, name: Node) -> Node | None:
        """Return the declaration that gives a parameter its type, if the node is its name."""
        holder = self.parent(name)
        if holder is None or not holder.type.endswith("parameter_declaration"):
            return None
        listed = parameters(operands(self.parent(holder)))
        return next((declaration for names, declaration in listed if name in names), None)

    def type_params(self, node: Node) -> tuple[Param, ...]:
        """Read the type parameters of a function, a method or a type."""
        if listed := node.child_by_field_name("type_parameters"):
            return self.params(operands(listed))
        name, rest = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        if node.type == "method_declaration" and name and rest:
            # The parser saw a method's type parameters as blanks.
            hidden = self.source[name.end_byte : rest.start_byte]
            if hidden.startswith(b"["):
                function = Fragment(b"func _" + hidden + b"()")
                return function.type_params(function.root.children[0])
        return ()

    def fields(self, body: Node, depth: int = 0) -> Iterator[Decl]:
        for node, doc, comment in self.commented(body):
            written = node.child_by_field_name("type")
            if node.type != "field_declaration" or written is None:
                continue
            expr = self.type_expr(written, depth)
            tag_node = node.child_by_field_name("tag")
            tag = self.text(tag_node) if tag_node else ""
            names = names_of(node)
            text = self.excerpt((written if names else node).start_byte, written.end_byte)
            for name in names:
                where = self.position(name)
                yield Decl(self.text(name), "field", where, text, doc, comment, expr, tag=tag)
            if not names and isinstance(expr, TypeName):
                base = written.child_by_field_name("type") or written
                where = self.position(base.child_by_field_name("name") or base)
                full = PointerTo(expr) if text.startswith("*") else expr
                yield Decl(
                    expr.name, "field", where, text, doc, comment, full, embedded=True, tag=tag
                )

    def interface(self, node: Node, depth: int = 0) -> InterfaceOf:
        methods, embeds, texts = [], [], []
        for element, doc, comment in self.commented(node):
            name = element.child_by_field_name("name")
            text = self.excerpt(element.start_byte, element.end_byte)
            if element.type == "method_elem" and name:
                where, signature = self.position(name), self.signature(element, depth)
                methods.append(
                    Decl(self.text(name), "method", where, text, doc, comment, signature)
                )
            else:
                embeds.append(self.type_expr(element, depth))
                texts.append(text)
        return InterfaceOf(tuple(methods), tuple(embeds), tuple(texts))

    def _inner(self, node: Node, depth: int) -> TypeExpr:
        return self.type_expr(next(iter(operands(node)), None), depth)

    def _channel(self, node: Node, depth: int) -> ChanOf:
        tokens = [child.type for child in node.children[:2]]
        direction: Direction = "both"
        if "<-" in tokens:
            direction = "receive" if tokens[0] == "<-" else "send"
        return ChanOf(self.type_expr(node.child_by_field_name("value"), depth), direction)


def names_of(node: Node) -> list[Node]:
    """Return the names that a spec, a field or a parameter declares."""
    return [name for name in node.children_by_field_name("name") if name.is_named]


def parameters(declarations: list[Node]) -> list[tuple[list[Node], Node]]:
    """Pair each declaration with its names. The grammar takes the first of many names for types."""
    found: list[tuple[list[Node], Node]] = []
    for declaration in reversed(declarations):
        names, written = names_of(declaration), declaration.child_by_field_name("type")
        if not names and found and found[-1][0] and written and written.type == "type_identifier":
            found[-1][0].insert(0, written)
        else:
            found.append((names, declaration))
    return found[::-1]
