from lsprotocol import types

from godocent.lsp.documents import Document
from godocent.lsp.server import Server


def register(server: Server) -> None:
    pass


async def hover(server: Server, document: Document, position: types.Position) -> types.Hover | None:
    return None


async def complete(
    server: Server, document: Document, position: types.Position
) -> types.CompletionList | None:
    return None
