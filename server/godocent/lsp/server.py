"""The state of one editor's connection: its documents, its mode and its way into the library."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Coroutine, Generator
from enum import Enum
from functools import cached_property
from typing import Any, TypeVar

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter, lsp_method

from godocent import __version__
from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.model.marks import Marks
from godocent.library import Library, Project
from godocent.lsp.client import Client
from godocent.lsp.documents import Document, encoded, path_of
from godocent.lsp.latest import LatestVersions
from godocent.lsp.progress import ProgressItems
from godocent.render.pages import Page
from godocent.render.plain import sentence
from godocent.workers import Workers

log = logging.getLogger(__name__)

T = TypeVar("T")

MODES = ("full", "companion")
# In seconds. Editors wait for the slowest server before they show any hover.
COMPANION_WAIT = 0.035
DOWNLOAD_WAIT = 1.8


class Protocol(LanguageServerProtocol):
    """Keeps documents as bytes, in place of pygls's own store."""

    _server: Server

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, Any]:
        if (general := params.capabilities.general) and general.position_encodings:
            offered = [each for each in general.position_encodings if each in ("utf-8", "utf-16")]
            general.position_encodings = offered or None
        self._server.client = Client(params)
        return (yield from super().lsp_initialize(params))

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        opened, server = params.text_document, self._server
        if path := path_of(opened.uri):
            document = Document(opened.uri, path, encoded(opened.text), server.utf8, opened.version)
            server.keep(document, server.on_open)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self._server.documents.get(params.text_document.uri):
            for change in params.content_changes:
                document = document.changed(change, params.text_document.version)
            self._server.keep(document, self._server.on_change)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        if document := self._server.documents.pop(params.text_document.uri, None):
            self._server.library.close_buffer(document.path)
            for listener in self._server.on_close:
                listener(document)


Listener = Callable[[Document], None]


class Server(LanguageServer):
    def __init__(self, library: Library) -> None:
        super().__init__(
            "godocent", __version__, protocol_cls=Protocol, converter_factory=_converter
        )
        self.library = library
        self.client = Client()
        self.workers = Workers(library.requests)
        self.documents: dict[str, Document] = {}
        self.marks: dict[str, Marks] = {}  # By URI, each for the text that was last checked.
        self.mode = "full"
        self.on_open: list[Listener] = []
        self.on_change: list[Listener] = []
        self.on_close: list[Listener] = []
        self.on_save: list[Listener] = []
        self.on_initialize: list[Callable[[], None]] = []  # Before the capabilities are sent.
        self.on_mode: list[Callable[[], None]] = []
        self.on_initialized: list[Callable[[], object]] = []
        # By the first part of a godocent: link; each gets the other parts.
        self.page_kinds: dict[str, Callable[[Project, list[str], Budget], Page]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    @property
    def companion(self) -> bool:
        return self.mode == "companion"

    @property
    def utf8(self) -> bool:
        return self.workspace.position_encoding == types.PositionEncodingKind.Utf8

    @cached_property
    def activity(self) -> ProgressItems:
        return ProgressItems(self)

    @cached_property
    def latest(self) -> LatestVersions:
        return LatestVersions(self)

    def keep(self, document: Document, listeners: list[Listener]) -> None:
        self.documents[document.uri] = document
        self.library.open_buffer(document.path, document.text)
        for listener in listeners:
            listener(document)

    def document(self, uri: str) -> Document | None:
        """Return a document as the editor has it or, if it is not open, as it is on disk."""
        if known := self.documents.get(uri):
            return known
        path = path_of(uri)
        text = self.library.file_text(path) if path else None
        return Document(uri, path, text, self.utf8) if path and text is not None else None

    def full_mode_document(self, uri: str) -> Document | None:
        """Return a Go file, unless gopls is the one to answer about it."""
        document = None if self.companion else self.document(uri)
        return document if document and document.is_go else None

    def configure(self, settings: object) -> None:
        """Take the mode from the `godocent` section, or from that section's content."""
        section = settings.get("godocent", settings) if isinstance(settings, dict) else None
        mode = section.get("mode") if isinstance(section, dict) else None
        if mode in MODES and mode != self.mode:
            self.mode = mode
            for listener in self.on_mode:
                listener()
        elif mode is not None and mode not in MODES:
            log.warning("the mode %r is unknown; use full or companion", mode)

    async def ask(self, work: Callable[[Budget], T], wait: float | None) -> T | None:
        """Call the library for something that the user did not ask for: a failure is no answer."""
        try:
            return await self.workers.run(work, Budget(wait, self.activity.report))
        except GodocentError as error:
            log.debug("%s", error)
            return None

    async def promptly(self, work: Callable[[Budget], T]) -> T | None:
        """Answer at once or not at all. Late work goes on, so that the next answer is ready."""
        answer = self.spawn(self.ask(work, 0))
        await asyncio.wait([answer], timeout=COMPANION_WAIT)
        return answer.result() if answer.done() else None

    async def demand(self, work: Callable[[Budget], T], *, coded: bool = True) -> T:
        """Call the library for a command: a failure is the response's error.

        The error's code is for a caller that reads it; an editor would show it to a person.
        """
        try:
            return await self.workers.run(work, Budget(self.library.patience, self.activity.report))
        except GodocentError as error:
            text = str(error) if coded else sentence(error)
            raise JsonRpcException(text, types.LSPErrorCodes.RequestFailed) from None

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Log only: the response carries the error, and a pop-up for each would nag."""
        log.debug("%s", error)


def _converter() -> Converter:
    """Keep a value that a later LSP added as it is, rather than refuse its whole message."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for each in vars(types).values():
        if isinstance(each, type) and issubclass(each, Enum):
            converter.register_structure_hook(
                each, lambda value, kind: next((m for m in kind if m.value == value), value)
            )
    return converter


def markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)
