from godocent.lsp.server import Server


def register(server: Server) -> None:
    pass
