"""The command line. A command's module is imported only when that command runs."""

from __future__ import annotations

import gc
import sys


def main(arguments: list[str] | None = None) -> None:
    gc.disable()  # Imports make no garbage worth looking for; each command turns it on again.
    try:
        from godocent.cli.root import run
    except KeyboardInterrupt:
        sys.exit(130)
    run(sys.argv[1:] if arguments is None else arguments)


def lsp_main() -> None:
    main(["lsp", *sys.argv[1:]])


def mcp_main() -> None:
    main(["mcp", *sys.argv[1:]])
