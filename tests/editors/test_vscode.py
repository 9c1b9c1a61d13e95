"""The packaged extension in code-server, used through Chromium as a person would."""

import json
import sys
import zipfile
from pathlib import Path

import pytest

from support.editors import until

pytestmark = pytest.mark.xdist_group("editors")

ACTIVE_TEXT = """\
<script>document.title = "ran"</script> <img src="{0}/tag" onerror="document.title = 'ran'">
[inline](command:workbench.action.files.newUntitledFile) [script](javascript:alert(1))
![image]({0}/image) [by reference][command] <command:workbench.action.files.newUntitledFile>

[command]: command:workbench.action.files.newUntitledFile
"""


def configure(project, settings):
    project.write(".vscode/settings.json", json.dumps(settings))


def test_hover_pages_pickers_and_the_lens_use_the_pinned_version(vscode):
    with vscode() as editor:
        until(editor.status, "godocent: full")
        assert "example.com/kv@v1.2.0" in editor.hover("Flush", "writes pending values")

        editor.window.mouse.click(*editor.centre_of("Flush"))
        editor.run("godocent: Open Docs")
        assert "example.com/kv@v1.2.0" in editor.page_text("kv.DB.Flush")
        assert editor.page.locator("pre .hljs-keyword").first.inner_text() == "func"
        editor.follow("package kv")
        editor.page_text("example.com/kv")
        editor.follow("tuning")
        assert "Flush seldom." in editor.page_text("Tuning")
        editor.window.get_by_role("button", name="Previous Page").click()
        editor.page_text("example.com/kv")

        editor.run("godocent: Open Docs by Name…")
        editor.ask("Open Go docs", "kv.O")
        editor.choose("kv.Open")
        assert "from-the-example" in editor.page_text("kv.Open")
        editor.follow("kv.go:8")
        until(lambda: editor.text(".tab.active"), "kv.go")
        until(editor.status, "Ln 8, Col 1")

        editor.open("go.mod")
        editor.window.get_by_text("Preview upgrade to v1.3.0").click()
        editor.page.locator("h1", has_text="v1.3.0").wait_for()
        assert "Flush" in editor.page.locator("main").inner_text()


def test_search_is_marked_partial_until_a_download_ends(project, vscode):
    proxy = project.serve(lambda exchange: exchange.hang())
    with vscode() as editor:
        until(editor.status, "godocent: full")
        editor.run("godocent: Search Symbols…")
        editor.ask("partial", "write pending values to disk")
        proxy.release()
        until(lambda: editor.text(".quick-input-title") == "Search Go symbols")
        editor.picker.get_by_text("kv.DB.Flush", exact=True).wait_for()

        # Enter comes while the earlier query's hits are still on show.
        editor.picker.locator("input[type=text]").fill("kv.Open")
        editor.window.keyboard.press("Enter")
        assert "example.com/kv@v1.2.0" in editor.page_text("kv.Open")

        editor.run("godocent: Search Symbols…")
        editor.ask("Search Go symbols", "qqqzzz")
        until(lambda: editor.text(".quick-input-list"), 'No symbol matches "qqqzzz"')


def test_beside_the_go_extension_only_the_extras_show(project, vscode, vsix):
    # The extension's id is all that godocent looks at. The real one is in no package registry.
    manifest = {"name": "go", "publisher": "golang", "version": "0.0.1", "engines": {"vscode": "*"}}
    with zipfile.ZipFile(stand_in := project.base / "go.vsix", "w") as archive:
        archive.writestr("extension/package.json", json.dumps(manifest))
    configure(project, {})
    with vscode(extensions=[vsix, stand_in]) as editor:
        until(editor.status, "godocent: companion")
        assert "in a folder" not in editor.hover("Open", "from-the-example")
        configure(project, {"go.useLanguageServer": False})
        until(editor.status, "godocent: full")
        editor.hover("Open", "in a folder")


def test_an_untrusted_workspace_and_its_modules_run_nothing(project, vscode, loopback):
    watcher = loopback()
    text = ACTIVE_TEXT.format(watcher.url)
    comment = "".join(f"// {line}\n" for line in text.splitlines())
    source = f"package odd\n\n// Greet is odd.\n{comment}func Greet() {{}}\n"
    project.publish("example.com/odd", "v1.0.0", {"odd.go": source, "README.md": text})
    project.write("go.mod", "module example.com/app\nrequire example.com/odd v1.0.0\n")
    project.write("main.go", 'package main\n\nimport "example.com/odd"\n\nvar _ = odd.Greet\n')
    planted = project.write("planted", f"#!/bin/sh\ntouch '{project.path('ran')}'\n")
    planted.chmod(0o755)
    configure(project, {"godocent.path": str(planted)})

    with vscode(trusted=False) as editor:
        until(editor.status, "godocent: full")
        until(editor.status, "Restricted Mode")
        assert "<script>" in editor.hover("Greet", "Greet is odd")
        active = "img, script, a[href^=command], a[data-href^=command], a[href^=javascript]"
        assert editor.window.locator(".monaco-hover").locator(active).all_inner_texts() == ["Docs"]
        editor.run("godocent: Open Docs by Name…")
        editor.ask("Open Go docs", "example.com/odd")
        editor.window.keyboard.press("Enter")
        assert "by reference" in editor.page_text("example.com/odd")
        assert editor.page.locator("main").locator(active).count() == 0
    assert watcher.requests == []
    assert not Path(project.path("ran")).exists()


def test_a_missing_server_comes_with_advice_and_is_picked_up_later(project, vscode):
    configure(project, {"godocent.path": "godocent-later"})
    with vscode() as editor:
        until(editor.status, "godocent: missing")
        assert "pipx install" in until(lambda: editor.text(".notification-toast"), "was not found")
        (folder := Path(project.env["HOME"], ".local", "bin")).mkdir(parents=True)
        (folder / "godocent-later").symlink_to(Path(sys.executable).with_name("godocent"))
        editor.run("godocent: Restart Server")
        editor.hover("Flush", "writes pending values")

        editor.run("MCP: List Servers")
        editor.choose("godocent")
        editor.choose("Start Server")
        until(lambda: editor.text(".panel"), "Discovered")
