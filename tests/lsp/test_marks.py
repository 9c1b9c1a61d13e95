"""Marks follow the files and wait for nothing, and their fixes work in a plain client."""

import asyncio

from lsprotocol import types

from support.clients import lsp_client
from support.locating import eventually

WORLD = """
    -- go.mod --
    module example.com/app

    go 1.24

    require example.com/kv v1.0.0
    -- main.go --
    package app

    import "example.com/kv"

    func run() {
    	kv.Old()
    	kv.Later()
    	_ = kv.Styles
    }
    -- plain/a.go --
    package plain

    import "strings"

    var _ = strings.Cutt
    -- user/u.go --
    package user

    import "example.com/app/plain"

    var _ = plain.Missing
    -- example.com/kv@v1.0.0/kv.go --
    package kv

    // Deprecated: \x1b[2J Use [New].
    func Old() {}

    func New() {}
    -- example.com/kv@v1.0.0/looks/l.go --
    package looks

    var Styles map[string]int
    -- example.com/kv@v1.1.0/kv.go --
    package kv

    func Later() {}
"""


async def marks(editor, name, holds):
    """Wait until the messages on a file are as a test expects."""

    def current():
        found = editor.client.diagnostics.get(editor.uri(name))
        return found is not None and holds([each.message for each in found])

    await asyncio.to_thread(eventually, current)
    return editor.client.diagnostics[editor.uri(name)]


def mention(text):
    return lambda messages: any(text in each for each in messages)


def clean(messages):
    return not messages


async def test_a_proxy_that_hangs_holds_up_no_other_file(world):
    w = world(WORLD, GODOCENT_REQUEST_TIMEOUT="600")
    proxy = w.serve(lambda exchange: exchange.hang())
    async with lsp_client(w) as editor:
        for name in ("go.mod", "main.go", "plain/a.go"):
            editor.open(name)
        await marks(editor, "plain/a.go", mention("Cutt"))
        editor.change("plain/a.go", editor.texts["plain/a.go"].replace("Cutt", "Cut"))
        await marks(editor, "plain/a.go", clean)
        assert proxy.requests and not proxy.released.is_set()
        proxy.release()
        await marks(editor, "main.go", mention("Later"))


async def test_an_error_clears_when_another_file_gets_the_name(world):
    w = world(WORLD)
    async with lsp_client(w) as editor:
        editor.open("user/u.go")
        await marks(editor, "user/u.go", mention("Missing"))
        on_disk = w.write("plain/b.go", "package plain\n\nfunc Missing() {}\n")
        await marks(editor, "user/u.go", clean)
        on_disk.unlink()
        await marks(editor, "user/u.go", mention("Missing"))
        editor.open("plain/c.go", "package plain\n\nfunc Missing() {}\n")
        await marks(editor, "user/u.go", clean)


async def test_a_version_that_does_not_exist_is_marked_in_go_mod(world):
    async with lsp_client(world(WORLD)) as editor:
        editor.open("go.mod", "module example.com/app\nrequire example.com/kv v1.9.9\n")
        (mark,) = await marks(editor, "go.mod", mention("v1.9.9"))
        assert mark.range.start.line == 1


async def fixes(editor, snippet):
    at = editor.at("main.go", snippet)
    place = types.Range(at["position"], at["position"])
    params = types.CodeActionParams(at["text_document"], place, types.CodeActionContext([]))
    return {
        each.title: each for each in await editor.client.text_document_code_action_async(params)
    }


def edited(text, action):
    lines = text.split("\n")
    (edits,) = action.edit.changes.values()

    def offset(position):
        return sum(len(line) + 1 for line in lines[: position.line]) + position.character

    for each in sorted(edits, key=lambda edit: -offset(edit.range.start)):
        text = text[: offset(each.range.start)] + each.new_text + text[offset(each.range.end) :]
    return text


async def test_fixes_rewrite_a_name_with_its_import_and_pages_open_without_a_plugin(world):
    async with lsp_client(world(WORLD)) as editor:
        editor.open("main.go")
        found = await marks(editor, "main.go", mention("v1.1.0"))
        assert not any("\x1b" in each.message or "[New]" in each.message for each in found)
        text = editor.texts["main.go"]
        assert "kv.New()" in edited(text, (await fixes(editor, "kv.O$0ld"))["Change to New"])
        moved = edited(text, (await fixes(editor, "kv.Sty$0les"))["Change to looks.Styles"])
        assert '\t"example.com/kv"\n\t"example.com/kv/looks"\n' in moved
        assert "Preview upgrade to v1.1.0" in await fixes(editor, "kv.La$0ter")
        assert "godocent.openPage" in editor.capabilities.execute_command_provider.commands
        params = types.ExecuteCommandParams("godocent.openPage", ["godocent:/diff/kv"])
        await editor.client.workspace_execute_command_async(params)
        await asyncio.to_thread(eventually, lambda: editor.client.shown_documents)
        assert editor.client.shown_documents[0].uri.endswith(".md")


async def test_beside_gopls_a_hover_on_a_missing_name_says_where_it_is(world):
    async with lsp_client(world(WORLD), options={"mode": "companion"}) as editor:
        for _ in range(200):
            if "v1.1.0" in (text := await editor.hover("main.go", "kv.La$0ter")):
                break
            await asyncio.sleep(0.1)
        assert "v1.1.0" in text


async def test_a_plain_client_gets_plain_text_and_may_send_unknown_values(world):
    hover = types.HoverClientCapabilities(content_format=["asciidoc", types.MarkupKind.PlainText])
    capabilities = types.ClientCapabilities(
        text_document=types.TextDocumentClientCapabilities(hover=hover)
    )
    async with lsp_client(world(WORLD), capabilities=capabilities) as editor:
        text = await editor.hover("plain/a.go", 'import "str$0ings"')
        assert "Package strings" in text and "```" not in text and "](" not in text
