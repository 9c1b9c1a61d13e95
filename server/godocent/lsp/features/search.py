"""The command behind the editors' symbol pickers."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from godocent.base.budget import Budget
from godocent.base.model.search import MAX_RESULTS, SymbolHits
from godocent.lsp.features.pages import argument, project_at
from godocent.lsp.server import Server
from godocent.render.search import picker_result

PICKER_RESULTS = 30


class SearchRequest(msgspec.Struct):
    query: str = ""  # An empty one finds nothing, but starts the indexing.
    uri: str | None = None  # A file of the project.
    limit: Annotated[int, msgspec.Meta(ge=1)] | None = None


def register(server: Server) -> None:
    @server.command("godocent.search")
    async def search(*arguments: Any) -> Any:
        request = argument(arguments, SearchRequest)
        limit = min(request.limit or PICKER_RESULTS, MAX_RESULTS)

        def find(budget: Budget) -> SymbolHits:
            project = project_at(server, request.uri or "")
            return server.library.search.symbols(project, request.query, limit, budget, wait=False)

        return msgspec.to_builtins(picker_result(await server.demand(find)))
