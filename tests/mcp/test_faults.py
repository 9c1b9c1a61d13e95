import asyncio
import json
import subprocess

from support.clients import GODOCENT, call, mcp_client
from support.samples import TWO_TEAS


def test_malformed_messages_get_errors_and_the_server_leaves_with_its_client(world):
    made = world(TWO_TEAS)
    hello = {"name": "test", "version": "1"}
    start = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": hello}
    exchanges = [
        ({"id": 1, "method": "initialize", "params": start}, (1, None)),
        (b"{", (None, -32700)),
        (b'{"\xff": 1}', (None, -32700)),
        (b"[]", (None, -32600)),
        ({"id": 2, "method": "tools/call", "params": {"name": 3}}, (2, -32602)),
        ({"id": 3, "method": "no/such"}, (3, -32601)),
        ({"id": 4, "method": "ping"}, (4, None)),
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*GODOCENT, "mcp"], cwd=made.root, env=made.env, **pipes) as server:
        for sent, expected in exchanges:
            line = sent if type(sent) is bytes else json.dumps({"jsonrpc": "2.0"} | sent).encode()
            server.stdin.write(line + b"\r\n\n")
            reply = json.loads(server.stdout.readline())
            assert (reply["id"], reply.get("error", {}).get("code")) == expected
        server.stdin.close()
        assert server.wait(60) == 0


async def test_a_cancelled_batch_fetches_no_more(world):
    made = world(TWO_TEAS)
    made.publish("example.com/milk", "v1.0.0", {"milk.go": "package milk\n"})
    proxy = made.serve(lambda exchange: exchange.path.endswith(".zip") and exchange.hang())
    async with mcp_client(made) as client, asyncio.timeout(60):
        batch = asyncio.create_task(call(client, "get_docs", targets=["tea", "example.com/milk"]))
        while not any(path.endswith(".zip") for path in proxy.requests):
            await asyncio.sleep(0.02)
        batch.cancel()
        await asyncio.wait([batch])
        assert (await call(client, "get_package_doc", package="errors"))["name"] == "errors"
        proxy.release()
        assert (await call(client, "get_package_doc", package="tea"))["version"] == "v1.0.0"
    assert not any("milk" in path for path in proxy.requests)
