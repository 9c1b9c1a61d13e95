"""Completion, with each item's docs on resolve."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from lsprotocol import types

from godocent.base.budget import Budget
from godocent.base.model.editing import Completions, Cursor
from godocent.lsp.client import ITEM_FORMATS, PARAMETER_HINTS, Client
from godocent.lsp.documents import Document
from godocent.lsp.features import modfile
from godocent.lsp.server import DOWNLOAD_WAIT, Server
from godocent.render import hover

Kind = types.CompletionItemKind
_KINDS = {
    "func": Kind.Function,
    "method": Kind.Method,
    "type": Kind.Class,
    "struct": Kind.Struct,
    "interface": Kind.Interface,
    "const": Kind.Constant,
    "var": Kind.Variable,
    "field": Kind.Field,
    "typeparam": Kind.TypeParameter,
    "package": Kind.Module,
    "keyword": Kind.Keyword,
    "label": Kind.Reference,
}
_PARENTHESES = {"empty": "()", "open": "($0)"}
_ITEM = "text_document.completion.completion_item"
_STILL_TYPING = types.CompletionTriggerKind.TriggerForIncompleteCompletions


def register(server: Server) -> None:
    options = types.CompletionOptions(trigger_characters=[".", '"', "/"], resolve_provider=True)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    async def complete(params: types.CompletionParams) -> Any:
        document = server.document(params.text_document.uri)
        if document and document.is_module_file:
            return await modfile.complete(server, document, params.position)
        document = server.full_mode_document(params.text_document.uri)
        if document is None:
            return None
        at = document.cursor(params.position)
        work = partial(_complete, server, document, at, params.context)
        return await server.ask(work, DOWNLOAD_WAIT)

    @server.feature(types.COMPLETION_ITEM_RESOLVE)
    async def resolve(item: types.CompletionItem) -> types.CompletionItem:
        match item.data:
            case [int(serial), int(index)]:
                editor = server.library.editor
                if doc := await server.ask(
                    lambda b: editor.candidate_doc(serial, index, b), DOWNLOAD_WAIT
                ):
                    item.documentation = server.client.markup(
                        hover.prose(doc, server.library.settings.pkgsite_url), ITEM_FORMATS
                    )
        return item


def _complete(
    server: Server,
    document: Document,
    at: Cursor,
    context: types.CompletionContext | None,
    budget: Budget,
) -> types.CompletionList | None:
    found = server.library.editor.completions(at, budget)
    trigger = context.trigger_character if context else None
    if found is None or (trigger in ('"', "/") and not found.in_import):
        return None
    if found.finished and context and context.trigger_kind == _STILL_TYPING:
        return types.CompletionList(True, [])  # An open list would swallow the Enter.
    items = _items(server.client, document, found, document.range(found.start, at.offset))
    return types.CompletionList(found.partial, list(items))


def _items(
    client: Client, document: Document, found: Completions, word: types.Range
) -> Iterator[types.CompletionItem]:
    snippets = client.capability(f"{_ITEM}.snippet_support")
    shows_path = client.capability(f"{_ITEM}.label_details_support")
    imports = {path: [document.text_edit(edit)] for path, edit in found.imports.items()}
    for index, each in enumerate(found.candidates):
        item = types.CompletionItem(
            each.label,
            kind=_KINDS[each.kind],
            detail=each.detail or None,
            tags=[types.CompletionItemTag.Deprecated] if each.deprecated else None,
            sort_text=f"{each.rank:04}",
            # Editors put their own score of the letters before the server's order.
            preselect=each.rank == 0 or None,
            insert_text=each.label + each.suffix if each.suffix else None,
            # Editors disagree on where a path's word starts, but not on a name's.
            text_edit=types.TextEdit(word, each.label) if found.in_import else None,
            additional_text_edits=imports.get(each.import_path),
            data=[found.serial, index],
        )
        if each.import_path and shows_path:
            item.label_details = types.CompletionItemLabelDetails(description=each.import_path)
        if each.call and snippets:
            item.insert_text = each.label + _PARENTHESES[each.call]
            item.insert_text_format = types.InsertTextFormat.Snippet
            if each.call == "open" and client.is_vs_code:
                item.command = types.Command("", PARAMETER_HINTS)
        yield item
