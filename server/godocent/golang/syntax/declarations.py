"""Reads the top-level declarations of a span of Go source."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace
from tree_sitter import Node

from godocent.base.model.declarations import (
    Decl,
    Group,
    Initializer,
    PointerTo,
    Position,
    Receiver,
    SpanDecls,
    TypeExpr,
    TypeName,
)
from godocent.golang.syntax.fragment import Fragment, names_of, parameters
from godocent.golang.syntax.lexical import decode
from godocent.golang.syntax.outline import declaration_starts, without_bodies
from godocent.golang.syntax.parser import operands
from godocent.golang.syntax.repair import MAX_PARSED_BYTES, closed, without_tables

BRIEF_VALUE_BYTES = 160
MAX_VALUE_BYTES = 4000
FUNCTIONS = ("function_declaration", "method_declaration")
_ELIDED_BODIES = {"literal_value": "{ /* … */ }", "block": "{ /* … */ }"}
_ELIDED_DATA = _ELIDED_BODIES | {
    "argument_list": "( /* … */ )",
    "raw_string_literal": "`…`",
    "interpreted_string_literal": '"…"',
}


def read_piece(source: bytes, line: int = 0) -> SpanDecls:
    """Read a run of declarations that starts at `line`. A syntax error costs at most its own."""
    source = without_tables(without_bodies(source))
    if len(source) > MAX_PARSED_BYTES:
        return SpanDecls((), sound=False)
    fragment = Fragment(source, line=line)
    if not _hides_declarations(fragment.root):
        return SpanDecls(tuple(_groups(fragment)))
    groups: list[Group] = []
    sound = True
    for start, end in pairwise([*declaration_starts(source), len(source)]):
        fragment = _salvage(source[start:end], line)
        sound = sound and not _hides_declarations(fragment.root)
        is_guess = not source.startswith(fragment.source, start)
        groups += (_damaged(each) if is_guess else each for each in _groups(fragment))
        line += source.count(b"\n", start, end)
    return SpanDecls(tuple(groups), sound)


def read_group(fragment: Fragment, node: Node, doc: str = "", comment: str = "") -> Group:
    """Read one func, type, const or var declaration."""
    if node.type in FUNCTIONS:
        return Group(tuple(_function(fragment, node, doc)))
    holder = next((each for each in node.named_children if each.type == "var_spec_list"), node)
    grouped = any(child.type == "(" for child in holder.children[:3])
    specs = list(fragment.commented(holder))
    if not grouped:
        specs = [(spec, doc, comment) for spec, _, _ in specs]
    if node.type == "type_declaration":
        decls = [decl for spec in specs for decl in _type(fragment, *spec)]
    else:
        decls = list(_values(fragment, specs))
    return Group(tuple(decls), doc if grouped else "")


def read_receiver(fragment: Fragment, method: Node) -> Receiver | None:
    declared = operands(method.child_by_field_name("receiver"))
    if not declared:
        return None
    written = fragment.type_expr(declared[0].child_by_field_name("type"))
    base = written.elem if isinstance(written, PointerTo) else written
    if not isinstance(base, TypeName):
        return None
    params = tuple(arg.name if isinstance(arg, TypeName) else "_" for arg in base.args)
    return Receiver(base.name, base is not written, params, fragment.text(declared[0]))


def _hides_declarations(root: Node) -> bool:
    """Tell a real error from the newline that the grammar misses in `const (a = 1; b = 2)`."""
    return root.has_error and any(_has_error_node(child) for child in root.children)


def _has_error_node(node: Node) -> bool:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.is_error or (node.is_missing and node.type in ("}", ")")):
            return True
        pending += [child for child in node.children if child.has_error]
    return False


def _salvage(source: bytes, line: int) -> Fragment:
    """Parse one declaration; of a function with a broken body, keep the signature."""
    fragment = Fragment(source, line=line)
    if not fragment.root.has_error:
        return fragment
    keyword = (b"\n" + source).find(b"\nfunc")
    ends = [source.find(brace, max(keyword, 0)) for brace in (b"{\n", b"{\r\n", b" {")]
    attempts = [source[:end] for end in ends if keyword >= 0 and end >= 0]
    for attempt in [*attempts, closed(source)]:
        repaired = Fragment(attempt, line=line)
        if not repaired.root.has_error:
            return repaired
    return fragment


def _groups(fragment: Fragment) -> Iterator[Group]:
    for node, doc, comment in fragment.commented(fragment.root):
        if node.type in (*FUNCTIONS, "type_declaration", "const_declaration", "var_declaration"):
            group = read_group(fragment, node, doc, comment)
            if group.decls:
                yield _damaged(group) if _is_half_typed(node) else group


def _is_half_typed(declaration: Node) -> bool:
    if declaration.type not in FUNCTIONS:
        return declaration.has_error and _has_error_node(declaration)
    parts = map(declaration.child_by_field_name, ("receiver", "parameters", "result"))
    return any(
        each.has_error or len({bool(names) for names, _ in parameters(operands(each))}) > 1
        for each in parts
        if each and (each.has_error or each.type == "parameter_list")
    ) or any(each.is_error for each in declaration.children)


def _damaged(group: Group) -> Group:
    return replace(group, decls=tuple(replace(each, damaged=True) for each in group.decls))


def _function(fragment: Fragment, node: Node, doc: str) -> Iterator[Decl]:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    receiver = read_receiver(fragment, node)
    if name is None or (receiver is None and node.type == "method_declaration"):
        return
    last = node.child_by_field_name("result") or node.child_by_field_name("parameters")
    end = last.end_byte if last else body.start_byte if body else node.end_byte
    yield Decl(
        fragment.text(name),
        "method" if receiver else "func",
        fragment.position(name),
        fragment.excerpt(node.start_byte, end),
        doc,
        type=fragment.signature(node),
        type_params=fragment.type_params(node),
        receiver=receiver,
    )


def _type(fragment: Fragment, spec: Node, doc: str, comment: str) -> Iterator[Decl]:
    name, written = spec.child_by_field_name("name"), spec.child_by_field_name("type")
    if name is None or written is None:
        return
    has_body = written.type in ("struct_type", "interface_type")
    end = (written.children[0] if has_body else written).end_byte
    yield Decl(
        fragment.text(name),
        "type",
        fragment.position(name),
        "type " + fragment.excerpt(name.start_byte, end),
        doc,
        comment,
        fragment.type_expr(written),
        fragment.type_params(spec),
        alias=spec.type == "type_alias",
    )


def _values(fragment: Fragment, specs: list[tuple[Node, str, str]]) -> Iterator[Decl]:
    expr: TypeExpr | None = None
    text = ""
    values: list[tuple[str, Position]] = []
    for iota, (spec, doc, comment) in enumerate(specs):
        constant = spec.type == "const_spec"
        if not constant and spec.type != "var_spec":
            continue
        given = operands(spec.child_by_field_name("value"))
        if given or not constant:
            written = spec.child_by_field_name("type")
            expr = fragment.type_expr(written) if written else None
            text = fragment.excerpt(written.start_byte, written.end_byte) if written else ""
            values = [(_value_text(fragment, v, constant), fragment.position(v)) for v in given]
        names = names_of(spec)
        for index, name in enumerate(names):
            value = None
            if len(values) == 1 < len(names):
                value = Initializer(*values[0], index)
            elif index < len(values):
                value = Initializer(*values[index], iota=iota, repeated=not given)
            yield Decl(
                fragment.text(name),
                "const" if constant else "var",
                fragment.position(name),
                text,
                doc,
                comment,
                expr,
                value=value,
            )


def _value_text(fragment: Fragment, node: Node, constant: bool) -> str:
    size = node.end_byte - node.start_byte
    if size <= (MAX_VALUE_BYTES if constant else BRIEF_VALUE_BYTES):
        return fragment.text(node)
    if constant:
        return ""
    text = _elide(fragment, node, _ELIDED_BODIES)
    return text if len(text) <= MAX_VALUE_BYTES else _elide(fragment, node, _ELIDED_DATA)


def _elide(fragment: Fragment, node: Node, replacements: dict[str, str]) -> str:
    parts = []
    reached = node.start_byte
    pending = [node]
    while pending:
        inner = pending.pop()
        if inner.type not in replacements:
            pending += reversed(inner.named_children)
        elif inner.end_byte - inner.start_byte > 2:
            parts += [decode(fragment.source[reached : inner.start_byte]), replacements[inner.type]]
            reached = inner.end_byte
    return "".join(parts) + decode(fragment.source[reached : node.end_byte])
