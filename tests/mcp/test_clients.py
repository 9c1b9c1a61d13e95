"""What agents' clients need of a server: schemas, roots and the protocol's errors."""

import json
import subprocess

import mcp_types as types
import pytest
from mcp.shared.exceptions import MCPError

from support.clients import GODOCENT, call, mcp_client
from support.samples import TWO_TEAS

# The fields of the Schema object in Gemini's function declarations that we have a use for.
GEMINI_KEYS = {
    *("type", "description", "enum", "items", "properties", "required", "default"),
    *("minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength"),
}
GEMINI_TYPES = {"string", "integer", "number", "boolean", "array", "object"}


def assert_gemini_takes(schema):
    assert schema.keys() <= GEMINI_KEYS
    assert schema["type"] in GEMINI_TYPES
    assert "enum" not in schema or (schema["type"] == "string" and all(schema["enum"]))
    assert schema.get("default", 0) is not None
    if schema["type"] == "array":
        assert_gemini_takes(schema["items"])
    if schema["type"] == "object":
        assert schema["properties"]
        assert set(schema.get("required", ())) <= schema["properties"].keys()
        for each in schema["properties"].values():
            assert_gemini_takes(each)


async def test_gemini_takes_every_schema_and_an_unknown_tool_is_a_protocol_error(world):
    made = world(TWO_TEAS, TAILWIND_DOCS_DIR="$ROOT", HERMES_DOCS_DIR="$ROOT")
    async with mcp_client(made) as client:
        tools = (await client.list_tools()).tools
        assert len(tools) >= 20
        for tool in tools:
            assert_gemini_takes(tool.input_schema)
        with pytest.raises(MCPError, match="get_docs") as raised:
            await client.call_tool("get_dogs", {})
        assert raised.value.code == -32602


def outside(made):
    """Start servers in a folder with no go.mod; return the project's."""
    project, made.root = made.root, made.base
    return project


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_clients_roots_name_the_project(world, mode):
    made = world(TWO_TEAS)
    project = outside(made).rename(made.base / "my app")

    async def roots(_):
        folders = made.base / "gone", made.proxy, project
        return types.ListRootsResult(roots=[types.Root(uri=each.as_uri()) for each in folders])

    async with mcp_client(made, mode=mode, list_roots_callback=roots) as client:
        doc = await call(client, "get_package_doc", package="example.com/tea")
        assert (doc["version"], doc["pinned"], doc.get("notes")) == ("v1.0.0", True, None)
        page = await client.read_resource("godocent:/doc/example.com/tea")
        assert "tea@v1.0.0" in page.contents[0].text


async def test_outside_a_project_each_answer_says_so(world):
    made = world(TWO_TEAS)
    project = outside(made)
    async with mcp_client(made) as client:
        for tool, arguments in [
            ("get_package_doc", {"package": "example.com/tea"}),
            ("get_package_versions", {"package": "example.com/tea"}),
            ("get_docs", {"targets": ["errors.New"]}),
            ("get_function_doc", {"package": "tea", "function": "Brew"}),
        ]:
            answer = json.dumps(await call(client, tool, **arguments))
            assert "No go.mod was found" in answer
            assert "Pass `project`" in answer
            inside = await call(client, tool, **arguments, project=str(project))
            assert "go.mod" not in json.dumps(inside)


def test_half_an_emoji_gets_a_reply_with_the_id_of_its_call(world):
    made = world(TWO_TEAS)
    params = {"name": "search_symbols", "arguments": {"query": "tea \ud83d"}}
    line = json.dumps({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": params})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*GODOCENT, "mcp"], cwd=made.root, env=made.env, **pipes) as server:
        server.stdin.write(f"{line}\n".encode())
        reply = json.loads(server.stdout.readline())
    assert (reply["id"], reply["error"]["code"]) == (7, -32602)
    assert r"\ud83d" in reply["error"]["message"]
