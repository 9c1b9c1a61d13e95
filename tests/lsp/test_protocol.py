import json
import subprocess
import threading

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from godocent.lsp.documents import Document, path_of
from support.clients import GODOCENT, lsp_client

PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.24

    require example.com/tea v1.0.0
    -- main.go --
    package main

    import "example.com/tea"

    func main() {
    	_, _ = "🍵🍵🍵🍵🍵🍵\u2028", tea.Brew(3, true)
    	_ = len("")
    }
    -- example.com/tea@v1.0.0/tea.go --
    package tea

    // Brew steeps the leaves.
    func /* 🍃 */ Brew(minutes int, milk bool) int { return 0 }

    // Deprecated: too bitter.
    func Boil() {}
"""


async def test_every_feature_through_a_real_client(world):
    made = world(PROJECT)
    windows = (made.root / "main.go").read_text().replace("\n", "\r\n")
    made.write("main.go", "\ufeff" + windows)
    async with lsp_client(made) as editor:
        client = editor.client
        assert "steeps the leaves" in await editor.hover("main.go", "tea.$0Brew")
        at = editor.at("main.go", "tea.$0Brew")
        found = await client.text_document_definition_async(types.DefinitionParams(**at))
        assert found.uri.endswith("/tea.go")
        assert found.range.start == types.Position(3, 14)

        listed = await client.text_document_completion_async(types.CompletionParams(**at))
        assert [(item.label, bool(item.tags)) for item in listed.items] == [
            ("Boil", True),
            ("Brew", False),
        ]
        resolved = await client.completion_item_resolve_async(listed.items[1])
        assert resolved.documentation.value == "Brew steeps the leaves."

        params = types.SignatureHelpParams(**editor.at("main.go", "3, $0true"))
        helped = await client.text_document_signature_help_async(params)
        assert helped.signatures[0].parameters[helped.active_parameter].label == "milk bool"

        position = {"line": at["position"].line, "character": at["position"].character}
        page = await editor.command("godocent.page", uri=editor.uri("main.go"), position=position)
        assert page["markdown"].startswith("# tea.Brew\n")
        assert await editor.command("godocent.page", target=page["link"]) == page
        assert await editor.command("godocent.targets", prefix="tea.Br") == ["tea.Brew"]
        with pytest.raises(JsonRpcException, match=r"NOT_FOUND.*Brew"):
            await editor.command("godocent.page", target="tea.Brow")


async def test_companion_mode_can_be_switched_while_running(world):
    async with lsp_client(world(PROJECT), options={"mode": "companion"}) as editor:
        at = editor.at("main.go", "tea.$0Brew")
        client = editor.client
        assert await client.text_document_definition_async(types.DefinitionParams(**at)) is None
        assert await client.text_document_completion_async(types.CompletionParams(**at)) is None
        editor.set_mode("full")
        assert "steeps" in await editor.hover("main.go", "tea.$0Brew")
        editor.set_mode("companion")
        for _ in range(200):  # It gives nothing rather than be late.
            if extras := await editor.hover("main.go", "tea.$0Brew"):
                break
        assert "example.com/tea@v1.0.0" in extras
        assert "steeps" not in extras


async def test_a_slow_download_is_named_with_progress_and_goes_on(world):
    made, release = world(PROJECT), threading.Event()
    made.serve(hook=lambda request: request.path.endswith(".zip") and release.wait(60) and None)
    async with lsp_client(made) as editor:
        params = types.HoverParams(**editor.at("main.go", "tea.$0Brew"))
        waiting = await editor.client.text_document_hover_async(params)
        assert waiting.contents.value.startswith("Fetching `example.com/tea@v1.0.0`")
        assert "built-in" in await editor.hover("main.go", "l$0en")
        release.set()
        assert "steeps" in await editor.hover("main.go", "tea.$0Brew")
        reports = [each for items in editor.client.progress_reports.values() for each in items]
        assert any("example.com/tea" in getattr(each, "title", "") for each in reports)


async def test_utf8_columns_and_incremental_edits(world):
    capabilities = pytest_lsp.client_capabilities("neovim")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=["utf-32", "utf-8"])
    async with lsp_client(world(PROJECT), capabilities=capabilities) as editor:
        editor.open("main.go")
        column = len(editor.texts["main.go"].split("\n")[5].partition("Brew")[0].encode())
        name = types.Range(types.Position(5, column), types.Position(5, column + 4))
        editor.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(1, editor.uri("main.go")),
                [types.TextDocumentContentChangePartial(name, "Boil")],
            )
        )
        await editor.hover("main.go", "example.com/t$0ea")
        document = types.TextDocumentIdentifier(editor.uri("main.go"))
        found = await editor.client.text_document_hover_async(
            types.HoverParams(document, name.start)
        )
        assert "too bitter" in found.contents.value
        assert found.range == name


def test_malformed_messages_get_errors_and_the_server_leaves_with_its_client(world):
    made = world(PROJECT)
    start = {"id": 1, "method": "initialize", "params": {"capabilities": {}, "processId": None}}
    messages = [start, {"id": 2, "method": "textDocument/hover", "params": {"position": "here"}}]
    messages += [{"id": 3, "method": "no/such"}]
    bodies = [json.dumps({"jsonrpc": "2.0"} | each).encode() for each in messages]
    sent = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(b), b) for b in [*bodies, b"{", b"[]"])
    done = subprocess.run(
        [*GODOCENT, "lsp"], input=sent, capture_output=True, cwd=made.root, env=made.env, timeout=60
    )
    frames = done.stdout.split(b"Content-Length")[1:]
    replies = [json.loads(frame.partition(b"\r\n\r\n")[2]) for frame in frames]
    codes = [(each["id"], each.get("error", {}).get("code")) for each in replies]
    assert codes == [(1, None), (2, -32602), (3, -32601), (None, -32700), (None, -32600)]
    assert done.returncode == 0
    assert all(json.loads(line)["level"] for line in done.stderr.splitlines())


def test_a_position_past_the_end_is_the_end():
    document = Document("", "", b"ab\r\ncd", utf8=False)
    assert document.offset(types.Position(0, 99)) == 2
    assert document.offset(types.Position(9, 0)) == 6
    assert document.position(6) == types.Position(1, 2)


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///home/a%20b/caf%C3%A9.go", "/home/a b/café.go"),
        ("file:///C%3A/Users/a/main.go", "c:/Users/a/main.go"),
        ("file:///c:/Users/a/main.go", "c:/Users/a/main.go"),
        ("untitled:Untitled-1", None),
    ],
)
def test_uris_name_files(uri, path):
    found = path_of(uri)
    assert (found and found.replace("\\", "/")) == path
