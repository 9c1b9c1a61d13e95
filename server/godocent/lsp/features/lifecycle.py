"""Start-up, settings, workspace folders and the prefetch when a file opens."""

from __future__ import annotations

import asyncio
import logging
import os
import sys
from contextlib import suppress
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from godocent.base.budget import Budget
from godocent.lsp.documents import Document, path_of
from godocent.lsp.server import Server

log = logging.getLogger(__name__)

PARENT_CHECK_SECONDS = 2.0


def register(server: Server) -> None:
    prefetching: dict[str, Budget] = {}

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.configure(params.initialization_options)
        _use_folders(server)
        for listener in server.on_initialize:
            listener()
        if params.process_id and sys.platform != "win32" and _is_running(params.process_id):
            server.spawn(_leave_with(params.process_id))

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        server.spawn(_pull_settings(server))
        for listener in server.on_initialized:
            listener()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configuration_changed(params: types.DidChangeConfigurationParams) -> None:
        server.configure(params.settings)
        if not params.settings:  # Some editors only say that something changed.
            server.spawn(_pull_settings(server))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
        _use_folders(server)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(_: types.DidChangeWatchedFilesParams) -> None:
        """Nothing to do: files that can change are checked on each read."""

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if document := server.documents.get(params.text_document.uri):
            for listener in server.on_save:
                listener(document)

    def opened(document: Document) -> None:
        if document.is_go:
            closed(document)
            work = partial(server.library.prefetch, document.path, document.text)
            prefetching[document.uri] = server.library.in_background(
                work, server.activity.report, "prefetch"
            )

    def closed(document: Document) -> None:
        if budget := prefetching.pop(document.uri, None):
            budget.cancel()

    server.on_open.append(opened)
    server.on_close.append(closed)


def _use_folders(server: Server) -> None:
    uris = list(server.workspace.folders) or [server.workspace.root_uri or ""]
    server.library.use_folders([path for uri in uris if (path := path_of(uri))])


async def _pull_settings(server: Server) -> None:
    workspace = server.client_capabilities.workspace
    if workspace and workspace.configuration:
        wanted = types.ConfigurationParams([types.ConfigurationItem(section="godocent")])
        with suppress(JsonRpcException):
            for section in await server.workspace_configuration_async(wanted) or ():
                server.configure(section)


async def _leave_with(editor: int) -> None:
    """A child of the editor may keep our input open after the editor itself is gone."""
    while _is_running(editor):
        await asyncio.sleep(PARENT_CHECK_SECONDS)
    raise SystemExit(1)


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True
