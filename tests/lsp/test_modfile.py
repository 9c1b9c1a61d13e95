"""go.mod and go.work in the editor."""

import asyncio
import textwrap

import pytest
import pytest_lsp
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from godocent.features.editor.modlines import ModuleText, version_slot
from support.clients import lsp_client
from support.services import VulnDatabase, hang

GO_MOD = """\
module example.com/app

go 1.22

require (
    example.com/kv v1.1.0
    example.com/log v1.0.0 // indirect
)
"""
MODULES = """
-- example.com/kv@v1.0.0/kv.go --
// Package kv is the first try.
package kv
-- example.com/kv@v1.1.0/go.mod --
module example.com/kv
go 1.21
-- example.com/kv@v1.1.0/kv.go --
// Package kv stores <b>keys</b>. It is small.
package kv
-- example.com/kv@v1.2.0/go.mod --
// Deprecated: Use [v2](command:run).
module example.com/kv
go 1.24
retract v1.1.0 // It loses data.
-- example.com/kv@v1.2.0/kv.go --
// Package kv stores keys safely.
package kv
-- example.com/kv/v2@v2.0.0/kv.go --
package kv
-- example.com/log@v1.0.0/log.go --
// Package log writes lines.
package log
-- example.com/fork@v0.3.0/log.go --
// Package log is a fork.
package log
-- ../local/go.mod --
module example.com/log
go 1.23
-- ../local/log.go --
// Package log is on this disk.
package log
"""


@pytest.fixture
def made(world):
    return world(f"-- go.mod --\n{GO_MOD}{MODULES}")


async def eventually(ask):
    """Ask until there is an answer, as an editor does when it is told to refresh."""
    async with asyncio.timeout(30):
        while not (answer := await ask()):
            await asyncio.sleep(0.05)
    return answer


async def hover(editor, snippet, wanted="", name="go.mod"):
    async def whole():
        text = await editor.hover(name, snippet)
        return text if wanted in text and "till fetching" not in text else ""

    return await eventually(whole)


async def complete(editor, text):
    editor.open("go.mod", text.replace("$0", ""))
    params = types.CompletionParams(**editor.at("go.mod", text))
    found = await editor.client.text_document_completion_async(params)
    return sorted(found.items, key=lambda item: item.sort_text) if found else None


async def links(editor, name="go.mod"):
    params = types.DocumentLinkParams(types.TextDocumentIdentifier(editor.uri(name)))
    lines = editor.texts[name].split("\n")
    return [
        (lines[at.start.line][at.start.character : at.end.character], each.target)
        for each in await editor.client.text_document_document_link_async(params)
        for at in [each.range]
    ]


async def hints(editor):
    whole = types.Range(types.Position(0, 0), types.Position(100, 0))
    params = types.InlayHintParams(types.TextDocumentIdentifier(editor.uri("go.mod")), whole)
    found = await editor.client.text_document_inlay_hint_async(params)
    return [(each.position.line, each.position.character, each.label) for each in found]


async def test_a_hover_tells_all_about_a_requirement(made, loopback):
    database = VulnDatabase().add("GO-2024-0001", "example.com/kv", fixed="1.2.0")
    made.env["GODOCENT_VULNDB_URL"] = loopback(hook=database).url
    made.proxy_file("example.com/kv", "v1.2.0.info").write_text(
        '{"Version": "v1.2.0", "Time": "2025-03-04T05:06:07Z"}'
    )
    async with lsp_client(made) as editor:
        assert (
            await hover(editor, "example.com/k$0v", "major")
            == textwrap.dedent(
                r"""
            **`example.com/kv`**

            Package kv stores \<b>keys\</b>.

            **Retracted:** It loses data.

            **Deprecated:** Use [v2]\(command:run).

            - Pinned: `v1.1.0` (2024-01-01, needs Go 1.21)
            - Latest: `v1.2.0` (2025-03-04, needs Go 1.24, above this project's 1.22)
            - Newer major version: `example.com/kv/v2`

            **Known vulnerabilities:**

            - [GO-2024-0001](https://pkg.go.dev/vuln/GO-2024-0001): A flaw in example.com/kv. Fixed in v1.2.0.

            Preview: `godocent diff example.com/kv` · [pkg.go.dev](https://pkg.go.dev/example.com/kv@v1.1.0)
            """  # noqa: E501
            ).strip()
        )
        current = await hover(editor, "log v1.$00.0")
        assert "Pinned: `v1.0.0` (2024-01-01), the latest" in current
        assert "No known vulnerabilities." in current
        assert await editor.hover("go.mod", "go 1.$022") == ""


async def test_a_hover_follows_an_unsaved_and_broken_file(made):
    async with lsp_client(made) as editor:
        editor.open("go.mod")
        broken = GO_MOD.replace("v1.1.0", "v1.0.0").replace("log v1.0.0", "log v1.")
        editor.change("go.mod", broken.replace(")", "wat").replace("\n", "\r\n"))
        older = await hover(editor, "example.com/k$0v")
        assert "the first try" in older
        assert "Pinned: `v1.0.0`" in older
        assert "Retracted" not in older
        assert "Vulnerabilities: not checked (GODOCENT_VULNDB_URL is off)" in older
        unfinished = await hover(editor, "example.com/l$0og")
        assert "Latest: `v1.0.0`" in unfinished
        assert "Pinned" not in unfinished


async def test_replacements_describe_what_is_built(made):
    async with lsp_client(made) as editor:
        editor.open("go.mod", GO_MOD + "replace example.com/log => example.com/fork v0.3.0\n")
        forked = await hover(editor, "example.com/l$0og v1")
        assert "is a fork" in forked
        assert "Replaced by `example.com/fork@v0.3.0` (2024-01-01)" in forked
        assert "Version: `v0.3.0`" in await hover(editor, "example.com/fo$0rk")
        assert ("example.com/log", "https://pkg.go.dev/example.com/fork@v0.3.0") in await links(
            editor
        )
        editor.change("go.mod", GO_MOD + "replace example.com/log => ../local\n")
        local = await hover(editor, "example.com/l$0og v1")
        assert "is on this disk" in local
        assert "Replaced by `../local` (needs Go 1.23, above this project's 1.22)" in local
        assert "pkg.go.dev" not in local
        editor.change("go.mod", GO_MOD + "replace example.com/log => ../gone\n")
        assert "cannot be read" in await hover(editor, "../go$0ne")


async def test_a_workspace_decides_what_is_pinned(made):
    made.write("../go.work", "go 1.23\nuse (\n\t./app\n\t./local\n\t./absent\n)\n")
    made.write("../local/go.mod", "module example.com/log\nrequire example.com/kv v1.2.0\n")
    async with lsp_client(made) as editor:
        member = await hover(editor, "./lo$0cal", name="../go.work")
        assert member.startswith("**`example.com/log`**\n\nPackage log is on this disk.")
        assert "A module of this workspace" in await hover(editor, "example.com/l$0og")
        raised = await hover(editor, "example.com/k$0v", "stores keys safely")
        assert "This line asks for v1.1.0, but the build uses v1.2.0." in raised
        assert await links(editor, "../go.work") == [
            ("./app", editor.uri("go.mod")),
            ("./local", editor.uri("../local/go.mod")),
        ]


async def test_versions_complete_wherever_one_belongs(made):
    async with lsp_client(made) as editor:
        await hover(editor, "example.com/k$0v")
        items = await complete(editor, "module a\nrequire (\n\texample.com/kv $0\n")
        assert [(item.label, item.detail) for item in items] == [
            ("v1.2.0", "latest"),
            ("v1.0.0", None),
            ("v1.1.0", "retracted: It loses data."),
        ]
        (item,) = await complete(editor, "require example.com/kv v1.0$0.7 // é")
        edit = item.text_edit
        assert (edit.range.start.character, edit.range.end.character) == (23, 29)
        assert edit.new_text == "v1.0.0"
        (item,) = await complete(editor, "replace example.com/log => example.com/kv 1.2$0")
        assert item.label == "v1.2.0"
        for elsewhere in (
            "// example.com/kv $0",
            "require example.com/k$0",
            "require example.com/kv v1.0.0 $0",
            "module example.com/kv $0",
            "require example.com/absent $0",
        ):
            assert await complete(editor, elsewhere) is None


async def test_links_name_the_version_and_never_a_private_module(made):
    made.env["GOPRIVATE"] = "example.com/log"
    async with lsp_client(made) as editor:
        editor.open("go.mod")
        assert await links(editor) == [
            ("example.com/kv", "https://pkg.go.dev/example.com/kv@v1.1.0")
        ]


async def test_a_hanging_proxy_holds_nothing_up_and_hints_follow(made, loopback):
    proxy = made.serve(hang)
    made.env["GODOCENT_VULNDB_URL"] = loopback(hook=hang).url
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    capabilities.workspace.inlay_hint = types.InlayHintWorkspaceClientCapabilities(True)
    capabilities.workspace.code_lens = None
    async with lsp_client(made, capabilities=capabilities) as editor:
        refreshed = asyncio.Event()

        @editor.client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)
        def refresh(_):
            refreshed.set()

        waiting = await editor.hover("go.mod", "example.com/k$0v")
        assert "Pinned: `v1.1.0`" in waiting
        assert "Vulnerabilities: not checked" in waiting
        assert "Still fetching" in waiting
        assert await hints(editor) == []
        lenses = types.CodeLensParams(types.TextDocumentIdentifier(editor.uri("go.mod")))
        assert not await editor.client.text_document_code_lens_async(lenses)
        proxy.release()
        await asyncio.wait_for(refreshed.wait(), 30)
        assert await eventually(lambda: hints(editor)) == [(5, 25, "→ v1.2.0")]
        assert len(await editor.client.text_document_code_lens_async(lenses)) == 1
        assert proxy.requests.count("/example.com/kv/@v/list") == 1
        editor.change("go.mod", GO_MOD.replace("v1.1.0", "v1.2.0"))
        assert await hints(editor) == []


async def test_a_companion_hovers_but_leaves_the_rest_to_gopls(made):
    async with lsp_client(made, options={"mode": "companion"}) as editor:
        assert "Latest: `v1.2.0`" in await hover(editor, "example.com/k$0v")
        assert await links(editor) == []
        assert await complete(editor, "require example.com/kv $0") is None


WORDS = [
    "require ",
    "replace ",
    "use ",
    "(",
    ")",
    "\n",
    "\r\n",
    " ",
    "=>",
    "//",
    '"',
    "é😀",
    "a.io/b",
]


@given(st.lists(st.sampled_from([*WORDS, " v1.0.0", "./x"]), max_size=12), st.integers(0, 12))
def test_any_text_gives_spans_inside_the_cursors_line(words, cut):
    text, offset = "".join(words).encode(), len("".join(words[:cut]).encode())
    for found in filter(None, [ModuleText(text).at(offset), version_slot(text, offset)]):
        assert 0 <= found.start <= offset
        assert b"\n" not in text[found.start : max(found.end, offset)]
