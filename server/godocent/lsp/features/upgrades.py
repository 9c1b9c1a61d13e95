"""The upgrade preview's page, and the code lenses in go.mod that open it."""

from __future__ import annotations

from lsprotocol import types

from godocent.base.budget import Budget
from godocent.lsp.server import Server
from godocent.project.workspace import Project
from godocent.render import links
from godocent.render.pages import Page


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        uri, latest = params.text_document.uri, server.latest
        document = server.document(uri) if uri.endswith("/go.mod") else None
        if document is None:
            return []
        outdated = await latest.outdated(document.path, document.text, latest.refreshes_lenses)
        return [
            types.CodeLens(
                document.span(entry.path_span),
                types.Command(
                    title=f"Preview upgrade to {version}",
                    command="godocent.openPage",
                    arguments=[links.to_page("diff", entry.path)],
                ),
            )
            for entry, version in outdated
        ]

    def page(project: Project, parts: list[str], budget: Budget) -> Page:
        from godocent.render.changes_page import preview_page

        module, old, new, *_ = [*parts, None, None]
        preview = server.library.upgrades.preview(project, module or "", old, new, budget)
        return preview_page(preview, links.to_page("diff", *parts))

    server.page_kinds["diff"] = page
