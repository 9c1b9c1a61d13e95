"""Hover, version completion, links and inlay hints in go.mod and go.work."""

from __future__ import annotations

from functools import partial

from lsprotocol import types

from godocent.base.budget import Budget
from godocent.base.model.editing import Cursor
from godocent.lsp.documents import Document, uri_of
from godocent.lsp.server import DOWNLOAD_WAIT, Server
from godocent.render import origins

LOOK_AHEAD_WAIT = 5.0


def register(server: Server) -> None:
    def opened(document: Document) -> None:
        if document.is_module_file:  # Loading this code takes longer than a companion may wait.
            server.library.in_background(lambda _: server.library.module_files)

    server.on_open.append(opened)

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def links(params: types.DocumentLinkParams) -> list[types.DocumentLink]:
        # gopls links modules too.
        document = None if server.companion else server.document(params.text_document.uri)
        if document is None or not document.is_module_file:
            return []
        return await server.ask(lambda _: _links(server, document), 0) or []

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        document = server.document(params.text_document.uri)
        if document is None or not document.is_module_file:
            return []
        latest, shown = server.latest, params.range
        outdated = await latest.outdated(document.path, document.text, latest.refreshes_hints)
        return [
            types.InlayHint(
                document.position(entry.version_end),
                f"→ {version}",
                tooltip=f"The latest version of {entry.path}",
                padding_left=True,
            )
            for entry, version in outdated
            if shown.start.line <= document.position(entry.start).line <= shown.end.line
        ]


async def hover(server: Server, document: Document, position: types.Position) -> types.Hover | None:
    work = partial(_hover, server, document, document.cursor(position))
    if not server.companion:
        return await server.ask(work, DOWNLOAD_WAIT)
    found = await server.promptly(work)
    # One look-up leads to the next, and a request that never waits starts only the first.
    server.spawn(server.ask(work, LOOK_AHEAD_WAIT))
    return found


async def complete(
    server: Server, document: Document, position: types.Position
) -> types.CompletionList | None:
    if server.companion:
        return None
    at = document.cursor(position)
    found = await server.ask(lambda b: server.library.module_files.versions(at, b), DOWNLOAD_WAIT)
    if found is None:
        return None
    replaced = document.range(found.start, found.end)
    items = []
    for index, each in enumerate(found.versions):
        retracted, is_latest = each.retracted is not None, each.version == found.latest
        detail = f"retracted: {each.retracted}".rstrip(": ") if retracted else "latest" * is_latest
        items.append(
            types.CompletionItem(
                each.version,
                kind=types.CompletionItemKind.Value,
                detail=detail or None,
                tags=[types.CompletionItemTag.Deprecated] if retracted else None,
                sort_text=f"{retracted:d}{not is_latest:d}{index:04}",
                text_edit=types.TextEdit(replaced, each.version),
            )
        )
    return types.CompletionList(found.partial, items)


def _hover(server: Server, document: Document, at: Cursor, budget: Budget) -> types.Hover | None:
    from godocent.render import modfile

    found = server.library.module_files.hover(at, budget)
    if found is None:
        return None
    text = modfile.hover(found, server.library.settings.pkgsite_url, server.client.hover_link)
    return types.Hover(server.client.markup(text), document.range(found.start, found.end))


def _links(server: Server, document: Document) -> list[types.DocumentLink]:
    site, links = server.library.settings.pkgsite_url, []
    for each in server.library.module_files.links(document.path, document.text):
        to = each.target
        if url := uri_of(to) if isinstance(to, str) else origins.web_page(to, to.module, site=site):
            links.append(types.DocumentLink(document.range(each.start, each.end), url))
    return links
