"""Typing Go and mending it, key by key, in real VS Code and real Neovim."""

import pytest

from support.editors import until
from support.services import VulnDatabase

pytestmark = pytest.mark.xdist_group("editors")

MAIN = """package main

import "example.com/kv"

const (
	// levels
)

func returnError() {}

func pair(first, second string) {}

func InfoWarning() {
	kv.Open("x").Flussh()
	// body
}
"""
# Neovim's own completion, set up so that Enter takes the first item, as in most configurations.
COMPLETE_AS_YOU_TYPE = """
    vim.o.completeopt = "menuone,noinsert,fuzzy"
    vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0, { autotrigger = true })
    _G.answers = 0
    vim.api.nvim_create_autocmd("LspRequest", { callback = function(event)
      local request = event.data.request
      if request.type == "complete" and request.method == "textDocument/completion" then
        vim.schedule(function() vim.schedule(function() answers = answers + 1 end) end)
      end
    end })
    vim.keymap.set("i", "<CR>", "pumvisible() ? '<C-Y>' : '<CR>'", { expr = true })
    vim.keymap.set("i", "<F2>", vim.lsp.completion.get)
"""
MARKED_PARAMETER = """
    local window = vim.b.lsp_floating_preview
    local buffer = window and vim.api.nvim_win_get_buf(window)
    local marks = buffer and vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })
    for _, mark in ipairs(marks or {}) do
      if mark[4].hl_group == "LspSignatureActiveParameter" then
        return vim.api.nvim_buf_get_text(buffer, mark[2], mark[3], mark[2], mark[4].end_col, {})[1]
      end
    end
"""


@pytest.fixture
def flawed(project, loopback):
    """The project has a misspelt name, and calls a function with a known vulnerability."""
    database = VulnDatabase().add(
        "GO-2024-0001", "example.com/kv", fixed="1.3.0", imports={"example.com/kv": ["Open"]}
    )
    project.env["GODOCENT_VULNDB_URL"] = loopback(hook=database).url
    project.write("main.go", MAIN)


def words(text):
    return [line.split() for line in text.split("\n")]


def test_vs_code_leaves_what_is_typed_alone_and_mends_what_is_wrong(flawed, vscode):
    with vscode(viewport={"width": 1280, "height": 900}) as editor:
        keys = editor.window.keyboard

        def new_line_below(comment):
            keys.press("Escape")
            editor.window.mouse.click(*editor.centre_of(comment))
            keys.press("Control+Enter")

        def type_and_enter(word):
            """Ask for suggestions, so that Enter certainly comes after the server's answer."""
            keys.type(word)
            keys.press("Control+Space")
            until(lambda: editor.text(".suggest-widget").replace("Loading...", ""))
            keys.press("Enter")

        until(editor.status, "godocent: full")
        editor.hover("Open", "GO-2024-0001")
        editor.window.locator(".squiggly-warning").first.wait_for()
        editor.hover("Flussh", "Quick Fix")
        editor.window.mouse.click(*editor.centre_of("Flussh"))
        keys.press("Control+.")
        until(lambda: editor.text(".action-widget .focused"), "Flush")
        keys.press("Enter")
        until(editor.code, 'kv.Open("x").Flush()')

        new_line_below("levels")
        type_and_enter("Info")
        type_and_enter("Warn")
        until(lambda: words(editor.code())[6:10] == [["Info"], ["Warn"], [], [")"]])

        new_line_below("body")
        keys.type("retur")
        until(lambda: editor.text(".suggest-widget"), "returnError")
        keys.type("n")
        until(lambda: not editor.text(".suggest-widget"))
        keys.press("Enter")
        keys.type('pair("a,b", ')
        until(lambda: editor.text(".parameter-hints-widget .parameter.active"), "second string")
        assert [line[0] for line in words(editor.code())[18:20]] == ["return", 'pair("a,b",']

        keys.press("Escape")
        editor.open("go.mod")
        assert "fixed in v1.3.0" in editor.hover("v1.2.0", "GO-2024-0001").lower()
        tokens = editor.window.locator(".view-line", has_text="require").locator("span > span")
        until(lambda: len(set(tokens.evaluate_all("all => all.map(t => t.className)"))) >= 3)
        editor.window.mouse.click(*editor.centre_of("require"))
        keys.press("Control+/")
        until(editor.code, "// require example.com/kv")


def test_neovim_leaves_what_is_typed_alone_and_mends_what_is_wrong(flawed, neovim):
    editor = neovim()
    editor.edit("main.go")
    editor.lua(COMPLETE_AS_YOU_TYPE)

    def complete(typed):
        before = editor.lua("return answers")
        editor.type(f"{typed}<F2>")
        until(lambda: editor.lua("return answers") > before)

    until(editor.diagnostics, "GO-2024-0001")
    until(editor.diagnostics, "Flussh")
    editor.point_at("Flussh")
    editor.command("normal gra")
    assert "Flush" in until(lambda: editor.lua("return picker and picker.lines[1]"))
    editor.lua("choose(1)")
    until(editor.text, 'kv.Open("x").Flush()')

    editor.point_at("levels")
    complete("oInfo")
    complete("<CR>Warn")
    editor.type("<CR><Esc>")
    until(lambda: words(editor.text())[6:10] == [["Info"], ["Warn"], [], [")"]])

    editor.point_at("body")
    complete("oretur")
    assert "returnError" in until(editor.offered)
    editor.type("n")
    until(lambda: not editor.lua("return vim.fn.pumvisible() == 1"))
    editor.type('<CR>pair("a,b", <C-S>')
    assert until(lambda: editor.lua(MARKED_PARAMETER)) == "second string"
    assert words(editor.text())[18:20] == [["return"], ['pair("a,b",']]
