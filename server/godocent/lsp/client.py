"""What the editor at the other end can show and do."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from lsprotocol import types

from godocent.render.plain import plain_text

OPEN_PAGE = "godocent.openPage"
GO_GET = "godocent.goGet"
PARAMETER_HINTS = "editor.action.triggerParameterHints"

HOVER_FORMATS = "text_document.hover.content_format"
ITEM_FORMATS = "text_document.completion.completion_item.documentation_format"
SIGNATURE_FORMATS = "text_document.signature_help.signature_information.documentation_format"

_VS_CODE = re.compile(r"Visual Studio Code|Code - OSS|code-server|VSCodium|Cursor|Windsurf")


class Client:
    def __init__(self, start: types.InitializeParams | None = None) -> None:
        self._capabilities = start.capabilities if start else None
        options = start.initialization_options if start else None
        options = options if isinstance(options, dict) else {}
        listed, token = options.get("commands"), options.get("hoverToken")
        self.is_plugin = isinstance(listed, list)
        self.is_vs_code = bool(
            start and start.client_info and _VS_CODE.match(start.client_info.name)
        )
        # An extension built before the list existed would clash with a command of the server.
        self._commands = listed if isinstance(listed, list) else [OPEN_PAGE] * self.is_vs_code
        self._token = token if isinstance(token, str) and token.isalnum() else ""

    def capability(self, path: str) -> Any:
        """Return what the client declared at a dotted path, or None."""
        found: Any = self._capabilities
        for name in path.split("."):
            found = getattr(found, name, None)
        return found

    def runs(self, command: str) -> bool:
        """Tell whether the client runs a command itself."""
        return command in self._commands

    @property
    def opens_pages(self) -> bool:
        return self.runs(OPEN_PAGE) or bool(self.capability("window.show_document.support"))

    def page_command(self, title: str, link: str, uri: str = "") -> types.Command | None:
        """Return the command that opens a page in the project of a file, if it would work."""
        arguments = [link, uri] if uri else [link]
        return types.Command(title, OPEN_PAGE, arguments=arguments) if self.opens_pages else None

    def get_command(self, title: str, folder: str, get: Sequence[str]) -> types.Command | None:
        """Return the command that runs `go get` in a terminal. The server never runs it."""
        arguments = [{"folder": folder, "get": list(get)}]
        return types.Command(title, GO_GET, arguments=arguments) if self.runs(GO_GET) else None

    def hover_link(self, link: str) -> str:
        """Return a page's link with the client's secret, which no module's text can know."""
        if not (self.is_plugin and self.runs(OPEN_PAGE)):
            return ""
        return f"{link}#{self._token}" if self._token else link

    def markup(self, markdown: str, formats: str = HOVER_FORMATS) -> types.MarkupContent:
        """Give Markdown unless the client's list of formats leaves it out."""
        accepted = self.capability(formats)
        if not accepted or types.MarkupKind.Markdown in accepted:
            return types.MarkupContent(types.MarkupKind.Markdown, markdown)
        return types.MarkupContent(types.MarkupKind.PlainText, plain_text(markdown))
