"""Commands that give whole Markdown pages, and the names that can be asked for."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, NotFound
from godocent.base.model.docs import PackageDoc, SymbolDoc
from godocent.base.model.editing import Cursor
from godocent.base.model.history import History
from godocent.base.model.views import Relations, Signatures, Source
from godocent.library import Project
from godocent.lsp.documents import path_of
from godocent.lsp.server import Server
from godocent.render import links, origins, pages
from godocent.render.pages import GoGet, Page

A = TypeVar("A")

GLANCED = 5  # Of each list of relations, on a type's own page.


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

    def guide(project: Project, parts: list[str], budget: Budget) -> Page:
        guides, source = server.library.guides, parts[0]
        if len(parts) == 1:
            return pages.guides_page(guides.pages(project, source, budget), source)
        return pages.guide_page(guides.get(project, source, parts[1], budget))

    def view(name: str, project: Project, parts: list[str], budget: Budget) -> Page:
        viewed = server.library.views.view(project, parts[0], name, budget)
        assert isinstance(viewed, Signatures | Source | Relations | History)
        return pages.view_page(viewed, name, parts[0])

    server.page_kinds["guide"] = guide
    for name in ("signatures", "source", "relations", "history"):
        server.page_kinds[name] = partial(view, name)


def argument(arguments: tuple[Any, ...], kind: type[A]) -> A:
    """Read a command's one argument."""
    try:
        return msgspec.convert(arguments[0] if arguments and arguments[0] else {}, kind)
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(f"INVALID_INPUT: {error}") from None


def project_at(server: Server, uri: str) -> Project:
    path = path_of(uri)
    return server.library.project(path if path and os.path.exists(path) else None)


def page_for(server: Server, target: str, uri: str, budget: Budget) -> Page:
    """Return the page of a typed target or a godocent: link, in the project of a file."""
    project = project_at(server, uri)
    kind, parts = links.parse(target)
    if kind in server.page_kinds:
        page = server.page_kinds[kind](project, parts, budget)
    else:
        doc = server.library.reference.doc(project, parts[0], budget)
        page = _doc_page(server, project, doc, budget)
    if page.apply:
        page = msgspec.structs.replace(page, apply=_by_module(project, uri, page.apply[0].get))
    return page.opened_by(target)


def module_folder(project: Project, uri: str) -> str:
    """Return the folder of the main module that holds a file: `go get` changes its go.mod."""
    path = os.path.join(path_of(uri) or project.root, "")
    folders = [main.folder for main in project.mains]
    holding = [each for each in folders if path.startswith(os.path.join(each, ""))]
    return max(holding, key=len, default=folders[0] if folders else project.root)


def _by_module(project: Project, uri: str, get: Iterable[str]) -> tuple[GoGet, ...]:
    """In a workspace, upgrade each module in a go.mod that requires it: the file's own first."""
    own, runs = module_folder(project, uri), defaultdict(list)
    for each in get:
        path = each.rpartition("@")[0]
        users = [m.folder for m in project.mains if any(r.path == path for r in m.go_mod.requires)]
        runs[users[0] if users and own not in users else own].append(each)
    return tuple(GoGet(tuple(arguments), folder) for folder, arguments in runs.items())


def _page(server: Server, request: PageRequest, at: Cursor | None, budget: Budget) -> Page:
    if request.target:
        return page_for(server, request.target, request.uri, budget)
    doc = server.library.editor.page(at, budget) if at else None
    if doc is None:
        raise NotFound("there is no package or symbol at the cursor")
    return _doc_page(server, project_at(server, request.uri), doc, budget)


def _doc_page(
    server: Server, project: Project, doc: PackageDoc | SymbolDoc, budget: Budget
) -> Page:
    library, site, titles = server.library, server.library.settings.pkgsite_url, {}
    if isinstance(doc, SymbolDoc):
        glance = None
        with suppress(GodocentError):  # Such as for a type that a function declares.
            target = f"{origins.versioned(doc.origin, doc.package)} {doc.name}"
            relations, history = library.views.glance(project, target, GLANCED, budget)
            glance = relations and library.type_links.added(project, relations, budget), history
        return pages.doc_page(library.type_links.added(project, doc, budget), site, glance=glance)
    if doc.guides:
        with suppress(GodocentError):  # The slugs will do.
            source = origins.versioned(doc.origin, doc.origin.module)
            titles = {p.slug: p.title for p in library.guides.pages(project, source, budget).pages}
    return pages.doc_page(library.type_links.added(project, doc, budget), site, titles)
