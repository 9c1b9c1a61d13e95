"""Commands that give whole Markdown pages, and the names that can be asked for."""

from __future__ import annotations

import os
from typing import Any, TypeVar

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from godocent.base.budget import Budget
from godocent.base.errors import NotFound
from godocent.base.model.editing import Cursor
from godocent.lsp.documents import path_of
from godocent.lsp.server import Server
from godocent.project.workspace import Project
from godocent.render import links, pages
from godocent.render.pages import Page

A = TypeVar("A")


class Position(msgspec.Struct):
    line: int
    character: int


class PageRequest(msgspec.Struct):
    target: str = ""  # As typed, or a godocent: link from another page. Empty for the cursor.
    uri: str = ""  # A file of the project.
    position: Position | None = None


class TargetsRequest(msgspec.Struct):
    prefix: str = ""
    uri: str = ""


def register(server: Server) -> None:
    @server.command("godocent.page")
    async def page(*arguments: Any) -> Any:
        request = argument(arguments, PageRequest)
        document = server.document(request.uri) if not request.target else None
        at = None
        if document and request.position:
            line, character = msgspec.structs.astuple(request.position)
            at = document.cursor(types.Position(max(line, 0), max(character, 0)))
        return msgspec.to_builtins(await server.demand(lambda b: _page(server, request, at, b)))

    @server.command("godocent.targets")
    async def targets(*arguments: Any) -> list[str]:
        request = argument(arguments, TargetsRequest)

        def complete(budget: Budget) -> list[str]:
            project = project_at(server, request.uri)
            return server.library.reference.complete(project, request.prefix, budget)

        return await server.ask(complete, 0.5) or []


def argument(arguments: tuple[Any, ...], kind: type[A]) -> A:
    """Read a command's one argument."""
    try:
        return msgspec.convert(arguments[0] if arguments and arguments[0] else {}, kind)
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(f"INVALID_INPUT: {error}") from None


def project_at(server: Server, uri: str) -> Project:
    path = path_of(uri)
    return server.library.project(path if path and os.path.exists(path) else None)


def _page(server: Server, request: PageRequest, at: Cursor | None, budget: Budget) -> Page:
    library, site = server.library, server.library.settings.pkgsite_url
    if not request.target:
        doc = library.editor.page(at, budget) if at else None
        if doc is None:
            raise NotFound("there is no package or symbol at the cursor")
        return pages.doc_page(doc, site)
    project = project_at(server, request.uri)
    kind, parts = links.parse(request.target)
    if kind in server.page_kinds:
        return server.page_kinds[kind](project, parts, budget)
    if kind == "guide" and len(parts) == 2:
        return pages.guide_page(library.guides.get(project, parts[0], parts[1], budget))
    return pages.doc_page(library.reference.doc(project, parts[0], budget), site)
