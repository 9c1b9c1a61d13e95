import asyncio
import socket
import stat
import subprocess
from contextlib import asynccontextmanager, contextmanager

import httpx
import httpx2
import pytest
from mcp.client.streamable_http import streamable_http_client

from mcp import Client
from support.clients import GODOCENT, call, lsp_client, run_cli
from support.samples import TWO_TEAS


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


async def listening(port):
    async with asyncio.timeout(60):
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return f"http://127.0.0.1:{port}/mcp"
            await asyncio.sleep(0.05)


def bearer(made):
    return {"Authorization": f"Bearer {(made.cache / 'mcp-token').read_text()}"}


@asynccontextmanager
async def agent(made, port, **options):
    url = await listening(port)
    async with (
        httpx2.AsyncClient(headers=bearer(made), trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


@contextmanager
def http_server(made):
    port = free_port()
    command = [*GODOCENT, "mcp", "--http", "--port", str(port)]
    with subprocess.Popen(command, cwd=made.root, env=made.env) as process:
        try:
            yield port
        finally:
            process.terminate()


async def test_an_unsaved_go_mod_moves_the_hover_and_the_tool_of_one_process(world):
    made, port = world(TWO_TEAS), free_port()
    async with lsp_client(made, "--mcp-port", str(port)) as editor, agent(made, port) as client:

        async def shown():
            hover = await editor.hover("main.go", "tea.Br$0ew")
            doc = await call(client, "get_function_doc", package="tea", function="Brew")
            assert doc["documentation"] in hover
            assert doc["version"] in hover
            return doc["version"], doc["documentation"]

        assert await shown() == ("v1.0.0", "Brew steeps the leaves.")
        editor.open("go.mod")
        editor.change("go.mod", editor.texts["go.mod"].replace("v1.0.0", "v1.1.0"))
        assert await shown() == ("v1.1.0", "Brew uses bags.")
    assert "v1.0.0" in (made.root / "go.mod").read_text()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_http_alone(world, mode):
    made = world(TWO_TEAS)
    with http_server(made) as port:
        async with agent(made, port, mode=mode) as client:
            doc = await call(client, "get_package_doc", package="tea")
    assert (doc["version"], doc["pinned"]) == ("v1.0.0", True)


async def test_only_the_users_own_client_gets_in(world):
    made = world(TWO_TEAS)
    token_file = made.cache / "mcp-token"
    made.cache.mkdir()
    token_file.write_text("readable-by-all")
    token_file.chmod(0o644)
    hello = {"name": "test", "version": "1"}
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": hello}
    message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    with http_server(made) as port, httpx.Client(trust_env=False, timeout=60) as http:
        url = await listening(port)

        def status(headers):
            accept = {"Accept": "application/json, text/event-stream"}
            return http.post(url, json=message, headers=accept | headers).status_code

        assert stat.S_IMODE(token_file.stat().st_mode) == 0o600
        own = bearer(made)
        assert status(own) == 200
        assert status({}) == 401
        assert status({"Authorization": "Bearer readable-by-all"}) == 401
        assert status(own | {"Host": "example.com"}) == 421
        assert status(own | {"Origin": "https://example.com"}) == 403
        token_file.unlink()
        assert (status(own), status(bearer(made))) == (401, 200)


async def test_a_taken_port_fails_the_command_but_not_the_editor(world):
    made = world(TWO_TEAS)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        failed = run_cli(made, "mcp", "--http", "--port", port)
        assert failed.returncode == 3
        assert f"cannot listen on port {port}" in failed.stderr
        async with lsp_client(made, "--mcp-port", port) as editor:
            assert "steeps" in await editor.hover("main.go", "tea.Br$0ew")
