"""Reading pages, and acting on them, in real VS Code and real Neovim."""

from pathlib import Path

import pytest

from support.editors import until

pytestmark = pytest.mark.xdist_group("editors")

FILLER = "Some words.\n\n" * 40
FORGED = "[Docs](godocent:/doc/fmt#0123) [Docs](command:godocent.openPage?%22fmt%22)"
CLI = {
    "cli.go": f"""package cli

import flag "example.com/pflag"

// Flags returns the flags. {FORGED}
func Flags(défaut string) *flag.Set {{ return nil }}
""",
    "go.mod": "module example.com/cli/v2\nrequire example.com/pflag v1.0.0\n",
    "README.md": f"[![Widget]][Site] Read [how to tune](tuning.md#Cache-Size).\n\n{FILLER}"
    "[Widget]: https://example.com/badge.svg\n[Site]: https://example.com\n",
    "tuning.md": f"# Making it fast\n\n## Threads\n\n{FILLER}## Cache size\n\n{FILLER}"
    f"## Disks\n\n{FILLER}",
}
MAIN = 'package main\n\nimport "example.com/cli/v2"\n\nvar _ = cli.Flags\n'


@pytest.fixture
def cli(project):
    """The project uses a function whose result is another module's type."""
    project.publish("example.com/cli/v2", "v2.0.0", CLI)
    source = "package pflag\n\n// Set holds flags.\ntype Set struct{}\n"
    project.publish("example.com/pflag", "v1.0.0", {"pflag.go": source})
    requires = "require example.com/cli/v2 v2.0.0\nrequire example.com/pflag v1.0.0 // indirect\n"
    project.write("go.mod", f"module example.com/app\ngo 1.22\n{requires}")
    project.write("go.sum", "".join(project.sums))
    project.write("main.go", MAIN)


@pytest.fixture
def go_work(project):
    """The project is two modules: `app` imports `store`, which alone requires kv."""
    project.env["GOFLAGS"] = "-modcacherw"
    for name in ("go.mod", "main.go"):
        Path(project.path(name)).unlink()
    project.write("go.work", "go 1.22\n\nuse (\n\t./app\n\t./store\n)\n")
    project.write("app/go.mod", "module example.com/app\n\ngo 1.22\n")
    project.write(
        "app/main.go",
        'package main\n\nimport "example.com/store"\n\nfunc main() { store.Shared.Flush() }\n',
    )
    project.write(
        "store/go.mod", "module example.com/store\n\ngo 1.22\n\nrequire example.com/kv v1.2.0\n"
    )
    project.write("store/go.sum", "".join(project.sums))
    project.write(
        "store/store.go", 'package store\n\nimport "example.com/kv"\n\nvar Shared kv.DB\n'
    )


def test_in_vs_code_links_lead_from_a_hover_to_types_and_sections(cli, vscode):
    with vscode() as editor:
        until(editor.status, "godocent: full")
        editor.hover("Flags", "returns the flags")
        (own,) = editor.window.locator(".monaco-hover a[data-href^=command]").all()
        own.click()
        editor.page_text("cli.Flags")
        editor.follow("flag.Set")
        assert "example.com/pflag@v1.0.0" in editor.page_text("pflag.Set")
        editor.window.keyboard.press("Alt+ArrowLeft")
        editor.page_text("cli.Flags")

        editor.follow("package cli")
        text = editor.page_text("example.com/cli/v2")
        assert "Making it fast" in text and "Widget" not in text
        editor.follow("how to tune")
        editor.page_text("Making it fast")
        until(lambda: editor.heading_offset("Cache size") == 0)
        editor.follow("Disks")
        until(lambda: editor.heading_offset("Disks") == 0)
        editor.window.get_by_role("button", name="Previous Page").click()
        until(lambda: editor.heading_offset("Threads") > 0)
        editor.window.get_by_role("button", name="Next Page").click()
        until(lambda: editor.heading_offset("Disks") == 0)

        editor.open("go.mod")
        assert editor.page.locator("main").is_visible()
        editor.run("Developer: Reload Window")
        editor.window.wait_for_event("load")
        editor.page_text("Making it fast")
        until(lambda: editor.heading_offset("Disks") == 0)
        editor.window.get_by_role("tab", name="Making it fast").click()
        editor.window.get_by_role("button", name="Previous Page").click()
        until(lambda: editor.heading_offset("Threads") > 0)

        editor.run("godocent: Open Docs by Name…")
        editor.ask("Open Go docs", "cli.Flogs")
        editor.window.keyboard.press("Enter")
        assert "NOT_FOUND" not in until(lambda: editor.text(".notification-toast"), "Flogs is not")


def test_in_neovim_links_lead_from_a_hover_to_types_and_sections(cli, neovim):
    editor = neovim()
    editor.edit("main.go")
    until(lambda: editor.hover("Flags"), "returns the flags")
    editor.command("normal K")
    until(lambda: len(editor.remote.windows) == 2)
    editor.command("normal K")
    until(editor.text, "returns the flags")
    editor.follow("godocent:/doc/fmt")  # The module's own "link" leads nowhere else.
    editor.page("cli.Flags")
    editor.follow("flag.Set")
    assert "example.com/pflag@v1.0.0" in editor.page("pflag.Set")
    editor.command('execute "normal \\<C-O>"')

    editor.follow("package cli")
    text = editor.page("example.com/cli/v2")
    assert "- Making it fast" in text and "Widget" not in text
    editor.follow("how to tune")
    editor.page("Making it fast")
    assert editor.remote.current.line == "## Cache size"
    editor.follow("Disks")
    assert editor.remote.current.line == "## Disks"
    editor.command('execute "normal \\<C-O>"')
    assert editor.remote.current.line.startswith("**Contents:**")


def test_in_vs_code_a_workspace_of_two_roots_is_one_build_and_takes_an_upgrade(
    project, go_work, vscode
):
    with vscode(file="app/main.go", roots=["app", "store"]) as editor:
        until(editor.status, "godocent: full")
        assert "example.com/kv@v1.2.0" in editor.hover("Flush", "writes pending values")
        editor.window.mouse.click(*editor.centre_of("Flush"))
        editor.window.keyboard.press("Shift+F1")
        editor.page_text("kv.DB.Flush")
        editor.follow("type DB")
        assert "example.com/kv@v1.2.0 · pinned" in editor.page_text("kv.DB")

        editor.open("go.mod")
        editor.window.get_by_text("upgrade to v1.3.0").click()
        editor.page.get_by_role("button", name="Apply").click()
        until(lambda: editor.text(".terminal-wrapper"), "upgraded example.com/kv v1.2.0 => v1.3.0")
        assert "kv v1.3.0" in Path(project.path("store/go.mod")).read_text()
        assert "kv" not in Path(project.path("app/go.mod")).read_text()
        editor.page.get_by_role("button", name="Apply").wait_for(state="detached")
        editor.page.locator("main").click(position={"x": 1, "y": 1})
        editor.window.get_by_role("button", name="Previous Page").click()
        assert "example.com/kv@v1.3.0 · pinned" in editor.page_text("kv.DB")

        project.go("get", "example.com/kv@v1.2.0", folder="store")
        until(lambda: editor.page_text("kv.DB"), "example.com/kv@v1.2.0 · pinned")


def test_in_neovim_a_trusted_module_of_a_workspace_takes_an_upgrade(project, go_work, neovim):
    go_mod = Path(project.path("store/go.mod"))
    editor = neovim()
    editor.edit("app/main.go")
    editor.point_at("Flush")
    editor.command("Godocent")
    assert "example.com/kv@v1.2.0` · pinned" in editor.page("kv.DB.Flush")
    docs = editor.remote.current.buffer
    editor.command("vertical Godocent godocent:/diff/example.com%2Fkv")
    until(editor.text, "go get example.com/kv@v1.3.0")

    def apply(trust):
        editor.lua("vim.secure.trust(...)", {"action": trust, "path": str(go_mod.parent)})
        editor.command("normal A")

    apply("deny")
    assert "only in a trusted folder" in editor.notices()[0]
    assert len(editor.remote.windows) == 3
    apply("allow")
    until(editor.text, "upgraded example.com/kv v1.2.0 => v1.3.0")
    assert "kv v1.3.0" in go_mod.read_text()
    assert "kv" not in Path(project.path("app/go.mod")).read_text()
    until(lambda: "\n".join(docs[:]), "Flush is not in example.com/kv@v1.3.0")


@pytest.mark.parametrize("argument", ["-x", "-tool=a@v1", "a@v1; touch b", "$(a)@v1", "a@v1\nb"])
def test_in_neovim_only_module_versions_reach_go_get(project, neovim, argument):
    editor = neovim()
    editor.lua("vim.secure.trust(...)", {"action": "allow", "path": str(project.root)})
    editor.lua(
        "require('godocent.goget').run(...)", [{"folder": str(project.root), "get": [argument]}]
    )
    assert "is no module@version" in editor.notices()[0]
    assert len(editor.remote.windows) == 1
