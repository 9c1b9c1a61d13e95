"""Code actions, and the command that shows a page in an editor with no plugin."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache, partial
from tempfile import TemporaryDirectory
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from godocent.base.budget import Budget
from godocent.base.model.marks import Fix
from godocent.lsp.client import OPEN_PAGE
from godocent.lsp.documents import Document, uri_of
from godocent.lsp.features import upgrades
from godocent.lsp.features.diagnostics import diagnostic
from godocent.lsp.features.pages import module_folder, page_for
from godocent.lsp.server import Server
from godocent.render import links

MAX_MARKS = 20  # Of one selection.
QUICK_FIX = types.CodeActionKind.QuickFix
_PAGE_LINK = re.compile(rf"\[((?:\\.|[^\[\]\\])*)\]\({links.PREFIX}[^()\s]*\)")


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX]))
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        document, only = server.documents.get(params.text_document.uri), params.context.only
        if document is None or (only and not {QUICK_FIX, ""} & set(only)):
            return []
        start, end = document.offset(params.range.start), document.offset(params.range.end)
        work = partial(_fixes, server, document, start, end)
        found = await server.ask(work, 0) if document.uri in server.marks else None
        return [*(found or ()), *await upgrades.actions(server, document, params.range)]

    def offer_pages() -> None:
        if server.client.opens_pages and not server.client.runs(OPEN_PAGE):
            server.command(OPEN_PAGE)(open_page)

    async def open_page(*arguments: Any) -> None:
        if not 1 <= len(arguments) <= 2 or not all(isinstance(a, str) for a in arguments):
            raise JsonRpcInvalidParams(f"{OPEN_PAGE} takes a link, and may take a file's URI")
        target, uri, *_ = (*arguments, "")
        path = await server.demand(partial(_written, server, target, uri), coded=False)
        # An editor may answer nothing else while it waits for the command.
        shown = types.ShowDocumentParams(uri_of(path), take_focus=True)
        server.window_show_document(shown)

    server.on_initialize.append(offer_pages)


def _fixes(
    server: Server, document: Document, start: int, end: int, budget: Budget
) -> list[types.CodeAction]:
    known = server.marks.get(document.uri)
    marks = known.carried_to(document.text) if known else ()
    touched = [each for each in marks if each.start <= end and start <= each.end][:MAX_MARKS]
    if not touched:
        return []
    fixes = server.library.marker.fixes(document.path, document.text, touched, budget)
    actions = {(a.title, repr(a.edit)): a for fix in fixes for a in _action(server, document, fix)}
    return list(actions.values())


def _action(server: Server, document: Document, fix: Fix) -> Iterator[types.CodeAction]:
    action, client = types.CodeAction(fix.title, QUICK_FIX), server.client
    if not server.companion:
        action.diagnostics = [diagnostic(document, fix.mark)]
    elif fix.mark.finding is None:
        return  # gopls adds imports and modules.
    if fix.edits:
        edits = [document.text_edit(each) for each in fix.edits]
        action.edit = types.WorkspaceEdit(changes={document.uri: edits})
        action.is_preferred = fix.certain or None
    elif fix.page:
        action.command = client.page_command(fix.title, links.to_page(*fix.page), document.uri)
    else:
        folder = module_folder(server.library.project_of(document.path), document.uri)
        action.command = client.get_command(fix.title, folder, fix.get)
    if action.edit or action.command:
        yield action


def _written(server: Server, target: str, uri: str, budget: Budget) -> str:
    """Write a page to a file, without the links that only a plugin can follow."""
    page = page_for(server, target, uri, budget)
    name = re.sub(r"[^\w.@-]+", "-", page.title).strip(".-")[:80]
    path = os.path.join(_scratch().name, f"{name or 'page'}.md")
    with open(path, "w", encoding="utf-8") as file:
        file.write(_PAGE_LINK.sub(r"\1", page.markdown))
    return path


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="godocent-")
