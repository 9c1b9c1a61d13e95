"""The preview in the terminal, the agent and the editor."""

import asyncio
import json
import threading

import pytest
import pytest_lsp
from lsprotocol import types

from godocent.base.budget import Budget
from godocent.base.model.editing import Cursor
from godocent.library import Library
from support.clients import call, lsp_client, mcp_client, run_cli

OLD = "func Gone()\nfunc Open(a int)\nfunc Old()\nfunc Same()\ntype T struct{ X int }"
NEW = "func Open(a string)\n// Deprecated: Use Same.\nfunc Old()\nfunc Same()\ntype T struct{}"
MAIN = """package main
import "example.com/kv"
func main() { kv.Open(1) }
"""


@pytest.fixture
def made(two_versions):
    return two_versions(OLD, NEW, f"-- main.go --\n{MAIN}")


async def test_the_terminal_and_the_tool_lead_with_what_is_affected(made):
    shown = run_cli(made, "diff", "kv", "--all")
    assert shown.returncode == 0, shown.stderr
    assert (
        shown.stdout.index("breaks: ")
        < shown.stdout.index("main.go:3: ")
        < shown.stdout.index("Gone: removed")
    )
    assert "+ func Open(a string)" in shown.stdout
    async with mcp_client(made) as client:
        result = await call(client, "diff_versions", module="kv")
    assert result == json.loads(run_cli(made, "diff", "kv", "--json").stdout)
    assert next(iter(result.items())) == ("verdict", "breaks")
    assert (result["impact"][0]["file"], result["impact"][0]["line"]) == (made.path("main.go"), 3)
    names = [each["symbol"].removeprefix("example.com/kv.") for each in result["changes"]]
    assert names == ["Open", "Gone", "T.X", "Old"]
    assert "Use Same." in result["changes"][-1]["notice"]


async def test_the_tool_reports_progress(made):
    messages = []

    async def note(_done, _total, message):
        messages.append(message)

    async with mcp_client(made) as client:
        await client.call_tool("diff_versions", {"module": "kv"}, progress_callback=note)
    assert any(each.startswith("Comparing example.com/kv") for each in messages)


async def test_a_lens_arrives_after_a_slow_look_up_and_opens_the_preview(made):
    released = threading.Event()
    made.serve(lambda _: released.wait(30) and None)
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    capabilities.workspace.code_lens = types.CodeLensWorkspaceClientCapabilities(True)
    async with lsp_client(made, capabilities=capabilities) as editor:
        refreshed = asyncio.Event()

        @editor.client.feature(types.WORKSPACE_CODE_LENS_REFRESH)
        def refresh(_):
            refreshed.set()

        params = types.CodeLensParams(types.TextDocumentIdentifier(editor.uri("go.mod")))
        assert not await editor.client.text_document_code_lens_async(params)
        released.set()
        await asyncio.wait_for(refreshed.wait(), 30)
        (lens,) = await editor.client.text_document_code_lens_async(params)
        assert (lens.range.start.line, lens.command.command) == (2, "godocent.openPage")
        (address,) = lens.command.arguments
        page = await editor.command("godocent.page", target=address)
    assert f"[main.go:3]({editor.uri('main.go')}#L3)" in page["markdown"]
    assert "[Open](godocent:/doc/example.com%2Fkv@v1.1.0%20Open)" in page["markdown"]


@pytest.mark.parametrize(
    ("use", "notice"),
    [
        ("kv.Gone", "Gone in v1.1.0."),
        ("kv.Open", "Changed in v1.1.0: it is now func Open(a string)."),
        ("kv.Old", "Deprecated in v1.1.0: Use Same."),
        ("kv.T{}.X", "Gone in v1.1.0."),
        ("kv.T", "Changed in v1.1.0, with breaking changes to X."),
        ("kv.Same", None),
    ],
)
def test_a_hover_tells_of_a_newer_version_only_once_it_is_on_disk(made, preview_in, use, notice):
    def notices():
        text = f"{MAIN}var _ = {use}\n".encode()
        at = Cursor(made.path("main.go"), text, len(text) - 2)
        found = Library(made.settings).editor.hover(at, Budget()).notices
        return [each for each in found if not each.startswith("A newer version")]

    assert notices() == []
    assert not list(made.cache.rglob("v1.1.0.zip"))
    preview_in(made)
    assert notices() == ([notice] if notice else [])
