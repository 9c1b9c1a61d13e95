"""The views of a target, as a tool's JSON and as terminal text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import msgspec

from godocent.base.model.docs import PackageDoc, SymbolDoc
from godocent.base.model.history import History
from godocent.base.model.views import Brief, Related, Relations, Signatures, Source, Viewed
from godocent.render import results, terminal
from godocent.render.history import history_result, show_history
from godocent.render.terminal import INDENT, Screen

SHOWN_RELATIONS = 12
TITLES = {
    "implementations": "Implemented by",
    "implements": "Implements",
    "producers": "Given by",
    "consumers": "Taken by",
}


class RelatedResult(results.Result, kw_only=True):
    symbol: str
    signature: str = ""
    pointer: bool = False
    generic: bool = False
    deprecated: bool = False


def view_result(viewed: Viewed) -> dict[str, Any]:
    """Return the keys of one answer of `get_docs`."""
    answer: object
    more: dict[str, object] = {}
    match viewed:
        case PackageDoc() | SymbolDoc():
            answer = results.brief_result(viewed)
        case History():
            answer = history_result(viewed)
        case Brief(doc, examples, structs):
            answer = results.doc_result(doc)
            more = {"exampleCount": examples, "structs": [each.declaration for each in structs]}
        case Signatures(doc, entries):
            answer, more = _head(doc), {"signatures": [each.signature for each in entries]}
        case Source(doc, code):
            answer, more = _head(doc), {"source": code}
        case Relations():
            answer = _head(viewed.doc, *viewed.gaps, partial=viewed.partial)
            more = {name: [*map(_related, found)] for name, found in lists(viewed)}
    return dict(msgspec.to_builtins(answer) | msgspec.to_builtins(more))


def show_view(screen: Screen, viewed: Viewed, *, everything: bool = False) -> None:
    match viewed:
        case PackageDoc() | SymbolDoc():
            terminal.show_doc(screen, viewed, everything=everything)
        case History():
            show_history(screen, viewed)
        case Brief(doc, examples, structs):
            terminal.show_description(screen, doc)
            for each in structs:
                screen.go(each.declaration)
            if examples:
                noun = "1 example" if examples == 1 else f"{examples} examples"
                screen.line((f"{noun}: {screen.option('view', 'full')}", "dim"))
        case Signatures(doc, entries):
            terminal.show_title(screen, doc)
            for entry in entries:
                screen.go(entry.signature + " // deprecated" * entry.deprecated)
        case Source(doc, code):
            terminal.show_title(screen, doc)
            screen.go(code)
            terminal.show_location(screen, doc)
        case Relations():
            _show_relations(screen, viewed, None if everything else SHOWN_RELATIONS)


def lists(relations: Relations) -> Iterator[tuple[str, tuple[Related, ...]]]:
    return ((name, getattr(relations, name)) for name in TITLES)


def remarks(related: Related) -> list[str]:
    marks = {"generic": related.generic, "deprecated": related.deprecated}
    return [mark for mark, applies in marks.items() if applies]


def _show_relations(screen: Screen, relations: Relations, limit: int | None) -> None:
    terminal.show_title(screen, relations.doc)
    screen.go(relations.doc.declaration.partition(" {")[0])
    for gap in relations.gaps:
        screen.line((gap, "yellow"))
    for name, found in lists(relations):
        if found:
            screen.heading(f"{TITLES[name]} ({len(found)})")
        for each in found[:limit]:
            rest = each.signature.partition(each.name.rpartition(".")[2] + "(")[2]
            call = f"({rest}" if rest and each.kind in ("func", "method") else ""
            marks = "".join(f"  {mark}" for mark in remarks(each))
            screen.line(
                f"{INDENT}{'*' * each.pointer}{each.symbol}", (call, "dim"), (marks, "yellow")
            )
        terminal.show_more(screen, len(found) - len(found[:limit]), INDENT)
    if not any(found for _, found in lists(relations)):
        screen.line("No related type, function or value was found.")


def _head(doc: PackageDoc | SymbolDoc, *notes: str, partial: bool = False) -> dict[str, object]:
    fields = results.described(doc.origin)
    fields |= {"notes": (*fields["notes"], *notes), "partial": fields["partial"] or partial}
    head: dict[str, object] = msgspec.to_builtins(results.Described(**fields))
    if isinstance(doc, PackageDoc):
        return head | {"importPath": doc.path}
    return head | {"symbol": f"{doc.package}.{doc.name}", "location": results.place(doc.location)}


def _related(each: Related) -> RelatedResult:
    return RelatedResult(
        symbol=each.symbol,
        signature="" if each.kind == "type" else each.signature,
        pointer=each.pointer,
        generic=each.generic,
        deprecated=each.deprecated,
    )
