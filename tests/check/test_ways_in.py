"""The terminal, the agent and the editor, each on a real process."""

import asyncio
import json
import threading

from lsprotocol import types

from support.clients import call, lsp_client, mcp_client, run_cli

MAIN = """
    -- main.go --
    package main

    import "example.com/kv"

    func main() {
    	kv.Dial("😀").Watch()
    }
"""


def test_the_terminal_prints_one_line_for_each_finding_and_exits_for_ci(kv_world):
    app = kv_world(MAIN)
    done = run_cli(app, "check")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "main.go:6:5: kv.Dial is deprecated: Use Open. [deprecated]",
        "main.go:6:18: kv.DB has no field or method Watch in example.com/kv@v1.2.0. "
        "It exists in v1.3.0. [unknown]",
    ]
    assert "2 findings in 1 file" in done.stderr
    assert "Vulnerabilities: not checked" in done.stderr
    quiet = run_cli(app, "check", "--kinds", "too_new,vulnerable", "./...")
    assert (quiet.returncode, quiet.stdout) == (0, "")
    assert run_cli(app, "check", "--kinds", "typo").returncode == 2
    piped = run_cli(app, "check", "--json", "-", stdin="kv.Nope()")
    assert (piped.returncode, json.loads(piped.stdout)["findings"][0]["file"]) == (1, "<snippet>")
    assert "m0 --> m1" in run_cli(app, "deps", "--format", "mermaid").stdout


async def test_the_agent_checks_code_and_dependencies(kv_world):
    async with mcp_client(kv_world(MAIN)) as client:
        found = await call(client, "check_code", path="main.go", kinds=["unknown"])
        (finding,) = found["findings"]
        assert (finding["file"], finding["line"], finding["column"]) == ("main.go", 6, 18)
        assert (finding["symbol"], finding["existsIn"]) == ("example.com/kv.DB.Watch", "v1.3.0")
        many = await call(client, "check_code", code="kv.Nope()\n" * 100)
        assert (many["total"], many["nextPage"]) == (100, 2)
        assert (await call(client, "check_code", path="gone.go")).startswith("INVALID_INPUT")
        graph = await call(client, "get_dependencies", module="kv")
        assert graph["modules"][0]["latest"] == "v1.3.0"
        assert graph["why"]["importedBy"] == ["example.com/app"]


async def shown(editor, name, codes):
    """Wait until a file's diagnostics have these codes."""
    async with asyncio.timeout(60):
        while True:
            found = editor.client.diagnostics.get(editor.uri(name))
            if found is not None and sorted(each.code for each in found) == codes:
                return sorted(found, key=lambda each: each.code)
            await asyncio.sleep(0.05)


async def test_the_editor_shows_findings_that_follow_edits_go_mod_and_the_mode(kv_world):
    app = kv_world(MAIN)
    app.download()
    dependency = app.modcache / "example.com/kv@v1.2.0/kv.go"
    async with lsp_client(app) as editor:
        editor.open(dependency)
        editor.open("main.go")
        deprecated, unknown = await shown(editor, "main.go", ["deprecated", "unknown"])
        assert deprecated.severity == types.DiagnosticSeverity.Hint
        assert list(deprecated.tags) == [types.DiagnosticTag.Deprecated]
        assert unknown.range == types.Range(types.Position(5, 15), types.Position(5, 20))

        editor.change("main.go", editor.texts["main.go"].replace('Dial("😀")', "OpenMemory()"))
        await shown(editor, "main.go", ["unknown"])
        pinned = (app.root / "go.mod").read_text()
        app.write("go.mod", pinned.replace("v1.2.0", "v1.3.0"))
        await shown(editor, "main.go", [])
        editor.open("go.mod", pinned)
        await shown(editor, "main.go", ["unknown"])

        editor.set_mode("companion")
        await shown(editor, "main.go", [])
        editor.set_mode("full")
        await shown(editor, "main.go", ["unknown"])
        document = types.TextDocumentIdentifier(editor.uri("main.go"))
        editor.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        await shown(editor, "main.go", [])
        assert list(editor.client.diagnostics) == [editor.uri("main.go")]


async def test_a_slow_database_adds_its_diagnostics_and_hover_notice_later(kv_world, vulns):
    vulns.add("GO-1", "example.com/kv", imports={"example.com/kv": ["Dial"]})
    answer = threading.Event()
    vulns.faults.append(lambda _: answer.wait(30))
    async with lsp_client(kv_world(MAIN, GODOCENT_VULNDB_URL=vulns.url)) as editor:
        editor.open("main.go")
        await shown(editor, "main.go", ["deprecated", "unknown"])
        answer.set()
        await shown(editor, "main.go", ["deprecated", "unknown", "vulnerable"])
        assert "Known vulnerability GO-1" in await editor.hover("main.go", "kv.Di$0al")
