"""Signature help: the innermost call that is open at the cursor."""

from __future__ import annotations

from tree_sitter import Node

from godocent.base.model.editing import CallHelp
from godocent.features.docs.lookup import Found
from godocent.features.docs.symbols import parsed_doc
from godocent.features.editor.at_cursor import subject_of
from godocent.golang.syntax.cursor import fragment_before, node_at, span_at
from godocent.golang.syntax.repair import open_brackets, unfinished_token
from godocent.golang.types.binding import core
from godocent.golang.types.bound import Signature, Variable
from godocent.golang.types.expressions import Checker, type_of
from godocent.golang.types.packages import File, Predeclared
from godocent.golang.types.printing import type_text
from godocent.project.loader import Session


def call_help(session: Session, file: File, offset: int) -> CallHelp | None:
    source, span = file.source, span_at(file.outline.spans, offset)
    offset -= len(unfinished_token(source[span.start : offset]))
    last = source[max(span.start, offset - 200) : offset].rstrip()[-1:]
    needs_operand = last in b"(,.[{:&*+-/%<>=!|^"
    fragment = fragment_before(source, span, offset, b"_" if needs_operand else b"")
    checker = Checker(fragment, file)
    for bracket in reversed(open_brackets(source[fragment.offset : offset])):
        token = node_at(fragment, fragment.offset + bracket.offset)
        holder = token.parent if token else None
        if holder is None or holder.type == "block":
            return None  # Inside a function literal, the call around it is out of sight.
        if bracket.bracket == b"(" and (callee := _callee(holder)):
            return _describe(session, checker, callee, bracket.commas)
    return None


def _callee(holder: Node) -> Node | None:
    if holder.type == "type_conversion_expression":
        return holder.child_by_field_name("type")
    call = holder.parent if holder.type == "argument_list" else None
    return call.child_by_field_name("function") if call else None


def _describe(session: Session, checker: Checker, callee: Node, argument: int) -> CallHelp | None:
    operand = checker.evaluate(callee)
    subject = subject_of(operand.entity, checker.outer.file)
    symbol = subject.symbol if isinstance(subject, Found) else None
    is_builtin = isinstance(operand.entity, Predeclared)
    signature = core(type_of(symbol) if symbol and is_builtin else operand.type)
    if operand.is_type or not isinstance(signature, Signature):
        return None
    viewer = checker.viewer

    def written(variable: Variable, variadic: bool = False) -> str:
        return (
            f"{variable.name} {'...' * variadic}{type_text(variable.type, viewer) or '…'}".lstrip()
        )

    label = (symbol.decl.name if symbol else "func") + "("
    places: list[tuple[int, int]] = []
    for index, param in enumerate(signature.params):
        label += ", " * bool(index)
        text = written(param, signature.variadic and index == len(signature.params) - 1)
        places.append((len(label), len(label) + len(text)))
        label += text
    results = ", ".join(map(written, signature.results))
    bare = len(signature.results) == 1 and not signature.results[0].name
    label += ")" + (f" {results}" if bare else f" ({results})" if results else "")
    active = min(argument, len(places) - 1) if signature.variadic else argument
    doc = parsed_doc(session, symbol.file, symbol.doc) if symbol else ()
    return CallHelp(label, tuple(places), active, doc)
