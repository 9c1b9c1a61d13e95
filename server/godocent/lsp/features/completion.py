"""Completion, with each item's docs on resolve."""

from __future__ import annotations

from functools import partial
from typing import Any

from lsprotocol import types

from godocent.base.budget import Budget
from godocent.base.model.editing import Cursor
from godocent.lsp.documents import Document
from godocent.lsp.features import modfile
from godocent.lsp.server import DOWNLOAD_WAIT, Server, markdown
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
}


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
        trigger = params.context.trigger_character if params.context else None
        return await server.ask(partial(_complete, server, document, at, trigger), DOWNLOAD_WAIT)

    @server.feature(types.COMPLETION_ITEM_RESOLVE)
    async def resolve(item: types.CompletionItem) -> types.CompletionItem:
        match item.data:
            case [int(serial), int(index)]:
                editor = server.library.editor
                if doc := await server.ask(
                    lambda b: editor.candidate_doc(serial, index, b), DOWNLOAD_WAIT
                ):
                    item.documentation = markdown(
                        hover.prose(doc, server.library.settings.pkgsite_url)
                    )
        return item


def _complete(
    server: Server, document: Document, at: Cursor, trigger: str | None, budget: Budget
) -> types.CompletionList | None:
    found = server.library.editor.completions(at, budget)
    if found is None or (trigger in ('"', "/") and not found.in_import):
        return None
    # Editors disagree on where a path's word starts, but not on a name's.
    replaced = document.range(found.start, at.offset) if found.in_import else None
    items = []
    for index, each in enumerate(found.candidates):
        edit = each.import_edit
        items.append(
            types.CompletionItem(
                each.label,
                kind=_KINDS[each.kind],
                detail=each.detail or None,
                tags=[types.CompletionItemTag.Deprecated] if each.deprecated else None,
                sort_text=f"{each.deprecated:d}{index:04}",
                insert_text=each.label + each.suffix if each.suffix else None,
                text_edit=types.TextEdit(replaced, each.label) if replaced else None,
                additional_text_edits=[
                    types.TextEdit(document.range(edit.offset, edit.offset), edit.text)
                ]
                if edit
                else None,
                data=[found.serial, index],
            )
        )
    return types.CompletionList(found.partial, items)
