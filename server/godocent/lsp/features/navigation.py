"""Hover, definition and signature help."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from lsprotocol import types

from godocent.base.budget import Budget
from godocent.base.model.docs import Location
from godocent.base.model.editing import Cursor
from godocent.lsp.client import SIGNATURE_FORMATS
from godocent.lsp.documents import Document, uri_of
from godocent.lsp.features import modfile
from godocent.lsp.server import DOWNLOAD_WAIT, Server
from godocent.render import comment, hover

T = TypeVar("T")
_AtCursor = types.DefinitionParams | types.TypeDefinitionParams | types.ImplementationParams

DEFINITION_WAIT = 20.0
MAX_CALL_DOC_BLOCKS = 2
_LABEL_OFFSETS = (
    "text_document.signature_help.signature_information.parameter_information.label_offset_support"
)


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        document = server.document(params.text_document.uri)
        if document and document.is_module_file:
            return await modfile.hover(server, document, params.position)
        if document is None or not document.is_go:
            return None
        work = partial(_hover, server, document, document.cursor(params.position), server.companion)
        if not server.companion:
            return await server.ask(work, DOWNLOAD_WAIT)
        return await server.promptly(work)

    async def follow(params: _AtCursor, find: Callable[[Cursor, Budget], T]) -> T | None:
        document = server.full_mode_document(params.text_document.uri)
        if document is None:
            return None
        return await server.ask(partial(find, document.cursor(params.position)), DEFINITION_WAIT)

    def located(found: Location) -> types.Location:
        where = found.position
        start = types.Position(where.line, where.utf8 if server.utf8 else where.utf16)
        return types.Location(uri_of(found.path), types.Range(start, start))

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> types.Location | None:
        found = await follow(params, lambda at, b: server.library.editor.definition(at, b))
        return located(found) if found else None

    @server.feature(types.TEXT_DOCUMENT_TYPE_DEFINITION)
    async def type_definition(params: types.TypeDefinitionParams) -> types.Location | None:
        found = await follow(params, lambda at, b: server.library.editor.type_definition(at, b))
        return located(found) if found else None

    @server.feature(types.TEXT_DOCUMENT_IMPLEMENTATION)
    async def implementation(params: types.ImplementationParams) -> list[types.Location] | None:
        found = await follow(params, lambda at, b: server.library.editor.implementations(at, b))
        return [*map(located, found)] if found else None

    @server.feature(
        types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(["(", ","], [")"])
    )
    async def signature_help(params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        document = server.full_mode_document(params.text_document.uri)
        if document is None:
            return None
        at = document.cursor(params.position)
        found = await server.ask(lambda b: server.library.editor.call_help(at, b), DOWNLOAD_WAIT)
        if found is None:
            return None
        doc = comment.markdown(found.doc[:MAX_CALL_DOC_BLOCKS])
        information = types.SignatureInformation(
            found.label,
            server.client.markup(doc, SIGNATURE_FORMATS) if doc else None,
            [
                types.ParameterInformation(_label(server, found.label, *at))
                for at in found.parameters
            ],
            found.active,  # Left out, it is sent as null, which means that none is active.
        )
        return types.SignatureHelp([information], 0, found.active)


def _hover(
    server: Server, document: Document, at: Cursor, companion: bool, budget: Budget
) -> types.Hover | None:
    found = server.library.editor.hover(at, budget)
    local = server.client.hover_link
    if found is None or found.subject is None:
        known = server.marks.get(document.uri)
        marks = known.carried_to(document.text) if known and companion else ()
        # In full mode the diagnostic says it.
        if here := [m for m in marks if m.kind == "unknown" and m.start <= at.offset <= m.end]:
            place = document.range(here[0].start, here[0].end)
            return types.Hover(server.client.markup(hover.missing(here, local)), place)
    if found is None:
        return None
    show = hover.companion if companion else hover.full
    text = show(found, server.library.settings.pkgsite_url, local)
    return (
        types.Hover(server.client.markup(text), document.range(found.start, found.end))
        if text
        else None
    )


def _label(server: Server, label: str, start: int, end: int) -> str | tuple[int, int]:
    """Name a parameter by its text where that is unambiguous: every editor understands that."""
    text = label[start:end]
    if label.find(text) == start or not server.client.capability(_LABEL_OFFSETS):
        return text
    before, through = (len(label[:each].encode("utf-16-le")) // 2 for each in (start, end))
    return before, through
