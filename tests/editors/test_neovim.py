"""The plugin in real headless Neovim, alone and beside real gopls."""

import shutil
import time

import pynvim
import pytest

from support.editors import REPOSITORY, until

pytestmark = pytest.mark.xdist_group("editors")


@pytest.mark.parametrize("source", ["module cache", "loopback proxy"])
def test_hover_shows_the_pinned_versions_of_real_modules(project, neovim, real_modules, source):
    pinned = {"spf13/cobra": "v1.8.0", "spf13/pflag": "v1.0.5", "google/uuid": "v1.3.0"}
    newer = {"spf13/cobra": "v1.10.2", "spf13/pflag": "v1.0.8", "google/uuid": "v1.6.0"}
    modules = real_modules(*(f"github.com/{m}@{v}" for m, v in [*pinned.items(), *newer.items()]))
    requires = "".join(f"require github.com/{m} {v}\n" for m, v in pinned.items())
    project.write("go.mod", f"module example.com/app\ngo 1.22\n{requires}")
    project.write(
        "main.go",
        """package main
        import ("github.com/google/uuid"; "github.com/spf13/cobra")
        func run(cmd *cobra.Command) {
            cmd.Flags().StringP("name", "n", uuid.NewString(), "")
            uuid.NewV7()
        }
        """,
    )
    if source == "module cache":
        project.env |= {"GOMODCACHE": str(modules.folder), "GOPROXY": "off"}
    else:
        project.serve(folder=modules.download)
    editor = neovim()
    editor.edit("main.go")
    assert "Command is just that" in until(lambda: editor.hover("Command"), "cobra@v1.8.0")
    assert "(f *FlagSet) StringP(" in until(lambda: editor.hover("StringP"), "pflag@v1.0.5")
    until(lambda: editor.hover("NewString"), "uuid@v1.3.0")
    assert editor.hover("NewV7") == "No information available"
    editor.command("Godocent uuid.NewV7")
    notice = until(editor.notices)[0]
    assert notice.startswith("godocent: NewV7 is not in github.com/google/uuid@v1.3.0")


@pytest.mark.parametrize("first", ["gopls", "godocent"])
def test_beside_gopls_no_doc_appears_twice(project, neovim, tool, first):
    tool("gopls")
    project.download()
    editor = neovim()
    if first == "gopls":
        editor.lua("vim.lsp.enable('godocent', false)")
    else:
        editor.edit("main.go")
    editor.start_gopls({"GOFLAGS": "-modcacherw"})
    editor.command("edit main.go")
    editor.attached("gopls")
    editor.lua("vim.lsp.enable('godocent')")
    editor.attached("godocent")

    both = until(lambda: editor.hover("Open"), "from-the-example")
    assert "# gopls" in both
    assert both.count("in a folder") == both.count("(folder string)") == 1
    assert "`example.com/kv@v1.2.0`" in both

    editor.lua("vim.lsp.enable('gopls', false)")
    until(lambda: editor.lua("return #vim.lsp.get_clients() == 1"))
    alone = until(lambda: editor.hover("Open"), "in a folder")
    assert "from-the-example" in alone


def test_a_proxy_that_hangs_does_not_delay_the_combined_hover(project, neovim, tool):
    tool("gopls")
    project.download()
    proxy = project.serve(lambda exchange: exchange.hang())
    editor = neovim(GOMODCACHE=str(project.base / "empty"))
    editor.start_gopls({"GOMODCACHE": str(project.modcache), "GOPROXY": "off"})
    editor.edit("main.go")
    editor.attached("gopls")
    until(lambda: proxy.requests)

    def seconds():
        started = time.monotonic()
        shown = editor.hover("Open")
        assert "in a folder" in shown and "Fetching" not in shown
        return time.monotonic() - started

    # A server that waited for the download would take 1.8 s every time, however idle the machine.
    assert any(seconds() < 1 for _ in range(10))
    proxy.release()
    until(lambda: editor.hover("Open"), "from-the-example")


def test_a_fixed_mode_holds_without_gopls(neovim):
    editor = neovim('{ mode = "companion" }')
    editor.edit("main.go")
    assert "in a folder" not in until(lambda: editor.hover("Open"), "from-the-example")


def test_links_lead_to_pages_the_web_and_the_source(neovim):
    editor = neovim()
    editor.edit("main.go")
    editor.point_at("Flush")
    editor.command("Godocent")
    text = editor.page("kv.DB.Flush")
    assert "example.com/kv@v1.2.0" in text and "](" not in text

    editor.follow("package kv")
    editor.page("example.com/kv")
    assert editor.remote.current.buffer.options["shiftwidth"] != 7
    editor.follow("the limits")
    assert editor.remote.current.line.endswith("# Known limits")
    editor.follow("tuning,")
    assert "Flush seldom." in editor.page("Tuning")
    editor.command('execute "normal \\<C-O>"')
    editor.page("example.com/kv")
    editor.follow("Open")
    editor.page("kv.Open")
    assert len(editor.remote.windows) == 2

    editor.command("normal gg]l]l]l]l")
    editor.command('execute "normal \\<CR>"')
    assert editor.lua("return opened") == ["https://pkg.go.dev/example.com/kv@v1.2.0#Open"]
    editor.command("normal [l[l")
    editor.command('execute "normal \\<CR>"')
    assert editor.remote.current.line.startswith("func Open(folder string)")
    editor.attached("godocent")
    until(lambda: editor.hover("DB {"), "DB is an open store")
    assert editor.lua("return #vim.lsp.get_clients()") == 1


def test_a_typed_target_completes_and_opens_with_no_go_file_open(neovim):
    editor = neovim()
    complete = editor.remote.funcs.getcompletion
    until(lambda: complete("Godocent kv.O", "cmdline"), "kv.Open")
    editor.command("Godocent example.com/kv Open")
    assert "in a folder" in editor.page("kv.Open")
    editor.command("tab Godocent kv.Open@v1.3.0")
    assert "not pinned" in until(editor.text, "Open is different now")
    assert len(editor.remote.tabpages) == 2
    editor.command("normal q")
    assert len(editor.remote.tabpages) == 1


def test_search_is_marked_partial_until_a_download_ends(project, neovim):
    proxy = project.serve(lambda exchange: exchange.hang())
    editor = neovim()

    def search():
        """Return the picker's prompt, or the notice that stands in for it."""
        editor.lua("picker, notices = nil, {}")
        editor.command("GodocentSearch write pending values to disk")
        return until(lambda: editor.lua("return picker and picker.prompt or notices[1]"))

    assert "partial" in search()
    proxy.release()
    until(lambda: "partial" not in search())
    line = "example.com/kv.DB.Flush@v1.2.0  Flush writes pending values to disk."
    editor.lua("choose(...)", editor.lua("return picker.lines").index(line) + 1)
    assert "pinned" in editor.page("kv.DB.Flush")


def test_the_lens_in_go_mod_opens_the_upgrade_preview(neovim):
    editor = neovim()
    editor.edit("go.mod")
    editor.point_at("example.com/kv")
    until(lambda: editor.lua("return #vim.lsp.codelens.get({ bufnr = 0 })"))
    editor.lua("vim.lsp.codelens.run()")
    assert "v1.3.0" in until(editor.text, "Flush")


def test_go_work_is_attached_too(project, neovim):
    project.write("go.work", "go 1.22\n\nuse .\n")
    editor = neovim()
    editor.edit("go.work")
    assert editor.lua("return vim.lsp.inlay_hint.is_enabled({ bufnr = 0 })")


def test_health_reports_the_server_and_its_mode(neovim):
    editor = neovim()
    editor.command("checkhealth godocent")
    report = until(editor.text, "Full mode")
    assert "is running" in report and "ERROR" not in report


def test_a_missing_server_comes_with_advice(neovim):
    editor = neovim('{ cmd = { "no-such-godocent", "lsp" } }')
    editor.command("Godocent fmt")
    assert "`no-such-godocent` was not found. Run `pipx install" in until(editor.notices)[0]
    editor.command("checkhealth godocent")
    assert "pipx install" in until(editor.text, "ERROR")
    with pytest.raises(pynvim.NvimError, match="mode: expected"):
        editor.lua("require('godocent').setup({ mode = 'quiet' })")


def test_help_opens_and_its_tags_are_current(neovim, tmp_path):
    editor = neovim()
    editor.command("help :GodocentSearch")
    assert editor.remote.current.buffer.name.endswith("godocent.txt")
    folder = REPOSITORY / "editors" / "nvim" / "doc"
    shutil.copy(folder / "godocent.txt", tmp_path)
    editor.command(f"helptags {tmp_path}")
    assert (tmp_path / "tags").read_text() == (folder / "tags").read_text()
