"""Real clients on real godocent processes: the terminal, the MCP SDK and pytest-lsp."""

import asyncio
import json
import subprocess
import sys
from contextlib import asynccontextmanager

from lsprotocol import types

GODOCENT = [sys.executable, "-m", "godocent"]
CURSOR = "$0"


def run_cli(world, *arguments, stdin=None):
    return subprocess.run(
        [*GODOCENT, *arguments],
        cwd=world.root,
        env=world.env,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=180,
    )


@asynccontextmanager
async def mcp_client(world, *arguments, **options):
    from mcp import Client, StdioServerParameters

    command, *rest = [*GODOCENT, "mcp", *arguments]
    server = StdioServerParameters(command=command, args=rest, env=world.env, cwd=world.root)
    async with Client(server, **options) as client:
        yield client


async def call(client, tool, **arguments):
    """Return a tool's JSON result, or the text of its error."""
    result = await client.call_tool(tool, arguments)
    text = result.content[0].text
    if result.is_error or result.structured_content is None:
        return text
    assert json.loads(text) == result.structured_content
    return result.structured_content


class Editor:
    """pytest-lsp's client, as `client`, with short ways to ask about a world's files."""

    def __init__(self, client, world, capabilities=None):
        self.client = client
        self.capabilities = capabilities
        self.world = world
        self.texts = {}
        self._versions = 0

    def uri(self, name):
        return (self.world.root / name).resolve().as_uri()

    def open(self, name, text=None):
        if text is None:
            text = (self.world.root / name).read_bytes().decode("utf-8-sig")
        self.texts[name] = text
        item = types.TextDocumentItem(self.uri(name), "go", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, name, text):
        self.texts[name] = text
        self._versions += 1
        document = types.VersionedTextDocumentIdentifier(self._versions, self.uri(name))
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def at(self, name, snippet):
        """Return the document and the UTF-16 position of the $0 in a snippet of it."""
        if name not in self.texts:
            self.open(name)
        before, _, after = snippet.partition(CURSOR)
        text = self.texts[name]
        lines = text[: text.index(before + after) + len(before)].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        return {"text_document": types.TextDocumentIdentifier(self.uri(name)), "position": position}

    async def hover(self, name, snippet):
        """Return the hover's Markdown once nothing is being fetched; "" for no hover."""
        for _ in range(30):
            found = await self.client.text_document_hover_async(
                types.HoverParams(**self.at(name, snippet))
            )
            text = found.contents.value if found else ""
            if not text.startswith("Fetching"):
                break
        return text

    async def command(self, name, **argument):
        params = types.ExecuteCommandParams(name, [argument])
        return await self.client.workspace_execute_command_async(params)

    def set_mode(self, mode):
        settings = types.DidChangeConfigurationParams({"godocent": {"mode": mode}})
        self.client.workspace_did_change_configuration(settings)


@asynccontextmanager
async def lsp_client(world, *arguments, capabilities=None, options=None):
    import pytest_lsp

    client = pytest_lsp.make_test_lsp_client()
    await client.start_io(*GODOCENT, "lsp", *arguments, env=world.env, cwd=world.root)
    try:
        started = await client.initialize_session(
            types.InitializeParams(
                capabilities=capabilities or pytest_lsp.client_capabilities("visual-studio-code"),
                workspace_folders=[types.WorkspaceFolder(world.root.as_uri(), "app")],
                initialization_options=options,
            )
        )
        yield Editor(client, world, started.capabilities)
    finally:
        await asyncio.wait_for(client.shutdown_session(), 30)
        await client.stop()
